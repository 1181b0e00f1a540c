"""Keeping away from data that a newer Codetray wrote."""

from codetray.contract.errors import Code, CodetrayError
from codetray.storage import catalog, schema
from codetray.storage.database import stored_format
from codetray.system.home import Home


def refuse_newer_data(home: Home) -> None:
    """Raise an error if a newer version wrote any of the stored data.

    Call it before anything is opened, so that a refusal leaves every file as it was.
    """
    for path, found, known in (
        (home.repositories_file, catalog.catalog_format(home.repositories_file), catalog.FORMAT),
        (home.index_database, stored_format(home.index_database), len(schema.INDEX)),
        (home.jobs_database, stored_format(home.jobs_database), len(schema.JOBS)),
    ):
        if found > known:
            raise CodetrayError(
                Code.DATABASE_ERROR,
                f"{path} was written by a newer version of Codetray (format {found}; this version reads up "
                f"to {known}). It was left untouched. Upgrade Codetray, or point CODETRAY_HOME elsewhere.",
            )
