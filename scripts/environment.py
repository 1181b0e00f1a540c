"""Make `.venv` and the system libraries ready. Standard library only; reports on stderr only.

usage: environment.py run|test|build|pin

`pin` rewrites constraints.txt with the newest wheels that pyproject.toml admits.
"""

import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = "Scripts/python.exe" if sys.platform == "win32" else "bin/python"
REQUIREMENTS = {"run": ".", "build": ".[build]", "test": ".[build,dev]"}
CONSTRAINTS = ROOT / "constraints.txt"
GIT_CACHE = ROOT / ".git_cache"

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
TEST_PROGRAMS = BUILD_PROGRAMS | {
    "curl": "curl",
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


def main(purpose: str) -> None:
    if purpose == "pin":
        pin()
        return
    # Two editors may start Codetray from a fresh clone at the same moment.
    with (ROOT / ".venv.lock").open("w") as lock:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        # Without Qt's libraries the CLI and the headless host still work; tests and builds do not.
        if not install_system_packages(purpose) and purpose != "run":
            sys.exit(1)
        install_python_packages(purpose)
        if purpose == "test":
            install_new_git()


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
    inputs = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + os.fsencode(ROOT)
    stamp = VENV / f"installed-for-{purpose}"
    digest = hashlib.sha256(inputs).hexdigest()
    usable = (VENV / PYTHON).exists() and any((VENV / PYTHON).parent.glob("pip*"))
    if usable and stamp.exists() and stamp.read_text() == digest:
        return
    say("Setting up .venv (a few minutes the first time)...")
    if not usable and not run(sys.executable, "-m", "venv", "--clear", str(VENV)):
        shutil.rmtree(VENV, ignore_errors=True)
        sys.exit("Could not create .venv; see the messages above.")
    install(VENV, REQUIREMENTS[purpose], "--constraint", str(CONSTRAINTS))
    for covered in list(REQUIREMENTS)[: list(REQUIREMENTS).index(purpose) + 1]:
        (VENV / f"installed-for-{covered}").write_text(digest)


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


def install(venv: Path, requirement: str, *options: str) -> None:
    # Wheels only: the newest release of a dependency can be source that needs a Rust toolchain.
    pip = [str(venv / PYTHON), "-m", "pip", "install", "--quiet", "--only-binary", ":all:", *options]
    # Building in place keeps the build backend under the same pins as everything else.
    if not (run(*pip, "hatchling") and run(*pip, "--no-build-isolation", "--editable", requirement)):
        sys.exit("Could not install Codetray's Python packages; see the messages above.")


def pin() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        install(Path(folder), REQUIREMENTS["test"])
        freeze = [f"{folder}/{PYTHON}", "-m", "pip", "list", "--format=freeze", "--exclude-editable"]
        pins = subprocess.check_output([*freeze, "--exclude=pip", "--exclude=setuptools"], text=True)
    CONSTRAINTS.write_text(f"# Written by `python3 scripts/environment.py pin`.\n{pins}")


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


def say(message: str) -> None:
    print(message, file=sys.stderr)


if __name__ == "__main__":
    if sys.argv[1:] not in (["run"], ["test"], ["build"], ["pin"]):
        sys.exit(__doc__)
    main(sys.argv[1])
