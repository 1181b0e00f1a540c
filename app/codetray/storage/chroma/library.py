"""Importing ChromaDB, in a child process."""

import os
from pathlib import Path


def import_chromadb(own_folder: Path) -> None:
    """Import ChromaDB so that it takes no settings from outside.

    It would read them from the environment, and from `.env` in the working directory.
    """
    os.chdir(own_folder)
    for name in [name for name in os.environ if name.upper().startswith(("CHROMA", "OTEL_"))]:
        del os.environ[name]
    import chromadb  # noqa: F401
