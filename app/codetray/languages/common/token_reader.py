"""The base for reading a language that has no usable grammar, but whose definitions show in its tokens."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from codetray.graph.facts import MODULE, NONE, UNKNOWN, Facts, Import, Reference, Symbol
from codetray.languages.common.spans import Spans

_OPENERS = {")": "(", "]": "[", "}": "{"}
_MAX_NESTING = 64  # No real code nests its definitions deeper.
_MAX_NAME_CHARACTERS = 200


class Lexeme(NamedTuple):
    """A piece of text. Its `kind` is the name of the group that matched it."""

    kind: str
    text: str
    start: int
    end: int
    line: int
    end_line: int


_NO_TOKEN = Lexeme("", "", 0, 0, 0, 0)


def tokenize(matches: Iterator[re.Match[bytes]], source: bytes) -> Iterator[Lexeme]:
    """Yield a token for each match that has a named group. The matches must come in order."""
    line, position = 1, 0
    for found in matches:
        if kind := found.lastgroup:
            start, end = found.span(kind)
            line, position = line + source.count(b"\n", position, start), start
            text = found[kind].decode(errors="replace")
            yield Lexeme(kind, text, start, end, line, line + text.rstrip().count("\n"))


class TokenReader(ABC):
    """Turns what a subclass says about a file's tokens into facts, in which names are linked by name.

    A token of the kind `comment` is defined as one and is not among `tokens`, and one of the kind `module`
    is an import. Tokens are given by their indexes. No method recurses, so any nesting can be read.
    """

    def __init__(self, source: bytes, tokens: Iterator[Lexeme]) -> None:
        self.facts = Facts([Symbol("module", "", NONE, 0, 0, 0, len(source), "public")])
        every = list(tokens)
        self._comments = [token for token in every if token.kind == "comment"]
        self.tokens = [token for token in every if token.kind != "comment"]
        self._closers = self._match_brackets()
        self.not_uses: set[int] = set()  # The names of definitions, and the keywords that a subclass adds.

    @abstractmethod
    def read_definitions(self) -> None:
        """Call `define` for each definition, in order."""

    @abstractmethod
    def use_at(self, index: int) -> str:
        """Return the kind of use that a name is, or nothing if it is none."""

    def used_name(self, index: int) -> str:
        """Return the name under which a use is stored."""
        return self.tokens[index].text

    def marks_at(self, index: int) -> str:
        """Return the marks of a use."""
        return ""

    def read(self) -> Facts:
        """Read the whole file and return its facts."""
        self.read_definitions()
        self._read_uses()
        spans = Spans(self.facts.symbols)
        for one in self._comments:
            span = one.line, one.end_line, one.start, one.end
            self.facts.symbols.append(Symbol("comment", str(one.start), spans.around(one.start), *span))
        return self.facts

    def at(self, index: int) -> Lexeme:
        """Return a token, or an empty one for a place beyond either end."""
        return self.tokens[index] if 0 <= index < len(self.tokens) else _NO_TOKEN

    def end_of(self, index: int) -> int:
        """Return the bracket that closes the one at `index`. Any other token is its own end."""
        return self._closers.get(index, index)

    def level(self, first: int, stop: int) -> Iterator[int]:
        """Yield the tokens from `first` up to `stop`, but of a pair of brackets only the opening one."""
        while first < stop:
            yield first
            first = self.end_of(first) + 1

    def define(
        self, kind: str, name: int, span: tuple[int, int], parent: int, *, hidden: bool = False
    ) -> int:
        """Add a symbol that runs from one token to another, and return its index.

        A hidden one only adds to what is defined elsewhere, so its name is still a use.
        """
        symbols, named = self.facts.symbols, self.at(name)
        if not 0 < len(named.text) <= _MAX_NAME_CHARACTERS or self._nesting(parent) >= _MAX_NESTING:
            return parent
        first, last = self.tokens[span[0]], self.tokens[max(span[1], name)]
        symbol = Symbol(kind, named.text, parent, first.line, last.end_line, first.start, last.end)
        symbol.hidden, symbol.name_line = hidden, named.line if named.line != first.line else 0
        symbols.append(symbol)
        if not hidden:
            self.not_uses.add(name)
        return len(symbols) - 1

    def _read_uses(self) -> None:
        facts, spans = self.facts, Spans(self.facts.symbols)
        for index, (kind, text, start, end, line, _) in enumerate(self.tokens):
            place = line, line, line, start, end
            if kind == "module":
                reference = Reference("imports_module", MODULE, "", *place, imported=len(facts.imports))
                facts.imports.append(Import(MODULE, "", text))
                facts.references.append(reference)
            elif kind.endswith("name") and index not in self.not_uses and (use := self.use_at(index)):
                chain, marks = f"{UNKNOWN}.{self.used_name(index)}", self.marks_at(index)
                facts.references.append(Reference(use, spans.around(start), chain, *place, marks=marks))

    def _nesting(self, scope: int) -> int:
        levels = 0
        while scope != MODULE:
            scope, levels = self.facts.symbols[scope].parent, levels + 1
        return levels

    def _match_brackets(self) -> dict[int, int]:
        """Return where each bracket is closed. Pairs never overlap, and an open brace runs to the end."""
        closers: dict[int, int] = {}
        opened: list[int] = []
        waiting = dict.fromkeys(_OPENERS.values(), 0)
        for index, (kind, text, *_) in enumerate(self.tokens):
            if kind == "mark" and text in waiting:
                opened.append(index)
                waiting[text] += 1
            elif kind == "mark" and text in _OPENERS and waiting[_OPENERS[text]]:
                while self.tokens[opened[-1]].text != _OPENERS[text]:
                    waiting[self.tokens[opened.pop()].text] -= 1
                closers[opened.pop()] = index
                waiting[_OPENERS[text]] -= 1
        return closers | {one: len(self.tokens) - 1 for one in opened if self.tokens[one].text == "{"}
