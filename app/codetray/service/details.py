"""A closer look at one repository's index, for the window."""

from dataclasses import dataclass
from pathlib import Path

from codetray.contract.base import Caller
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.jobs import SkippedFile
from codetray.contract.repos import (
    Branches,
    ListBranches,
    ListSkipped,
    MeasureRepository,
    Measures,
    SkippedFiles,
)
from codetray.contract.search import Preview, PreviewFile
from codetray.indexing.context import IndexResources
from codetray.indexing.mirror import stores_in_use
from codetray.repos import refs
from codetray.repos.names import printable
from codetray.storage import contents, measures, snapshots
from codetray.storage.catalog import id_of
from codetray.system.clock import timestamp
from codetray.system.files import size_of


@dataclass
class DetailHandlers:
    """Handles the requests for an index's size, skipped files, branches and stored text."""

    resources: IndexResources

    def measure(self, request: MeasureRepository, caller: Caller) -> Measures:
        snapshot_id = id_of(request.path)
        with self.resources.database.read() as db:
            snapshot = snapshots.get(db, snapshot_id)
            languages = measures.lines_by_language(db, snapshot_id)
            stored = measures.stored_bytes(db, snapshot_id)
        stores = [
            one for one in stores_in_use(self.resources) if snapshot and one.repo_id == snapshot.repo_id
        ]
        return Measures(
            path=request.path,
            lines=sum(lines for _, lines in languages),
            index_bytes=stored + sum(size_of(self.resources.chroma.folder(store)) for store in stores),
            languages=tuple(languages),
            updated_at=timestamp(snapshot.updated_at) if snapshot and snapshot.updated_at else None,
        )

    def skipped(self, request: ListSkipped, caller: Caller) -> SkippedFiles:
        with self.resources.database.read() as db:
            reasons = snapshots.skipped_files(db, id_of(request.path))
        return SkippedFiles(tuple(SkippedFile(printable(path), reason) for path, reason in reasons.items()))

    def branches(self, request: ListBranches, caller: Caller) -> Branches:
        return Branches(tuple(refs.names(Path(request.path))))

    def preview(self, request: PreviewFile, caller: Caller) -> Preview:
        ref = refs.resolve(Path(request.repo_path), request.branch).name if request.branch else None
        snapshot_id = id_of(request.repo_path, ref)
        with self.resources.database.read() as db:
            state = snapshots.file_state(db, snapshot_id, request.file_path)
            if state is None and "\\x" in request.file_path:  # The name may be escaped, as it is shown.
                states = snapshots.file_states(db, snapshot_id).items()
                state = next((one for path, one in states if printable(path) == request.file_path), None)
            if state is None or state.content_id is None:
                raise CodetrayError(Code.FILE_NOT_FOUND, f"{request.file_path} is no longer in the index.")
            return Preview(contents.text(db, state.content_id).decode())
