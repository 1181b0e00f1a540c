"""The host's side of a structural search: it chooses the files worth parsing, and hands them to workers."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Future
from functools import partial
from typing import NamedTuple, TypeVar

from codetray.analysis.batches import Batch, attempt, pause_if_due
from codetray.analysis.segments.grams import AllOf, AnyOf, Requirement
from codetray.contract.budget import checkpoint
from codetray.contract.errors import Code, CodetrayError, invalid
from codetray.languages.registry import languages_named
from codetray.search.matchers import FilesLeft, FileWithText, MatchLines, ScannedFile
from codetray.search.notices import SearchNotices
from codetray.search.patterns.compiling import CompiledPattern, compile_pattern
from codetray.search.patterns.matching import find_matches
from codetray.search.patterns.syntaxes import SYNTAXES
from codetray.system.child import ChildDiedError, ChildError, ChildStartError
from codetray.system.workers import Workers

T = TypeVar("T")

PATTERN_WORKERS = 2
_BYTES_PER_TASK = 200_000
# A syntax tree takes some fifty times the memory of its text.
_LARGEST_TEXT = 4 * 1024 * 1024
_WAIT_SECONDS = 0.05
_PLAIN_CALL = re.compile(r"\s*(\w+\()")
_DEFINITIONS = "A definition may be missed if it has modifiers or a return type that the pattern lacks."


class _Task(NamedTuple):
    files: list[ScannedFile]
    future: Future[list[list[MatchLines]]]


class PatternMatcher:
    """An ast-grep pattern in one language, or in the few that share a name, as TypeScript and TSX do."""

    finder = None

    def __init__(self, workers: Workers, query: str, language: str, notices: SearchNotices) -> None:
        self._notices = notices
        self._workers = workers
        self._query = query
        self._language = language
        if not (languages := sorted(languages_named(language) & SYNTAXES.keys())):
            error = invalid("language", f"Mode pattern has no grammar for {language}. Use mode regex.")
            error.details["choices"] = list(SYNTAXES)
            raise error
        self._compiling = workers.submit(0, compile_pattern, query, languages)
        self._patterns: dict[str, CompiledPattern] = {}

    def requirement(self) -> Requirement:
        return AnyOf(tuple(AllOf(tuple(pattern.words)) for pattern in self._compiled().values()))

    def scan(self, texts: Iterable[FileWithText], left: FilesLeft) -> Iterator[Batch[ScannedFile]]:
        self._patterns = yield from attempt(self._compiled, partial(left, 0))
        running: deque[_Task] = deque()
        waiting: list[ScannedFile] = []
        size = 0
        for number, (file, text) in enumerate(texts):
            unfinished = running[0].files if running else waiting
            yield from pause_if_due(partial(left, unfinished[0].number if unfinished else number))
            if self._may_match(text, file.language):
                waiting.append(ScannedFile(number, file, text, []))
                size += len(text)
                self._note_qualified_calls(text)
            if size >= _BYTES_PER_TASK:
                running.append(self._submit(waiting))
                waiting, size = [], 0
            if len(running) > PATTERN_WORKERS:
                yield from self._finish(running.popleft(), left)
        if waiting:
            running.append(self._submit(waiting))
        while running:
            yield from self._finish(running.popleft(), left)

    def column(self, line: str, following: str) -> int:
        words = (word for pattern in self._patterns.values() for word in pattern.words)
        return next((at for at in map(line.find, words) if at >= 0), 0)

    def _compiled(self) -> dict[str, CompiledPattern]:
        try:
            patterns = _result(self._compiling)
        except ChildError as error:
            raise CodetrayError(Code.WORKER_ERROR, f"The pattern could not be parsed. {error}.") from error
        if not patterns:
            raise invalid(
                "query",
                f"Invalid pattern: it does not parse as one {self._language} expression, statement or "
                "definition. Write it as code, with $A for any one node and $$$ for any number.",
            )
        for language, pattern in patterns.items():
            self._notices.caveat(SYNTAXES[language].caveat)
            self._notices.caveat(_DEFINITIONS * pattern.is_definition)
        return patterns

    def _may_match(self, text: bytes, language: str) -> bool:
        """Return whether a text has every word of the pattern. Parsing it would take far longer than this."""
        if (pattern := self._patterns.get(language)) is None:
            return False
        if SYNTAXES[language].ignores_case:
            text = text.decode().lower().encode()
        return all(word.encode() in text for word in pattern.words)

    def _note_qualified_calls(self, text: bytes) -> None:
        """Say that `foo($A)` passes over `x.foo(1)`, if a text has such a call. People expect it to match."""
        if call := _PLAIN_CALL.match(self._query):
            for link in (".", "->", "::"):
                if f"{link}{call[1]}".encode() in text:
                    self._notices.caveat(
                        f"To match x{link}{call[1]}…) too, search for $X{link}{call[1]}$$$)."
                    )

    def _submit(self, files: list[ScannedFile]) -> _Task:
        # A text that is too large keeps its place as an empty one, and `_finish` tells of it.
        texts = [
            (text if len(text) <= _LARGEST_TEXT else b"", file.language, self._patterns[file.language].rule)
            for _, file, text, *_ in files
        ]
        return _Task(files, self._workers.submit(1, find_matches, texts))

    def _finish(self, task: _Task, left: FilesLeft) -> Iterator[Batch[ScannedFile]]:
        """Yield a task's files. If it failed, each is tried alone, so that one bad file costs no other."""
        try:
            found = yield from attempt(partial(_result, task.future), partial(left, task.files[0].number))
        except ChildStartError as error:
            raise CodetrayError(Code.WORKER_ERROR, f"No file can be parsed. {error}.") from error
        except ChildError as error:
            if len(task.files) == 1:
                yield Batch([task.files[0]._replace(failure=_reason(error))])
            else:
                for one in task.files:
                    yield from self._finish(self._submit([one]), left)
            return
        for one, matches in zip(task.files, found, strict=True):
            if len(one.text) > _LARGEST_TEXT:
                yield Batch([one._replace(failure="too large to parse")])
            elif matches:
                yield Batch([one._replace(matches=matches)])


def _result(future: Future[T]) -> T:
    """Wait for a worker. If time runs out first, it works on, and a later call finds its result."""
    while True:
        try:
            return future.result(_WAIT_SECONDS)
        except TimeoutError:
            checkpoint()
        except CancelledError:
            raise CodetrayError(Code.HOST_UNAVAILABLE, "Codetray is closing.") from None


def _reason(error: ChildError) -> str:
    if isinstance(error, ChildDiedError) and not error.killed_from_outside:
        return "the parser took too long" if error.hung else "the parser crashed"
    return str(error).partition("\n")[0]
