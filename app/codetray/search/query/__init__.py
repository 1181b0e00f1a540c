"""What a query asks for. It is read as a person would read it, and nothing in it is syntax."""

import math
import re
from collections import Counter
from collections.abc import Collection
from enum import IntEnum

import numpy as np

from codetray.analysis.arrays import Scores
from codetray.analysis.paths import SHORTEST_PREFIX, stems
from codetray.analysis.roles import Role
from codetray.parsing.terms import keywords, stem
from codetray.parsing.words import as_words, fold, is_cjk, parts, tokens
from codetray.search.excerpts import column_before
from codetray.search.query.names import names_in
from codetray.search.query.report import BugReport
from codetray.search.query.vocabulary import CHATTER, COMPLAINT, FILLER, GRAMMAR, NAMED_BY, QUESTION, REQUESTS
from codetray.system.lazy import lazy_property

_MAX_WORDS = 256
_LONGEST_SENTENCE = 30
_LONGEST_REQUEST = 16
_ONE_NAME = re.compile(r"[\w$]+(?:(?:\.|::|#|->|\\)[\w$]+)*[?!]?(?:\(\))?")
_NAME = re.compile(r"[\w$]+")


class QueryKind(IntEnum):
    """What a query wants. Each kind has its own column of weights."""

    TOPIC = 0  # "password hashing" wants the right files.
    DESCRIPTION = 1  # "Remove the handler from the list" wants one function.
    REPORT = 2  # A bug report, a trace or a complaint wants the code to fix.


class ParsedQuery:
    """A query's kind, and its words and names with how much each counts."""

    def __init__(self, text: str) -> None:
        self.text = text.strip()
        plain = fold(self.text)
        self._tokens = tokens(plain)
        # This is the whole query when it is nothing but a name, and `save` for `Model.save`.
        self.name: str | None = None
        if _ONE_NAME.fullmatch(plain):
            self.name = _NAME.findall(plain)[-1] + (plain[-1] if plain[-1] in "?!" else "")
        self.report = report = BugReport.of(plain)
        self.kind = self._kind()
        title, counts = (
            [one for one in self._tokens if one.lower() not in FILLER] or self._tokens,
            Counter[str](),
        )
        if self.kind is QueryKind.REPORT:
            called = (name for frame in report.frames for name in (frame.owner, frame.function))
            counts.update(_words(_telling(" ".join([report.said, *report.errors, *called]))))
            title = _telling(report.title) if counts else title
        self._title_tokens = title[:_MAX_WORDS]
        self.title_words = frozenset(_words(self._title_tokens))
        # The words are stems. One that is said n times counts 1 + ln(n) times.
        kept = [*sorted(self.title_words), *(word for word, _ in counts.most_common(_MAX_WORDS))]
        self.words = {word: 1 + math.log(counts[word] or 1) for word in kept}

    @property
    def weights(self) -> Scores:
        return np.array(list(self.words.values()), np.float32)

    def weights_of(self, some: Collection[str]) -> Scores:
        """Return weights for `words` that count only some of them."""
        return np.array([word in some for word in self.words], np.float32)

    def as_typed(self, some: Collection[str]) -> list[str]:
        """Return the tokens of the title that end in one of these words."""
        return list(dict.fromkeys(one for one in self._title_tokens if set(keywords(one)[-1:]) & set(some)))

    @property
    def unsplit(self) -> frozenset[str]:
        """The words that were typed with no sign of parts, so that `websocket` may stand for `WebSocket`."""
        # A digit starts a part too, but whoever types `oauth2` has not said where the words of `OAuth2` end.
        one_case = (token for token in self._title_tokens if token.isupper() or token[1:].islower())
        return frozenset(_words([token for token in one_case if token.isalnum()]))

    @lazy_property
    def names(self) -> dict[str, float]:
        """What may be names from the code, each with how strongly the query points at it."""
        return names_in(self.report)

    @property
    def identifiers(self) -> list[str]:
        """The tokens of the title that look like names from the code."""
        opening = self._tokens[:1] if self.kind is not QueryKind.TOPIC else ()
        return [
            token
            for token in self._title_tokens
            if len(parts(token)) > 1 or "_" in token or (token[0].isupper() and token not in opening)
        ]

    @property
    def for_model(self) -> str:
        """The text to embed, split into words like the cards that it is compared with."""
        is_report = self.kind is QueryKind.REPORT and self.report.title
        return as_words((self.report.title if is_report else self.text)[:2000])

    def asks_for(self, role: Role) -> bool:
        """Return whether this is a short query for the tests, the documentation or the like."""
        is_short = self.kind is not QueryKind.REPORT and len(self.text.split()) <= _LONGEST_REQUEST
        return is_short and not self.name and role in REQUESTS and bool(REQUESTS[role][0].search(self.text))

    def hints_at(self, role: Role) -> bool:
        hints = REQUESTS[role][1].split() if role in REQUESTS and self.kind is not QueryKind.REPORT else ()
        return any(stem(word) in self.words for word in hints)

    def column(self, line: str) -> int:
        """Return where a line has the longest of the query's words that it has at all, or 0."""
        plain = _plain(line)
        typed = (token.lower() for token in self._tokens[-_MAX_WORDS:])
        wanted = sorted({*typed, *self.words} - FILLER, key=lambda word: (-len(word), word))
        at = next((at for at in map(plain.find, wanted) if at >= 0), 0)
        return at if len(plain) == len(line) else column_before(line, at, _plain)

    def has_word_like(self, word: str) -> bool:
        """Return whether the query has this word, or one like it as `conf` is like `config`."""
        return word in self.words or word in self._alike or word.startswith(self._long_words)

    @lazy_property
    def _long_words(self) -> tuple[str, ...]:
        # Among the many words of a report, some would be like any name.
        return tuple(word for word in self.title_words if len(word) >= SHORTEST_PREFIX)

    @lazy_property
    def _alike(self) -> set[str]:
        starts = {word[:length] for word in self._long_words for length in range(SHORTEST_PREFIX, len(word))}
        described = (
            names for names, words in NAMED_BY.items() if not self.title_words.isdisjoint(stems(words))
        )
        return starts.union(*map(stems, described))

    def _kind(self) -> QueryKind:
        text, report = self.text, self.report
        if report.frames or report.errors or "\n" in text or len(text.split()) > _LONGEST_SENTENCE:
            return QueryKind.REPORT
        if QUESTION.match(text) or self.name:
            return QueryKind.TOPIC
        if text.endswith("."):
            return QueryKind.DESCRIPTION
        # In "tests for wrong passwords" the request comes first, and is what is meant.
        complaint = COMPLAINT.search(text)
        if complaint and not any(one.search(text, 0, complaint.start()) for one, _ in REQUESTS.values()):
            return QueryKind.REPORT
        is_sentence = any(token.lower() in GRAMMAR for token in self._tokens)
        return QueryKind.DESCRIPTION if is_sentence else QueryKind.TOPIC


def telling_words(text: str) -> list[str]:
    """Return the stems of a text that a person wrote about a bug or its fix, without the chatter."""
    return _words(_telling(fold(text)))


def _telling(text: str) -> list[str]:
    every = (token for token in tokens(text) if token.lower() not in CHATTER and not token.isdigit())
    return [token for token in every if len(token) > 1 or is_cjk(token)]


def _words(some_tokens: list[str]) -> list[str]:
    return [word for token in some_tokens for word in keywords(token)]


def _plain(text: str) -> str:
    return fold(text).lower()
