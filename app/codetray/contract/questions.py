"""What all questions about the indexed code have in common, and what all their results do."""

from typing import ClassVar

from codetray.contract.arguments import Branch, CursorText, ProjectId, Repo
from codetray.contract.base import Data, Query, R
from codetray.contract.repos import Freshness, IndexState

NO_INDEX = IndexState(Freshness.UNAVAILABLE)


class Scoped(Query[R], frozen=True, kw_only=True):
    """A question about one repository, on disk or at a branch. A module in `features` answers it."""

    budget_seconds: ClassVar[float] = 5.0
    # Whether a call that names no repository is about all of them, rather than the working directory's.
    covers_all_repositories: ClassVar[bool] = False

    repo: Repo = None
    branch: Branch = None
    project_id: ProjectId = None

    @property
    def uses_vectors(self) -> bool:
        """Whether its answer is any the worse for vectors that are still missing."""
        return False


class Paged(Scoped[R], frozen=True, kw_only=True):
    """A question that is answered a page at a time. Each declares its own `limit`, with `page_size`.

    A cursor carries the whole request and works alone. So every argument defaults to None, and one that has
    a usual value gives it as its `fallback`.
    """

    cursor: CursorText = None


class IndexResult(Data, frozen=True, kw_only=True):
    """The base of a question's result. The service fills these fields in, and keeps a feature's notices.

    `notices` say in words whatever keeps the result from being whole. When `timed_out` is true, the first
    says what was not examined, and `next_cursor` goes on from there.
    """

    next_cursor: str | None = None
    index: IndexState = NO_INDEX
    notices: tuple[str, ...] = ()
    timed_out: bool = False

    @property
    def is_partial(self) -> bool:
        """Whether it comes from an index that does not have every file yet."""
        return self.index is not None and self.index.state is Freshness.PARTIAL

    @property
    def so_far(self) -> str:
        """The words that keep a count, or the lack of any result, from passing for final."""
        # An index that is stale, or searched along with one that is unavailable, can be in mid-parse too.
        index = self.index
        is_under_way = (
            index is not None and index.state is not Freshness.READY and (index.pending_files or index.job_id)
        )
        return " so far" * bool(self.timed_out or self.is_partial or is_under_way)
