"""Reads from the text what the syntax tree of C or C++ lacks: directives, and every name that it skipped."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping

import numpy as np

from codetray.graph.facts import MAX_CHAIN_CHARACTERS, MODULE, NONE, UNKNOWN, Import, Reference, Symbol
from codetray.languages.c import marks
from codetray.languages.c.expressions import ExpressionWalker
from codetray.languages.c.tokens import TAGS, blank, directives, without_prose
from codetray.languages.common.spans import Spans

_NAME = re.compile(rb"(?<![\w\x80-\xff])[A-Za-z_\x80-\xff][\w\x80-\xff]*+(?!\")")
_IS_IN_NAME = bytes(byte > 0x7F or chr(byte).isalnum() or chr(byte) == "_" for byte in range(256))
_INCLUDE = re.compile(rb"#\s*\w+\s*([\"<])([^\">\n]+)")
_DEFINE = re.compile(rb"#\s*define[\s\\]+([A-Za-z_]\w*)(\([^)]*\))?")
_IF_UNDEFINED = re.compile(rb"ifndef\s+(\w+)|!\s*defined\s*\(?\s*(\w+)")
_GUARD = re.compile(
    rb"\s*+(?:#\s*pragma.*+\s*+)?#\s*(?:ifndef|if\s*!\s*defined)[\s(]+(\w++)[\s)]+#\s*define\s+(\1)"
)
_BEFORE = re.compile(rb"(\.|->|::|##|\bstruct|\bunion|\benum)[\s\\]*$")
_AFTER = re.compile(rb"[\s\\]*(\(|##|=(?!=))")
_INCLUDES = frozenset({b"include", b"include_next", b"import"})
_HAS_NAMES = frozenset({b"if", b"ifdef", b"ifndef", b"elif", b"elifdef", b"elifndef", b"undef", b"pragma"})
_LOOK_BEHIND = 48
_MIN_PASTED_CHARACTERS = 3


def read_unparsed(walker: ExpressionWalker, local_names: Mapping[int, Mapping[str, str]]) -> None:
    """Add a file's includes and macros, and a reference for each name that the walker has not seen."""
    _TextReader(walker, local_names).read()


def _names_but(code: bytes, seen: set[int]) -> Iterator[re.Match[bytes]]:
    """Return the names that start at no offset in `seen`. Most do, so they are never matched at all."""
    in_name = np.frombuffer(b"\0" + code.translate(_IS_IN_NAME) + b"\0", bool)
    starts_word = in_name[1:] & ~in_name[:-1]
    starts_word[np.fromiter(seen, np.intp)] = False
    return filter(None, (_NAME.match(code, start) for start in np.flatnonzero(starts_word).tolist()))


