"""What a query asks for. It is only ever split into words; nothing in it is syntax."""

import re
from dataclasses import dataclass

from codetray.analysis.paths import SHORTEST_PREFIX
from codetray.parsing.terms import keywords, stem
from codetray.parsing.words import as_words, fold, parts, tokens
from codetray.search.excerpts import column_before
from codetray.system.lazy import lazy_property

_MAX_WORDS = 128
_FILLER = frozenset(
    "a an and are as at be by can do does for from how i in into is it its of on or that the their this to "  # noqa: SIM905
    "we what when where which who why with".split()
)
_ONE_NAME = re.compile(r"[\w$]+(?:(?:\.|::|#|->|\\)[\w$]+)*[?!]?(?:\(\))?")
_ASKS = re.compile(r"(?:how|what|where|which|who|why)\b", re.IGNORECASE)
_GRAMMAR = frozenset({"a", "an", "are", "be", "if", "is", "it", "its", "that", "the", "this"})
_NAME = re.compile(r"[\w$]+")


@dataclass(frozen=True)
class ParsedQuery:
    text: str
    words: tuple[str, ...]  # Stemmed, without filler.
    identifiers: tuple[str, ...]  # What looks like a name from the code.
    name: str | None  # The whole query, when it is nothing but a name; `save` for `Model.save`.
    # A sentence such as "remove the handler" describes one function. Anything else asks about a topic.
    describes: bool
    # The words that were typed with no sign of parts, so that `websocket` may stand for `WebSocket`.
    unsplit: frozenset[str] = frozenset()

    @staticmethod
    def of(text: str) -> "ParsedQuery":
        text = text.strip()
        plain = fold(text)
        every = tokens(plain)
        meant = [token for token in every if token.lower() not in _FILLER] or every
        words = list(dict.fromkeys(word for token in meant for word in keywords(token)))
        describes = not _ASKS.match(text) and any(token.lower() in _GRAMMAR for token in every)
        identifiers = [
            token
            for token in meant
            if len(parts(token)) > 1
            or "_" in token
            or (token[0].isupper() and not (describes and token == every[0]))
        ]
        name = None
        if _ONE_NAME.fullmatch(plain):
            name = _NAME.findall(plain)[-1] + (plain[-1] if plain[-1] in "?!" else "")
        # A digit starts a part too, but whoever types `oauth2` has not said where the words of `OAuth2` end.
        one_case = (token for token in meant if token.isupper() or token[1:].islower())
        unsplit = frozenset(word for token in one_case if token.isalnum() for word in keywords(token))
        names = tuple(dict.fromkeys(identifiers))
        # A traceback says most at its end.
        return ParsedQuery(text, tuple(words[-_MAX_WORDS:]), names[-_MAX_WORDS:], name, describes, unsplit)

    @property
    def for_model(self) -> str:
        """The text to embed, split into words like the cards that it is compared with."""
        return as_words(self.text[:2000])

    def column(self, line: str) -> int:
        """Return where a line has the longest of the query's words that it has at all, or 0."""
        plain = _plain(line)
        wanted = sorted({*tokens(_plain(self.text))[-_MAX_WORDS:], *self.words} - _FILLER, key=_longest_first)
        at = next((at for at in map(plain.find, wanted) if at >= 0), 0)
        return at if len(plain) == len(line) else column_before(line, at, _plain)

    def has_word_like(self, word: str) -> bool:
        """Return whether the query has this word, or one like it as `conf` is like `config`."""
        return word in self.words or word in self._starts or word.startswith(self._long_words)

    @lazy_property
    def _long_words(self) -> tuple[str, ...]:
        return tuple(word for word in self.words if len(word) >= SHORTEST_PREFIX)

    @lazy_property
    def _starts(self) -> set[str]:
        return {word[:length] for word in self.words for length in range(SHORTEST_PREFIX, len(word))}

    def mentions(self, words: str) -> bool:
        return any(stem(word) in self.words for word in words.split())


def _plain(text: str) -> str:
    return fold(text).lower()


def _longest_first(word: str) -> tuple[int, str]:
    return -len(word), word
