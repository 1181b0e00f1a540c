"""Make `.venv` and the system libraries ready. Standard library only; reports on stderr only.

usage: environment.py run|test|build|system|supported|pin

system     installs only the system packages that the tests and the build need, so it suits sudo.
supported  exits with 0 if Codetray runs on this system and this Python. Or it says why, and exits with 3.
pin        brings constraints.txt in line with pyproject.toml. Delete a line first to get its newest release.
"""

# Python 3.7 must get as far as saying that it is too old.
from __future__ import annotations

import ctypes
import errno
import hashlib
import importlib.util
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = "Scripts/python.exe" if sys.platform == "win32" else "bin/python"
REQUIREMENTS = {"run": ".", "build": ".[build]", "test": ".[build,dev]"}
BACKEND = "hatchling"
CONSTRAINTS = ROOT / "constraints.txt"
GIT_CACHE = ROOT / ".git_cache"

# The pinned wheels set these floors, and `pin` checks them. google-re2 sets macOS's, and PySide6 glibc's.
OLDEST_MACOS = "15.0"
OLDEST_GLIBC = {"x86_64": "2.34", "aarch64": "2.39"}
# It differs from the status of a Python that cannot run this file at all.
UNSUPPORTED = 3

INSTALLERS = {
    "apt-get": ["install", "-y", "--no-install-recommends"],
    "dnf": ["install", "-y"],
    "pacman": ["-S", "--needed", "--noconfirm"],
}
# What Qt loads on Linux, and the package that has it under each of INSTALLERS.
LIBRARIES = {
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
}
# Programs, and Debian's package for each. Elsewhere, the tests that need a missing one skip.
BUILD_PROGRAMS = {"objdump": "binutils"}
TEST_PROGRAMS = {
    **BUILD_PROGRAMS,
    "openssl": "openssl",
    "make": "make",
    "xwininfo": "x11-utils",
    "Xvfb": "xvfb",
    "xauth": "xauth",
    "trayer": "trayer",
    "xdotool": "xdotool",
    "dbus-daemon": "dbus",
    "gnome-keyring-daemon": "gnome-keyring",
}


class Machine(NamedTuple):
    """What decides which wheels a Python can install."""

    system: str  # It is a value of sys.platform.
    processor: str
    release: str  # It is that of macOS or of glibc, and empty elsewhere.
    python: tuple[int, ...]
    kind: str = ""  # It says what sets this Python apart from the usual build.


def main(purpose: str) -> None:
    refusal = objection(this_machine())
    if refusal:
        say(refusal)
        sys.exit(UNSUPPORTED)
    # Windows would otherwise look for a program in the working directory first, as would pip.
    os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112
    if purpose == "pin":
        pin()
    elif purpose == "system":
        sys.exit(0 if install_system_packages("test") else 1)
    elif purpose != "supported":
        prepare(purpose)


def this_machine() -> Machine:
    kind = release = ""
    if sys.platform == "win32":
        # Windows on Arm runs the x86-64 Python too, so only the Python's own processor matters.
        processor = sysconfig.get_platform().rpartition("-")[2]
        kind = {"amd64": "", "arm64": "for Arm"}.get(processor, f"for {processor}")
    elif sys.platform == "darwin":
        processor, release = platform.machine(), platform.mac_ver()[0]
        if processor == "x86_64" and under_rosetta():
            # Such a Python may be told that every macOS is 10.16.
            processor, release, kind = "arm64", "", "for Intel"
    else:
        processor, release = platform.machine(), glibc()
    if sys.implementation.name != "cpython":
        kind = f"from {platform.python_implementation()}"
    elif sys.maxsize < 2**32:
        kind = "for 32 bits"
    elif sysconfig.get_config_var("Py_GIL_DISABLED"):
        kind = "with free threading"
    return Machine(sys.platform, processor, release, sys.version_info[:2], kind)


def under_rosetta() -> bool:
    asked = subprocess.run(["/usr/sbin/sysctl", "-n", "sysctl.proc_translated"], capture_output=True)
    return asked.stdout.strip() == b"1"


def glibc() -> str:
    if sys.platform == "win32":
        return ""
    try:
        return (os.confstr("CS_GNU_LIBC_VERSION") or "").rpartition(" ")[2]
    except (OSError, ValueError):
        return ""


