"""The entry point of a packaged build."""

import importlib
import multiprocessing
import shutil
import sys
from contextlib import suppress
from pathlib import Path


def import_from_unpacked_folder() -> None:
    """Let the single file go on running when it is moved, deleted or replaced by a new version.

    PyInstaller opens the program again for each import, and exits if it has gone. It has no public way to
    name another archive of modules, so the smoke test guards this use of its loader.
    """
    copy = Path(vars(sys)["_MEIPASS"], "modules.pyz")
    if not copy.parent.name.startswith("_MEI"):
        return
    archive = importlib.import_module("pyimod02_importers").pyz_archive
    with suppress(OSError):  # With no room for a copy, the program itself still serves.
        if not copy.exists():  # A child shares its host's folder, and so runs the same version.
            unfinished = copy.with_suffix(".part")
            with open(archive._filename, "rb") as program, unfinished.open("wb") as modules:
                program.seek(archive._start_offset)
                shutil.copyfileobj(program, modules)
            unfinished.rename(copy)
        vars(archive).update(vars(type(archive)(str(copy), 0)))


if __name__ == "__main__":
    import_from_unpacked_folder()
    multiprocessing.freeze_support()  # A worker or the ChromaDB child goes no further than this.

    from codetray.system.unpacked import claim_folder

    claim_folder()

    from codetray.main import main

    sys.exit(main())
