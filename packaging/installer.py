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

_WORK = BUILD / "briefcase"


def build_installer(template: Path | None, identity: str | None) -> Path:
    _WORK.mkdir(parents=True)
    shutil.copy(ROOT / "LICENSE", _WORK)
    payload = {
        "linux": lambda: debian.lay_out(_WORK / "root"),
        "macOS": lambda: FROZEN / f"{app_settings(SYSTEM)['formal_name']}.app",
        "windows": lambda: FROZEN / NAME,
    }[SYSTEM]()
    # Briefcase looks for a branch in a template that is a git repository.
    local = template and shutil.copytree(template, _WORK / "template", ignore=shutil.ignore_patterns(".git"))
    (_WORK / "pyproject.toml").write_text(tomli_w.dumps(pyproject(SYSTEM, payload, local)), encoding="utf-8")

    # The Debian package is packed once more below, and compressed then.
    environment = os.environ | {"DPKG_DEB_COMPRESSOR_TYPE": "none"}
    subprocess.run([_briefcase(), *arguments(SYSTEM, identity)], cwd=_WORK, env=environment, check=True)
    (built,) = (_WORK / "dist").glob(f"*.{FORMATS[SYSTEM][1]}")
    if SYSTEM == "linux":
        debian.repack(payload, built)
    # After a failure, Briefcase has been seen to exit with 0 and an empty package.
    if built.stat().st_size < 50_000_000:
        sys.exit(f"{built} is too small to hold the app.")
    return built.replace(DIST / built.name)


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


def _briefcase() -> Path:
    """Install Briefcase, and return the path of its program.

    It has an environment of its own, because on Linux it insists on the system's Python.
    """
    home = ROOT / "build/briefcase"
    programs = home / ("Scripts" if SYSTEM == "windows" else "bin")
    python = "/usr/bin/python3" if SYSTEM == "linux" else sys.executable
    subprocess.run([python, "-m", "venv", home], check=True)
    requirements = ROOT / "packaging/requirements.txt"
    install = ["install", "--quiet", "--only-binary", ":all:", "--requirement", str(requirements)]
    subprocess.run([programs / "python", "-m", "pip", *install], check=True)
    return programs / "briefcase"
