"""A file as a tree of definitions, each with the code that is its own."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from codetray.analysis.snapshot import Snapshot
from codetray.features.review_changes.tokens import NEWLINE, depths, tokens_of
from codetray.graph.facts import IMPORT_KINDS, MINOR_KINDS, MODULE, Symbol
from codetray.graph.units import Definition, Unit
from codetray.languages.registry import is_code, language_of, spec_of
from codetray.system.lazy import lazy_property

_WORD = re.compile(r"[\w$]+")
_NOT_A_LINE_END = re.compile(rb"[^\n]")
_HEADER_LINES = 60
_INDENTED_LANGUAGES = ("python",)


@dataclass(eq=False)
class Part:
    """A definition, or else a whole file. What is defined inside a function is only code of that function."""

    file: "FileOutline"
    definition: Definition | None
    parent: "Part | None"
    lines: range
    children: "list[Part]" = field(default_factory=list)

    @lazy_property
    def name(self) -> str:
        """The dotted name, or the file's own."""
        return self.definition.qualified_name if self.definition else self.file.path.rpartition("/")[2]

    @property
    def short_name(self) -> str:
        return self.definition.name if self.definition else self.name

    @property
    def inner_name(self) -> str:
        """The name below its parent. A Go method, which stands beside its type, keeps that type's name."""
        return (
            self.name.removeprefix(f"{self.parent.name}.")
            if self.parent and self.parent.definition
            else self.name
        )

    @property
    def shape(self) -> str:
        return self.definition.symbol.shape if self.definition else "file"

    @lazy_property
    def own_lines(self) -> list[int]:
        """The lines that belong to no definition inside it. A file's imports are left out too."""
        taken = {line for child in self.children for line in child.lines}
        taken = taken - {self.definition.line} if self.definition else taken | self.file.import_lines
        return [line for line in self.lines if line not in taken]

    @lazy_property
    def text(self) -> str:
        if self._is_inline:
            return self._whole_text
        text = self.file.text_of(self.own_lines)
        for child in (one for one in self.children if one._is_inline):
            text = text.replace(child.text.partition("\n")[0], "", 1)
        return text

    @property
    def _is_inline(self) -> bool:
        """Whether it is a callable that starts on its type's line, so that lines do not tell them apart."""
        owner = self.parent and self.parent.definition
        return bool(self.shape == "callable" and owner and owner.line == self.lines.start)

    @property
    def _whole_text(self) -> str:
        if self.definition and self._is_inline:
            return self.file.text_between(self.definition.symbol.start, self.definition.symbol.end)
        return self.file.text_of(self.lines)

    @lazy_property
    def code(self) -> tuple[str, ...]:
        """Its own code, in a form that new comments and new layout leave the same."""
        language, text = self.file.language, self.text
        if not is_code(language):
            return (text,)
        if language in _INDENTED_LANGUAGES:
            return tuple(_with_indents(textwrap.dedent(text), language))
        tokens = [one for one in tokens_of(text, language) if one != NEWLINE]
        return tuple(_without_trailing_commas(tokens))

    @lazy_property
    def words(self) -> list[str]:
        """The words of all its code but its own name, by which it is recognised under another."""
        return [one for one in _WORD.findall(self._whole_text) if one != self.short_name]

    @lazy_property
    def header(self) -> list[str]:
        """The tokens of a callable or a type from its name's line up to its body."""
        if self.definition is None or self.shape not in ("callable", "type"):
            return []
        lines = range(self.definition.line, min(self.lines.stop, self.definition.line + _HEADER_LINES))
        ends = {":"} if self.file.language in _INDENTED_LANGUAGES else {"{", "=>", ";", NEWLINE}
        header: list[str] = []
        text = self.text if self._is_inline else self.file.text_of(lines)
        for depth, token in depths(tokens_of(text, self.file.language)):
            if depth < 0 or (not depth and (token in ends or (token == "=" and ")" in header))):
                break
            header += [token] * (token != NEWLINE)
        return list(_without_trailing_commas(header))

    def walk(self) -> "Iterator[Part]":
        yield self
        for child in self.children:
            yield from child.walk()


