"""`get_overview`: what a repository or a folder is, how it is arranged, and where to start reading."""

import unicodedata
from itertools import chain

from codetray.analysis.filters import relative_path
from codetray.analysis.paging import Answer
from codetray.analysis.snapshot import Snapshot
from codetray.contract.errors import Code, CodetrayError, invalid
from codetray.contract.overview import GetOverview, Overview
from codetray.overview.builder import OverviewBuilder
from codetray.overview.exports import Exports
from codetray.overview.packages import Packages
from codetray.overview.survey import Survey
from codetray.repos.names import printable


def answer(snapshot: Snapshot, request: GetOverview) -> Answer[None, Overview]:
    survey = Survey(snapshot, _prefix(snapshot, request.path))
    packages = Packages(survey)
    exports = Exports(survey, packages)
    # The steps yield no items. They fill in the exports and the survey, from which the result is then built.
    return Answer(
        batches=chain(exports.steps(), survey.steps()),
        spans=lambda _: (),
        result=lambda page: OverviewBuilder(survey, packages, exports, page.disk).build(),
    )


def _prefix(snapshot: Snapshot, typed: str | None) -> str:
    """Return the folder that was asked about as the index spells it, with a slash. The root is empty."""
    path = unicodedata.normalize("NFC", relative_path(snapshot.root, typed or "."))
    if path == ".":
        return ""
    for folder in (path, path.rstrip("*").removesuffix("/")):
        for file in snapshot.stored.by_path:
            if unicodedata.normalize("NFC", printable(file)).startswith(f"{folder}/"):
                return "/".join(file.split("/")[: folder.count("/") + 1]) + "/"
    if path in snapshot.stored.by_path:
        raise invalid("path", f"{typed} is a file. Give a folder, or call find_symbols with this path.")
    if any(character in path for character in "*?"):
        raise invalid("path", f"{typed} is a glob. Give one folder.")
    message = f"No indexed file is in the folder {typed}. A path starts at the repository's root."
    raise CodetrayError(Code.FILE_NOT_FOUND, " ".join([message, *snapshot.notices]))