def objection(machine: Machine) -> str | None:
    """Return the sentence that says why some dependency has no wheel for this machine, if one has none."""
    system, processor, release, python, kind = machine
    # The system comes first, because no other Python would help there.
    if system == "darwin":
        if processor != "arm64":
            return (
                "Codetray needs a Mac with Apple silicon, because ONNX Runtime is not built for Intel Macs."
            )
        if release and numbers(release) < numbers(OLDEST_MACOS):
            return f"Codetray needs macOS {OLDEST_MACOS} or newer, and this is macOS {release}."
    elif system == "linux":
        if processor not in OLDEST_GLIBC:
            return f"Codetray needs an {' or '.join(OLDEST_GLIBC)} processor, and this one is {processor}."
        if not release or numbers(release) < numbers(OLDEST_GLIBC[processor]):
            found = f"glibc {release}" if release else "another C library, such as musl"
            return (
                f"Codetray needs a Linux with glibc {OLDEST_GLIBC[processor]} or newer, and this has {found}."
            )
    elif system != "win32":
        return f"Codetray runs on Linux, macOS and Windows, and this is {system}."
    versions = pythons()
    version = ".".join(map(str, python))
    if version in versions and not kind:
        return None
    build = {"win32": "x86-64", "darwin": "Apple silicon"}.get(system, "64-bit")
    needed = f"{f'the standard {build} build of ' if kind else ''}Python {versions[0]} to {versions[-1]}"
    found = f"Python {version} {kind}".strip()
    return f"Codetray needs {needed}, not {found}: install one, or point the variable PYTHON at one."


def pythons() -> list[str]:
    """Return the versions of Python that pyproject.toml admits. An old Python has no tomllib."""
    settings = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    ((first, beyond),) = re.findall(r'^requires-python = ">=3\.(\d+),<3\.(\d+)"', settings, re.MULTILINE)
    return [f"3.{minor}" for minor in range(int(first), int(beyond))]


def numbers(version: str) -> tuple[int, int]:
    major, minor, *_ = map(int, [*re.findall(r"\d+", version), "0"])
    return major, minor


def prepare(purpose: str) -> None:
    # Two editors may start Codetray from a fresh clone at the same moment.
    with (ROOT / ".venv.lock").open("a") as lock:
        wait_for_lock(lock.fileno())
        # Without Qt's libraries the CLI and the headless host still work; tests and builds do not.
        if not install_system_packages(purpose) and purpose != "run":
            sys.exit(1)
        install_python_packages(purpose)
        # conda-forge has no git for Windows.
        if purpose == "test" and sys.platform != "win32":
            install_new_git()


def wait_for_lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        # Even its blocking mode gives up after ten seconds.
        while True:
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
                return
            except OSError as error:
                if error.errno == errno.EINVAL:  # This file system has no locks.
                    return
                time.sleep(0.2)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX)


def install_system_packages(purpose: str) -> bool:
    """Install what is missing when root, or else print how. Return whether nothing is left missing."""
    if sys.platform != "linux":
        return True
    missing = [library for library in LIBRARIES if not loads(library)]
    lacks_venv = not VENV.exists() and importlib.util.find_spec("ensurepip") is None
    installer = next((name for name in INSTALLERS if shutil.which(name)), None)
    programs = (
        {"test": TEST_PROGRAMS, "build": BUILD_PROGRAMS}.get(purpose, {}) if installer == "apt-get" else {}
    )
    packages = {package for program, package in programs.items() if not shutil.which(program)}
    if not missing and not lacks_venv and not packages:
        return True
    if installer is None:
        say(f"Install these libraries with your package manager: {' '.join(missing)}")
        return False
    column = list(INSTALLERS).index(installer)
    packages |= {LIBRARIES[library][column] for library in missing}
    if lacks_venv:
        packages.add(f"python3.{sys.version_info.minor}-venv")
    command = [installer, *INSTALLERS[installer], *sorted(packages)]
    if os.geteuid() == 0:
        say(f"Installing system packages: {' '.join(sorted(packages))}")
        os.environ["DEBIAN_FRONTEND"] = "noninteractive"
        if installer == "apt-get":
            run(installer, "update", "-qq")
        if run(*command):
            return True
    say(f"Some system packages are missing. Install them with:\n  sudo {shlex.join(command)}")
    return False


def install_python_packages(purpose: str) -> None:
    stamp = VENV / f"installed-for-{purpose}"
    python = VENV / PYTHON
    if python.exists() and stamp.exists() and stamp.read_text() == digest():
        return
    say("Setting up .venv (a few minutes the first time)...")
    usable = succeeds(python, Path(__file__).resolve(), "supported") and succeeds(python, "-m", "pip", "-V")
    if not usable and not run(sys.executable, "-m", "venv", "--clear", str(VENV)):
        shutil.rmtree(VENV, ignore_errors=True)
        sys.exit("Could not create .venv; see the messages above.")
    oldest = f"macosx_{OLDEST_MACOS.replace('.', '_')}_arm64" if sys.platform == "darwin" else None
    if not install(python, REQUIREMENTS[purpose], oldest):
        sys.exit("Could not install Codetray's Python packages; see the messages above.")
    for covered in list(REQUIREMENTS)[: list(REQUIREMENTS).index(purpose) + 1]:
        (VENV / f"installed-for-{covered}").write_text(digest())


