"""PyInstaller's own hook, less the plugins that would bring in QML, a PDF engine, GTK and embedded displays."""

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

UNUSED = ("virtualkeyboard", "qpdf", "qgtk3", "eglfs", "egldevice", "linuxfb", "minimal", "qvnc", "vkkhr", "generic")

hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
binaries = [
    (source, folder)
    for source, folder in binaries
    if not any(name in source.rpartition("PySide6")[2] for name in UNUSED)
]
