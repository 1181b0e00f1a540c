"""The scanner for Svelte's templates."""

import re

from codetray.languages.typescript.components.scanner import MarkupScanner
from codetray.languages.typescript.components.template import MarkupAttribute, Purpose, StartTag

_BLOCK = re.compile(rb"\{\s*+(?:(?P<sign>[#:@])(?P<word>else\s+if|\w+)|(?P<closing>/)\w+\s*(?=}))")
_SNIPPET = re.compile(rb"\s*([\w$]+)[^(]*\((.*)\)", re.DOTALL)
_EACH = re.compile(rb"(.*)\sas\s(.*?)(?:(?<=[\w$\]}\s])\((.*)\)\s*)?\Z", re.DOTALL)
_AWAIT = re.compile(rb"(.*)\s(?:then|catch)\b(.*)", re.DOTALL)
_ATTACH = re.compile(rb"\s*@attach\b")
_ACTION = re.compile(rb"\?/(\w+)")
_CALLED = frozenset({"use", "transition", "in", "out", "animate"})
_SHORTHANDS = frozenset({"bind", "class", "style"})


def prepare(source: bytes) -> bytes:
    return SvelteScanner(source).only_scripts()


class SvelteScanner(MarkupScanner):
    """Reads a Svelte component, in the syntax of any version."""

    def __init__(self, source: bytes) -> None:
        self._blocks: list[int] = []  # The scope around each open block.
        super().__init__(source)

    def interpolation(self, start: int) -> int:
        if not (block := _BLOCK.match(self.source, start)):
            return super().interpolation(start)
        end = self.closing_brace(block.end())
        if block["closing"]:
            self.close_scopes(self._blocks.pop() if self._blocks else self.scope, end + 1)
        elif block["word"] == b"const":
            self.add(Purpose.HANDLER, block.start("word"), end)
        elif block["sign"] == b"@":
            self.add(Purpose.EXPRESSION, block.end(), end)
        else:
            if block["sign"] == b"#":
                self._blocks.append(self.scope)
            elif self._blocks:
                self.close_scopes(self._blocks[-1], start)
            self._branch(block["word"], start, block.end(), end)
        return end + 1

    def element(self, tag: StartTag) -> None:
        if given := [one for one in tag.attributes if one.name.startswith("let:")]:
            self.open_scope(tag.end)
            for one in given:
                self.add(
                    Purpose.PARAMETERS, *(one.holes[0] if one.holes else (one.start + len("let:"), one.end))
                )
        super().element(tag)

    def attribute(self, tag: StartTag, attribute: MarkupAttribute) -> None:
        address = attribute.value if attribute.name in ("action", "formaction") else None
        if address and (action := _ACTION.search(self.source, *address)):
            self.add(Purpose.ACTION, *action.span(1))
        prefix, colon, name = attribute.name.partition(":")
        if not colon:
            super().attribute(tag, attribute)
            return
        start = attribute.start + len(prefix) + 1
        extent = start, start + len(name.partition("|")[0])
        if prefix in _CALLED:
            self.add(Purpose.DIRECTIVE, *extent)
        elif prefix in _SHORTHANDS and not attribute.value:
            self.add(Purpose.NAME, *extent)
        if prefix == "bind" and self.is_component(tag.name):
            self.add(Purpose.PROP, *extent)
        for hole in attribute.holes if prefix != "let" else ():
            self.hole(*hole)

    def hole(self, start: int, end: int) -> None:
        attachment = _ATTACH.match(self.source, start, end)
        super().hole(attachment.end() if attachment else start, end)

    def _branch(self, word: bytes, brace: int, start: int, end: int) -> None:
        """Read the head of a block or of its next branch, and open the scope of what follows."""
        if word == b"snippet" and (snippet := _SNIPPET.match(self.source, start, end)):
            is_passed = bool(self.elements) and self.is_component(self.elements[-1][0])
            self.open_scope(brace, snippet[1].decode(), is_passed=is_passed)
            self.add(Purpose.PARAMETERS, *snippet.span(2))
            return
        pattern = {b"each": _EACH, b"await": _AWAIT}.get(word)
        if pattern and (head := pattern.match(self.source, start, end)):
            self.add(Purpose.EXPRESSION, *head.span(1))
            self.open_scope(end)
            self.add(Purpose.PARAMETERS, *head.span(2))
            if word == b"each":
                self.add(Purpose.EXPRESSION, *head.span(3))
        elif word in (b"then", b"catch"):
            self.open_scope(end)
            self.add(Purpose.PARAMETERS, start, end)
        else:
            self.add(Purpose.EXPRESSION, start, end)
            self.open_scope(end)
