"""Keeps a packaged program on Linux from loading Qt before it knows whether it needs it.

PyInstaller's own hook, which runs after this one, imports QtCore only to tell it where it is. Qt finds that
out by itself there, and every command and worker would pay for the import. The smoke test opens a window.
"""

from _pyi_rth_utils import qt

qt.create_embedded_qt_conf = lambda *_: None