def install(python: Path, requirement: str, wheels_for: str | None) -> bool:
    """Install Codetray, with the wheels that suit this machine best or those for an older system."""

    def pip(command: str, *arguments: str) -> bool:
        # Wheels only: the newest release of a dependency can be source that needs a Rust toolchain.
        options = ["--quiet", "--only-binary", ":all:", "--constraint", str(CONSTRAINTS)]
        return run(str(python), "-m", "pip", command, *options, *arguments)

    # Building in place keeps the build backend under the same pins as everything else.
    in_place = "--no-build-isolation"
    if not pip("install", BACKEND):
        return False
    if wheels_for is None:
        return pip("install", in_place, "--editable", requirement)
    # A package built from .venv must run on that system, and pip lets only a download name one.
    with tempfile.TemporaryDirectory() as wheels:
        if not pip("download", in_place, "--platform", wheels_for, "--dest", wheels, requirement):
            return False
        return pip("install", in_place, "--no-index", "--find-links", wheels, "--editable", requirement)


def digest() -> str:
    files = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()
    # An upgrade of the system can turn the link in .venv to another version of Python.
    return hashlib.sha256(files + os.fsencode(ROOT) + os.fsencode((VENV / PYTHON).resolve())).hexdigest()


def install_new_git() -> None:
    """Get a git that has hooks in its configuration. Without micromamba, the tests of those hooks skip."""
    stamp = GIT_CACHE / "installed-in"
    if not shutil.which("micromamba") or (stamp.exists() and stamp.read_bytes() == os.fsencode(ROOT)):
        return
    say("Installing a new git for the tests...")
    shutil.rmtree(GIT_CACHE, ignore_errors=True)
    GIT_CACHE.mkdir()
    # With a home of its own, micromamba leaves nothing in the user's.
    with tempfile.TemporaryDirectory(dir=GIT_CACHE) as home:
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(GIT_CACHE / "git")]
        places = {"HOME": home, "XDG_CACHE_HOME": home, "MAMBA_ROOT_PREFIX": home}
        if run(*create, "--override-channels", "--channel", "conda-forge", "git>=2.54", **places):
            stamp.write_bytes(os.fsencode(ROOT))
        else:
            say("Could not install it. The tests that need git 2.54 will fail.")


def pin() -> None:
    """Pin for every system at once. pip cannot, because it reads markers only as this machine meets them."""
    with tempfile.TemporaryDirectory() as folder:
        python, backend, pins = Path(folder, PYTHON), Path(folder, "backend.in"), Path(folder, "pins.txt")
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "uv"], check=True)
        backend.write_text(BACKEND)
        # uv keeps the versions that it finds in its output file, where they still fit.
        pins.write_bytes(CONSTRAINTS.read_bytes() if CONSTRAINTS.exists() else b"")
        resolve = [str(python), "-m", "uv", "pip", "compile", "pyproject.toml", str(backend), "--all-extras"]
        resolve += ["--quiet", "--only-binary=:all:", "--no-header", "--no-annotate", f"--python={python}"]
        everywhere = ["--universal", f"--python-version={pythons()[0]}", "--no-emit-package=setuptools"]
        if not run(*resolve, *everywhere, f"--output-file={pins}"):
            sys.exit("Could not resolve the dependencies; see the messages above.")
        targets = [
            f"{processor}-manylinux_{one.replace('.', '_')}" for processor, one in OLDEST_GLIBC.items()
        ]
        for target in (*targets, "aarch64-apple-darwin", "x86_64-pc-windows-msvc"):
            for version in pythons():
                there = [f"--python-platform={target}", f"--python-version={version}", f"--constraint={pins}"]
                scratch = f"--output-file={Path(folder, 'scratch.txt')}"
                if not run(*resolve, *there, scratch, MACOSX_DEPLOYMENT_TARGET=OLDEST_MACOS):
                    sys.exit(f"A pin has no wheel for Python {version} on {target}, so nothing was changed.")
        CONSTRAINTS.write_bytes(
            f"# Written by `python3 scripts/environment.py pin`.\n{pins.read_text()}".encode()
        )


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def run(*command: str, **variables: str) -> bool:
    # Standard input and output belong to the command that runs after the set-up.
    env = os.environ | variables
    return subprocess.call(command, cwd=ROOT, env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0


def succeeds(*command: str | Path) -> bool:
    try:
        return (
            subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
        )
    except OSError:
        return False


def say(message: str) -> None:
    print(message, file=sys.stderr)


if __name__ == "__main__":
    if sys.argv[1:] not in (["run"], ["test"], ["build"], ["system"], ["supported"], ["pin"]):
        sys.exit(__doc__)
    main(sys.argv[1])
