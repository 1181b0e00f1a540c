"""The facts that the builds need about the project, each from its one source."""

import runpy
import sys
import tomllib
from pathlib import Path
from typing import Any

from codetray import __version__
from codetray.system import bundle

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build/packaging"
DIST = ROOT / "dist"
ICONS = BUILD / "icons"
FROZEN = BUILD / "frozen"
LICENSES = BUILD / bundle.LICENSES

SYSTEM = {"darwin": "macOS", "win32": "windows"}.get(sys.platform, "linux")  # These are Briefcase's names.
VERSION = __version__
OLDEST_MACOS: str = runpy.run_path(str(ROOT / "scripts/environment.py"))["OLDEST_MACOS"]

_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NAME: str = _PROJECT["name"]
LICENSE: str = _PROJECT["license"]


def briefcase_settings() -> dict[str, Any]:
    settings = tomllib.loads((ROOT / "briefcase.toml").read_text(encoding="utf-8"))["tool"]["briefcase"]
    macos = settings["app"][NAME]["macOS"]
    macos["min_os_version"] = macos["info"]["LSMinimumSystemVersion"] = OLDEST_MACOS
    return dict(settings)


def app_settings(system: str) -> dict[str, Any]:
    """Return the app's settings merged as Briefcase merges them: the more specific table wins."""
    settings = briefcase_settings()
    app = settings["app"][NAME]
    merged: dict[str, Any] = settings | app | app[system] | app[system].get("system", {}).get("debian", {})
    return merged | {"identifier": f"{merged['bundle']}.{NAME}"}
