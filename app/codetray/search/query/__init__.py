"""What a query asks for. It is read as a person would read it, and nothing in it is syntax."""

import math
import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from codetray.analysis.arrays import Scores
from codetray.analysis.paths import SHORTEST_PREFIX, stems
from codetray.analysis.roles import Role
from codetray.parsing.terms import keywords
from codetray.parsing.words import as_words, fold, is_cjk, parts, tokens
from codetray.search.excerpts import column_before
from codetray.search.query.intent import QueryKind, kind_of, roles_asked_for
from codetray.search.query.names import names_in
from codetray.search.query.report import BugReport
from codetray.search.query.vocabulary import CHATTER, FILLER, HINTS, NAMED_BY
from codetray.system.lazy import lazy_property

_MAX_WORDS = 256
_LONGEST_WORD = 40
_ONE_NAME = re.compile(r"[\w$]+(?:(?:\.|::|#|->|\\)[\w$]+)*[?!]?(?:\(\))?")
_NAME = re.compile(r"[\w$]+")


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
        self.kind = QueryKind.TOPIC if self.name else kind_of(self.text, report)
        self.roles = set() if self.name else roles_asked_for(self.text, self.kind)
        title = [one for one in self._tokens if one.lower() not in FILLER] or self._tokens
        times_said = Counter[str]()
        if self.kind is QueryKind.REPORT:
            called = (name for frame in report.frames for name in (frame.owner, frame.function))
            times_said.update(_words(_telling(" ".join([report.said, *report.errors, *called]))))
            if times_said:  # Otherwise it was all form, and its plain words are the best there is.
                title = _telling(report.title)
        self._title_tokens = title[:_MAX_WORDS]
        self.title_words = frozenset(_words(self._title_tokens))
        # The words are stems. One that is said n times counts 1 + ln(n) times.
        kept = [*sorted(self.title_words), *(word for word, _ in times_said.most_common(_MAX_WORDS))]
        self.words = {word: 1 + math.log(times_said[word] or 1) for word in kept}

    @property
    def weights(self) -> Scores:
        return np.array(list(self.words.values()), np.float32)

    def weights_of(self, some: Collection[str]) -> Scores:
        """Return weights for `words` that count only some of them."""
        return np.array([word in some for word in self.words], np.float32)

    def as_typed(self, some: Collection[str]) -> list[str]:
        """Return the tokens of the title that these words stand for, unless they are too long to repeat."""
        short = (one for one in self._title_tokens if len(one) <= _LONGEST_WORD)
        return list(dict.fromkeys(one for one in short if any(word in some for word in keywords(one)[-1:])))

    @lazy_property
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

    def hints_at(self, role: Role) -> bool:
        hints = () if self.kind is QueryKind.REPORT else stems(HINTS.get(role, ""))
        return not self.title_words.isdisjoint(hints)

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
