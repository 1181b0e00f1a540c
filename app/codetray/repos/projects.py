"""The project that a folder declares for itself."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from codetray.contract.arguments import MAX_NAME_LENGTH
from codetray.system.files import read_json

CONFIG_FILE = ".codebase-mcp/config.json"


class _Project(Struct):
    name: Annotated[str, Meta(pattern=r"^[a-zA-Z0-9_-]+\Z", max_length=MAX_NAME_LENGTH)]


class _Config(Struct):
    project: _Project | None = None


def declared_project(folder: Path) -> str | None:
    """Return the project named by the nearest config file at or above `folder`, if any."""
    for parent in (folder, *folder.parents):
        config = read_json(
            parent / CONFIG_FILE, _Config, "A project's name has only letters, digits, - and _."
        )
        if config and config.project:
            return config.project.name
    return None