class _TextReader:
    """Finds names by the characters around them, which is all that a macro's body allows."""

    def __init__(self, walker: ExpressionWalker, local_names: Mapping[int, Mapping[str, str]]) -> None:
        self._walker = walker
        self._symbols = walker.symbols
        self._locals = dict(local_names)
        self._code = without_prose(walker.source)
        line_feeds = np.flatnonzero(np.frombuffer(walker.source, np.uint8) == ord("\n"))
        self._line_starts = [0, *(line_feeds + 1).tolist()]
        guard = _GUARD.match(self._code)
        self._guard = guard.span(2) if guard else None  # An include guard is no definition.
        self._previous = (NONE, UNKNOWN)  # The end and the chain of the name before.

    def read(self) -> None:
        code = self._read_directives()
        spans = Spans(self._symbols)
        for name in _names_but(code, self._walker.seen):
            if name[0] not in self._walker.keywords:
                self._name(name, spans.around(name.start()))

    def _read_directives(self) -> bytes:
        """Record the includes and the macros, and return the code without what has no further names."""
        code, spans = bytearray(self._code), Spans(self._symbols)
        undefined: list[set[bytes]] = []  # What each open `#if` has found to be undefined.
        for keyword, start, end in directives(self._code):
            names_start = self._code.index(keyword, start) + len(keyword)
            if keyword == b"define":
                names_start = self._macro(
                    start, end, spans.around(start), undefined[-1] if undefined else set()
                )
            elif keyword in _INCLUDES and (found := _INCLUDE.match(self._walker.source, start, end)):
                self._include(found, end)
                names_start = end
            elif keyword not in _HAS_NAMES and keyword not in _INCLUDES:
                names_start = end
            if keyword.startswith((b"el", b"endif")):
                del undefined[-1:]
            if keyword.startswith((b"if", b"el")):
                undefined.append({one[1] or one[2] for one in _IF_UNDEFINED.finditer(self._code, start, end)})
            blank(code, start, names_start)
        return bytes(code)

    def _include(self, found: re.Match[bytes], end: int) -> None:
        facts, line = self._walker.facts, self._line(found.start())
        path, mark = found[2].decode(errors="replace"), marks.QUOTED if found[1] == b'"' else marks.ANGLED
        place = line, line, line, found.start(), end
        facts.references.append(Reference("imports_module", MODULE, "", *place, imported=len(facts.imports)))
        facts.imports.append(Import(MODULE, "", path.replace("\\", "/"), marks=mark))

    def _macro(self, start: int, end: int, parent: int, undefined: set[bytes]) -> int:
        """Define a macro, and return where its body starts."""
        found = _DEFINE.match(self._code, start, end)
        if found is None:
            return end
        if found.end(1) == end and found.span(1) == self._guard:
            return found.start(1)
        while self._symbols[parent].kind in ("field", "variable", "enum_constant", "prototype"):
            parent = self._symbols[parent].parent
        lines = self._line(start), self._line(end - 1)
        symbol = Symbol("macro" if found[2] else "constant", found[1].decode(), parent, *lines, start, end)
        symbol.marks = f"{marks.MACRO} {marks.FALLBACK}" if found[1] in undefined else marks.MACRO
        bound = self._locals.get(parent, {})
        if found[2]:
            bound = {**bound, **{name.decode(errors="replace"): UNKNOWN for name in _NAME.findall(found[2])}}
        self._locals[len(self._symbols)] = bound
        self._symbols.append(symbol)
        return found.end()

    def _name(self, found: re.Match[bytes], scope: int) -> None:
        start, end = found.span()
        name, bound = found[0].decode(errors="replace"), self._locals.get(scope, {})
        before = _BEFORE.search(self._code, max(start - _LOOK_BEHIND, 0), start)
        after = _AFTER.match(self._code, end)
        left, right = before[1] if before else b"", after[1] if after else b""
        owner = UNKNOWN
        if before and before.start() == self._previous[0] and len(self._previous[1]) < MAX_CHAIN_CHARACTERS:
            owner = self._previous[1]
        kind = "calls" if right == b"(" else "writes" if right == b"=" else "reads"
        is_macro = marks.MACRO in self._symbols[scope].marks
        chain, mark = name, marks.LOOSE
        self._previous = end, UNKNOWN
        if b"##" in (left, right):
            if name in bound or left == right or len(name) < _MIN_PASTED_CHARACTERS:
                return
            chain = marks.PASTE + name if left == b"##" else name + marks.PASTE
        elif left in (b".", b"->") and not self._code.endswith(b"...", 0, start):
            if is_macro and name in bound:
                return
            chain, mark = f"{self._walker.through(owner, 'operator->')}.{name}", marks.MEMBER
            kind = "method_call" if kind == "calls" else kind
        elif left == b"::":
            chain = f"{owner}.{name}"
        elif left in TAGS and not (is_macro and name in bound):
            kind, mark = "uses_type", marks.TAG
        elif name in bound:
            self._previous = end, bound[name]
            return
        self._previous = end, chain
        line = self._line(start)
        self._walker.references.append(
            Reference(kind, scope, chain, line, line, line, start, end, marks=mark)
        )

    def _line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)
