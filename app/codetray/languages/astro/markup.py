"""The scanner for Astro's frontmatter and templates."""

import re

from codetray.languages.common.blanking import blanked
from codetray.languages.typescript.components.scanner import MarkupScanner
from codetray.languages.typescript.components.template import Extent, Purpose, StartTag

_FRONTMATTER = re.compile(rb"(?:\s|<!--.*?-->)*+---(.*?)(?:^[ \t]*---|\Z)", re.DOTALL | re.MULTILINE)
_NO_CODE = re.compile(rb"(?:\s|/\*.*?\*/|//[^\n]*)*+", re.DOTALL)
_MAX_NESTING = 32


def prepare(source: bytes) -> bytes:
    return AstroScanner(source).only_scripts()


class AstroScanner(MarkupScanner):
    """Reads an Astro component.

    Markup within an expression is HTML, which no JSX grammar reads. So it is rewritten as `(0[a][b])`,
    which keeps the expressions in it where they are, and within the functions around them.
    """

    def __init__(self, source: bytes) -> None:
        self._nested: list[list[Extent]] = []  # The expressions in each open run of such markup.
        super().__init__(source)

    def template_start(self) -> int:
        if not (frontmatter := _FRONTMATTER.match(self.source)):
            return 0
        self.scripts.append(frontmatter.span(1))
        return frontmatter.end()

    def add(self, purpose: Purpose, start: int, end: int) -> None:
        if purpose is Purpose.EXPRESSION and _NO_CODE.fullmatch(self.source, start, end):
            return
        if purpose is Purpose.EXPRESSION and self._nested:
            self._nested[-1].append((start, end))
        else:
            super().add(purpose, start, end)

    def holds_code(self, quote: bytes, brace: int) -> bool:
        return not quote or (quote == b"`" and self.source[brace - 1] == ord("$"))

    def is_raw(self, tag: StartTag) -> bool:
        return super().is_raw(tag) or tag.attribute("is:raw") is not None

    def raw_text(self, tag: StartTag, start: int, end: int) -> None:
        if tag.name == "script":
            self.script(tag, start, end)

    def markup_in_code(self, start: int) -> int:
        if len(self._nested) >= _MAX_NESTING:
            return start + 1
        self._nested.append([])
        end, position = self.scan(start, is_nested=True), start
        for first, last in self._nested.pop():
            self.code[position:first] = blanked(self.source[position : first - 1]) + b"["
            if (position := min(last + 1, end)) > last:
                self.code[last] = ord("]")
        self.code[position:end] = blanked(self.source[position:end])
        self.code[start] = ord("0")
        if position < end and self.source[end - 1] == ord(">"):
            self.code[start : start + 2], self.code[end - 1] = b"(0", ord(")")
        return end
