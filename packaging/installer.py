"""Has Briefcase wrap the frozen folder as this system's installer.

Briefcase's own launcher cannot start worker processes, so it gets a finished app rather than the source.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import tomli_w

import debian
import windows_signing
from project import (
    BUILD,
    DIST,
    FROZEN,
    ICONS,
    LICENSE,
    NAME,
    ROOT,
    SYSTEM,
    VERSION,
    app_settings,
    briefcase_settings,
)

FORMATS = {"linux": ("system", "deb"), "macOS": ("app", "dmg"), "windows": ("app", "msi")}

SYSTEM_PYTHON = Path("/usr/bin/python3")
# The version of Briefcase in requirements.txt needs this.
OLDEST_PYTHON = (3, 11)

_WORK = BUILD / "briefcase"


def build_installer(briefcase: Path, template: Path | None, identity: str | None) -> Path:
    _WORK.mkdir(parents=True)
    shutil.copy(ROOT / "LICENSE", _WORK)
    payload = lay_out(SYSTEM)
    # Briefcase looks for a branch in a template that is a git repository.
    local = template and shutil.copytree(template, _WORK / "template", ignore=shutil.ignore_patterns(".git"))
    (_WORK / "pyproject.toml").write_text(tomli_w.dumps(pyproject(SYSTEM, payload, local)), encoding="utf-8")

    # The Debian package is packed once more below, and compressed then.
    environment = os.environ | {"DPKG_DEB_COMPRESSOR_TYPE": "none"}
    # Windows' code page, which piped output gets, lacks characters that Briefcase prints.
    environment["PYTHONUTF8"] = "1"
    subprocess.run([briefcase, *arguments(SYSTEM, identity)], cwd=_WORK, env=environment, check=True)
    (built,) = (_WORK / "dist").glob(f"*.{FORMATS[SYSTEM][1]}")
    if SYSTEM == "linux":
        debian.repack(payload, built)
    # After a failure, Briefcase has been seen to exit with 0 and an empty package.
    if built.stat().st_size < 50_000_000:
        sys.exit(f"{built} is too small to hold the app.")
    windows_signing.sign(built)
    # GitHub renames a release's file that has a tilde, and then the list of checksums would not name it.
    return built.replace(DIST / built.name.replace("~", "."))


def lay_out(system: str) -> Path:
    """Return the folder that the installer will hold."""
    if system == "linux":
        return debian.lay_out(_WORK / "root")
    if system == "windows":
        return FROZEN / NAME
    # Briefcase fails to sign a file that lies outside its project's folder.
    app = f"{app_settings(system)['formal_name']}.app"
    return (FROZEN / app).rename(_WORK / app)


def pyproject(system: str, payload: Path, template: Path | None) -> dict[str, Any]:
    settings = briefcase_settings()
    settings.update({"version": VERSION, "license": LICENSE, "license-files": ["LICENSE"]})
    settings["app"][NAME] |= {"icon": str(ICONS / NAME), "external_package_path": str(payload)}
    if template:
        settings["app"][NAME][system]["template"] = str(template)
    return {"tool": {"briefcase": settings}}


def arguments(system: str, identity: str | None) -> list[str]:
    output, packaging = FORMATS[system]
    signing = ["--identity", identity] if identity else ["--adhoc-sign"]
    return ["package", system, output, "--packaging-format", packaging, "--no-input", *signing]


def install_briefcase() -> Path:
    """Install Briefcase, and return the path of its program.

    It has an environment of its own, because on Linux it insists on the system's Python.
    """
    home = ROOT / "build/briefcase"
    programs = home / ("Scripts" if SYSTEM == "windows" else "bin")
    python = Path(sys.executable)
    if SYSTEM == "linux":
        python = SYSTEM_PYTHON
        check_system_python()
        debian.install_build_packages()
    subprocess.run([python, "-m", "venv", home], check=True)
    requirements = ROOT / "packaging/requirements.txt"
    install = ["install", "--quiet", "--only-binary", ":all:", "--requirement", str(requirements)]
    subprocess.run([programs / "python", "-m", "pip", *install], check=True)
    return programs / "briefcase"


def check_system_python() -> None:
    found = "missing"
    if SYSTEM_PYTHON.exists():
        ask = "import sys; print(*sys.version_info[:2])"
        major, minor = map(int, subprocess.check_output([SYSTEM_PYTHON, "-c", ask]).split())
        if (major, minor) >= OLDEST_PYTHON:
            return
        found = f"{major}.{minor}"
    oldest = ".".join(map(str, OLDEST_PYTHON))
    sys.exit(
        f"Briefcase needs {SYSTEM_PYTHON} to be Python {oldest} or newer, and it is {found}: "
        "build the installer on a newer system, or pass --only single-file."
    )
