"""Importing ChromaDB, in a child process."""

import os
from pathlib import Path


def import_chromadb(own_folder: Path) -> None:
    """It takes settings from the environment and from `.env` in the working directory, so it gets neither."""
    os.chdir(own_folder)
    for name in [name for name in os.environ if name.upper().startswith(("CHROMA", "OTEL_"))]:
        del os.environ[name]
    import chromadb  # noqa: F401
