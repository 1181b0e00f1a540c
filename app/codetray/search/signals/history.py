"""The signals from git's history. A file whose snapshot has none gets NaN, which stands for unknown."""

import numpy as np

from codetray.analysis.arrays import Indices, Scores, share_of_best
from codetray.analysis.bm25 import PooledWords
from codetray.analysis.history import History
from codetray.analysis.roles import Role
from codetray.analysis.snapshot import Snapshot
from codetray.contract.budget import OutOfTimeError, at_most
from codetray.contract.errors import PassingError
from codetray.search.notices import SearchNotices
from codetray.search.query import ParsedQuery, telling_words
from codetray.search.signals import Signals
from codetray.search.union import UnionIndex

_SECONDS = 2.5
# A change that is this many commits old counts about a third as much as the newest.
_FADING_COMMITS = 1500
# Each file is taken to have had this many unrelated changes too, so that one lucky message proves little.
_UNRELATED_CHANGES = 10


def history_signals(union: UnionIndex, query: ParsedQuery, notices: SearchNotices) -> Signals:
    with at_most(_SECONDS):
        histories = [_history(one, notices) for member in union.members for one in member.group.snapshots]
    roles = [member.index.roles[own] for member in union.members for own in member.index.slices()]
    if not (found := [one.look_up(list(query.words)) for one in histories if one]):
        return {}
    messages = PooledWords(found)
    weightings = query.weights, query.weights_of(query.title_words)
    likeness = np.mean([share_of_best(messages.bm25(one)) for one in weightings], axis=0)
    by_history = iter(np.split(likeness, np.cumsum([one.document_count for one in found])))
    of_snapshots = [
        _of_files(history, own, next(by_history)) if history else np.full((2, len(own)), np.nan, np.float32)
        for history, own in zip(histories, roles, strict=True)
    ]
    similar, churn = map(share_of_best, np.concatenate(of_snapshots, axis=1))
    return {"similar_commits": similar, "churn": churn}


def _history(snapshot: Snapshot, notices: SearchNotices) -> History | None:
    try:
        history = snapshot.history(telling_words)
    except OutOfTimeError:
        notices.ranked_without("git's history", "it is still being read")
    except PassingError as error:
        notices.ranked_without("git's history", error.message.rstrip("."))
    else:
        return history if history and len(history.files) else None
    return None


def _of_files(history: History, roles: Indices, likeness: Scores) -> Scores:
    """Return a row for how like the query each file's commits are, and one for how often it is mended."""
    commits, files = history.commits, history.files
    is_code = roles[files] == Role.CODE
    # A commit is shared out among the source files that it changed.
    shares = is_code / np.bincount(commits, is_code).clip(min=1)[commits]
    # One that changes a test too has changed what the code does, and not only how it looks.
    has_tests = np.bincount(commits, roles[files] == Role.TEST)[commits] > 0
    changes, alike, mended = (
        np.bincount(files, shares * weights, len(roles))
        for weights in (1, likeness[commits] ** 3, has_tests * np.exp(-commits / _FADING_COMMITS))
    )
    return np.array([np.sqrt(alike / (changes + _UNRELATED_CHANGES)), np.log1p(mended)], np.float32)
