"""Finding out whether a file broke its worker, or the workers are broken whatever they are given."""

import logging
from collections.abc import Callable, Mapping, Sequence

from codetray.contract.errors import Code, PassingError
from codetray.indexing.context import IndexContext, Priority
from codetray.indexing.extract import SourceText, extract, extract_by_lines
from codetray.repos.names import printable
from codetray.repos.reading import Fault, Skip
from codetray.storage.contents import Content
from codetray.system.child import ChildDiedError, ChildError

log = logging.getLogger(__name__)

_RETRIES_AFTER_KILL = 3

_Parse = Callable[[Sequence[SourceText]], list[Content]]


def parse_one_by_one(
    context: IndexContext, sources: Mapping[bytes, tuple[str, SourceText]]
) -> dict[bytes, Content | Skip]:
    """Parse each path's text alone, after their batch has failed.

    A file is blamed only if the workers parse a harmless text both before and after they fail on it.
    """
    _require_workers(context, *{source.language for _, source in sources.values()})
    return {key: _parse_alone(context, path, source) for key, (path, source) in sources.items()}


def _parse_alone(context: IndexContext, path: str, source: SourceText) -> Content | Skip:
    """Return as much of a file as can be had: its parsed content, or else its lines."""
    parsed = _attempt(context, extract, source)
    if isinstance(parsed, Content | Fault):
        return parsed
    log.warning(
        "%s",
        parsed.reason,
        extra={"job_id": context.job_id, "repo": str(context.root), "path": printable(path)},
    )
    lines = _attempt(context, extract_by_lines, source)
    return lines._replace(cut_by_lines=parsed.reason) if isinstance(lines, Content) else lines


def _attempt(context: IndexContext, parse: _Parse, source: SourceText) -> Content | Skip:
    try:
        return _with_retries(context, parse, [source])[0]
    except ChildError as error:
        log.info("A worker failed: %s", error, extra={"repo": str(context.root)})
        _require_workers(context, source.language)
        if error.is_passing:
            return Fault(str(error))
        hung = isinstance(error, ChildDiedError) and error.hung
        return Skip("the parser took too long" if hung else "the parser crashed")


def _require_workers(context: IndexContext, *languages: str) -> None:
    try:
        _with_retries(context, extract, [SourceText("a\n", language) for language in languages])
    except ChildError as error:
        raise PassingError(Code.WORKER_ERROR, f"No file can be parsed. {error}.") from error


def _with_retries(context: IndexContext, parse: _Parse, sources: Sequence[SourceText]) -> list[Content]:
    """Parse the texts, and try again if their worker is killed from outside."""
    for _ in range(_RETRIES_AFTER_KILL):
        try:
            return context.result(context.submit(Priority.PARSE, parse, sources))
        except ChildDiedError as error:
            if not error.killed_from_outside:
                raise
    return context.result(context.submit(Priority.PARSE, parse, sources))
