"""The window."""

import builtins

import PySide6.QtCore  # noqa: F401

# PySide hooks every later import and reads that module's source, which makes it a fifth slower. Only
# `from __feature__ import ...` needs the hook.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
