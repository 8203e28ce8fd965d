# The PyInstaller recipe for Linux, macOS and Windows: see docs/install.md.
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

here = Path(SPECPATH)
sys.path[:0] = [str(here), str(here.parent)]

import contents
from notices import write_notices

from castviewer.common.files import FILM_SUFFIXES

drawing = contents.ROOT / "resources/icon.svg"


def icon():
    """A bitmap, which PyInstaller turns into the system's own format."""
    reader = QImageReader(str(drawing))
    reader.setScaledSize(QSize(1024, 1024))
    path = str(Path(workpath, "icon.png"))
    if not reader.read().save(path):
        raise SystemExit(f"Cannot draw the icon: {reader.errorString()}")
    return path


def program(name, **options):
    return EXE(archive, analysis.scripts, name=name, exclude_binaries=True, upx=False, icon=bitmap, **options)


def document_type(name, role, rank, suffixes):
    return {
        "CFBundleTypeName": name,
        "CFBundleTypeRole": role,
        "LSHandlerRank": rank,
        "CFBundleTypeExtensions": [suffix.removeprefix(".") for suffix in suffixes],
    }


bitmap = None if sys.platform == "linux" else icon()
analysis = Analysis(
    [str(here / "launch.py")],
    pathex=[str(contents.ROOT)],
    hiddenimports=contents.hidden_imports(),
    datas=contents.data_files(),
    excludes=list(contents.LEFT_OUT),
    hookspath=[str(here / "hooks")],
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},
    module_collection_mode=dict.fromkeys(contents.kernel_modules(), "py"),
)
archive = PYZ(analysis.pure)

if sys.platform == "darwin":
    programs = [program("castviewer", console=False, argv_emulation=True)]  # Finder's file becomes an argument
elif sys.platform == "win32":
    programs = [program("castviewer"), program("castviewer-window", console=False)]
else:
    programs = [program("castviewer")]

folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="castviewer", upx=False)
app = Path(folder.name)
licences = app / "licences"
write_notices([source for _, source, _ in analysis.pure + analysis.binaries + analysis.datas if source], licences)

if sys.platform == "darwin":
    types = [
        document_type("castviewer project", "Editor", "Owner", [".cast"]),
        document_type("Film", "Viewer", "Alternate", FILM_SUFFIXES),
    ]
    BUNDLE(
        folder,
        Tree(str(licences), "licences"),
        name="castviewer.app",
        icon=bitmap,
        version=version("castviewer"),
        info_plist={"CFBundleDocumentTypes": types},
    )
elif sys.platform == "linux":
    shutil.copytree(here / "linux", app / "desktop")
    shutil.copy(drawing, app / "desktop/castviewer.svg")
    shutil.move(app / "desktop/install", app)