class FileOutline:
    """One version of a file. `root` is the part that stands for all of it."""

    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self.path = path
        indexed = snapshot.stored.by_path.get(path)
        self.language = indexed.language if indexed else "text"
        self.unit = unit = snapshot.graph.unit(path) if is_code(self.language) else None
        spec = spec_of(indexed.language if indexed else language_of(path, ""))
        self.should_be_parsed = spec.is_code and spec.is_parsed
        text = snapshot.stored.text(path) or ""
        self._text = _without_comments(text, unit) if unit else text
        self.lines = self._text.split("\n")
        self._line_starts = list(accumulate((len(one) + 1 for one in self.lines), initial=0))
        self.root = Part(self, None, None, range(1, len(self.lines) + 1))
        self.import_lines: set[int] = set()
        self._parts = {MODULE: self.root}
        if unit:
            self._add_parts(unit)

    def text_of(self, lines: range | list[int]) -> str:
        return "\n".join(self.lines[line - 1] for line in lines if line <= len(self.lines))

    def text_between(self, start: int, end: int) -> str:
        """Return the text between two offsets in its UTF-8 bytes."""
        return self._bytes[start:end].decode(errors="replace")

    @lazy_property
    def _bytes(self) -> bytes:
        return self._text.encode()

    def part_around(self, number: int) -> Part:
        """Return the innermost part that is, or holds, a symbol of the file."""
        around = self.unit.outwards(number) if self.unit else [MODULE]
        return next(self._parts[index] for index in around if index in self._parts)

    def forget_definitions(self) -> None:
        """Make it a file with no parts, because it or its other version could not be parsed."""
        self.unit = None
        self.import_lines.clear()
        self.root.children.clear()
        self._parts = {MODULE: self.root}

    def _add_parts(self, unit: Unit) -> None:
        starts: dict[int, int] = {}
        for one in unit.facts.references:
            if one.kind == "annotates":
                starts[one.source] = min(starts.get(one.source, one.start_line), one.start_line)
            elif one.kind in IMPORT_KINDS:
                self.import_lines.update(range(one.start_line, one.end_line + 1))
        for number, symbol in enumerate(unit.symbols):
            if not number or symbol.hidden or symbol.kind in MINOR_KINDS:
                continue
            if (parent := self.part_around(symbol.parent)).shape != "callable":
                first = min(symbol.start_line, starts.get(number, symbol.start_line))
                lines = range(first, self._last_line(symbol) + 1)
                self._parts[number] = part = Part(self, Definition(unit, number), parent, lines)
                parent.children.append(part)

    def _last_line(self, symbol: Symbol) -> int:
        """Return where a definition ends. In Python, a variable's span is only its name."""
        if symbol.shape != "value" or self.language not in _INDENTED_LANGUAGES:
            return symbol.end_line
        line = symbol.start_line
        for depth, token in depths(tokens_of(self._text, self.language, self._line_starts[line - 1])):
            if token == NEWLINE and depth <= 0:
                break
            line += token.count("\n")
        return line


def _without_comments(text: str, unit: Unit) -> str:
    data = bytearray(text.encode())
    for one in unit.symbols:
        if one.kind == "comment":
            data[one.start : one.end] = _NOT_A_LINE_END.sub(b" ", data[one.start : one.end])
    return data.decode(errors="replace")


def _without_trailing_commas(tokens: list[str]) -> Iterator[str]:
    following = [*tokens[1:], ""]
    return (one for one, after in zip(tokens, following, strict=False) if one != "," or after not in ")]}")


def _with_indents(text: str, language: str) -> Iterator[str]:
    """Yield the tokens of code in which a statement's indentation is part of its meaning."""
    lines, line, tokens, is_start = text.split("\n"), 0, [], True
    for depth, token in depths(tokens_of(text, language)):
        if token != NEWLINE:
            tokens += [" " * (len(lines[line]) - len(lines[line].lstrip())) + NEWLINE] * is_start + [token]
        is_start = token == NEWLINE and not depth
        line += token.count("\n")
    return _without_trailing_commas(tokens)
