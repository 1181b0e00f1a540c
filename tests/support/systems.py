"""What a system may lack. A test skips only for one of these, and the reason says which."""

import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from codetray.system import platform

LINUX, MACOS, WINDOWS = platform.LINUX, platform.MACOS, platform.WINDOWS


def _works(attempt):
    with tempfile.TemporaryDirectory() as folder, suppress(OSError, AttributeError):
        return bool(attempt(Path(folder)))
    return False


def make_junction(link, target):
    import _winapi

    _winapi.CreateJunction(str(target), str(link))


def _is_wine():
    import ctypes

    return WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")


WINE = _is_wine()
# Wine reports success, and makes nothing.
HAS_SYMLINKS = _works(lambda folder: (folder / "link").symlink_to("x") or (folder / "link").is_symlink())
HAS_JUNCTIONS = WINDOWS and _works(lambda folder: make_junction(folder / "link", folder) or True)
HAS_PIPES = hasattr(os, "mkfifo")
HAS_MODES = not WINDOWS
HAS_BYTE_NAMES = LINUX


def lacking(is_there, reason):
    return pytest.mark.skipif(not is_there, reason=reason)


needs_symlinks = lacking(HAS_SYMLINKS, "Wine has no symlinks, and Windows makes them only in Developer Mode")
needs_junctions = lacking(HAS_JUNCTIONS, "Only Windows has junctions, and Wine cannot make one")
needs_pipes = lacking(HAS_PIPES, "Windows has no named pipes among its files")
needs_modes = lacking(HAS_MODES, "Windows has no permission bits")
needs_signals = lacking(not WINDOWS, "Windows has no signals that one process can send another")
needs_byte_names = lacking(HAS_BYTE_NAMES, "Only Linux can hold a file name that is not Unicode")
needs_gits_shell = lacking(not WINE, "The shell of Git for Windows does not run under Wine")
needs_inotify = lacking(LINUX, "Only Linux has inotify")
needs_xdg = lacking(LINUX, "Only Linux keeps a user's files where the XDG variables say")
needs_locks = lacking(WINDOWS, "Only Windows lets a program keep others from a file that it holds open")


def symlinks(root, links):
    """Make those of a test's links that this system can, and return the ones that it made."""
    made = links if HAS_SYMLINKS else {}
    for name, target in made.items():
        (root / name).symlink_to(Path(target), (root / name).parent.joinpath(target).is_dir())
    return made


def python_program(file, source):
    """Make a program that runs Python source, and return its path. On Windows that has `.exe` added."""
    file.parent.mkdir(parents=True, exist_ok=True)
    python = Path(sys._base_executable)
    if not WINDOWS:
        file.write_text(f"#!{python} -IS\n{source}", encoding="utf-8")
        file.chmod(0o755)
        return file
    # This is how pip makes a command: a launcher, a line that names Python, and an archive of the source.
    from importlib.resources import files
    from zipfile import ZipFile

    file = file.with_name(f"{file.name}.exe")
    file.write_bytes((files("pip._vendor.distlib") / "t64.exe").read_bytes() + f'#!"{python}" -IS\n'.encode())
    with tempfile.TemporaryFile() as archive, file.open("ab") as program:
        with ZipFile(archive, "w") as zipped:
            zipped.writestr("__main__.py", source)
        archive.seek(0)
        shutil.copyfileobj(archive, program)
    return file


def stand_in(folder, name, source=""):
    """Put a program in `folder` that runs `source`, and then the real program of that name."""
    command = f"[{shutil.which(name)!r}, *sys.argv[1:]]"
    # Windows cannot replace one program by another.
    run = f"import subprocess; sys.exit(subprocess.call({command}))"
    return python_program(
        folder / name,
        f"import os, sys\n{source}\n{run if WINDOWS else f'os.execv({command}[0], {command})'}\n",
    )
