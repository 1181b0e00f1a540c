"""The scanner for markup, which goes through a file once and forgives every fault."""

import re
from collections import Counter

from codetray.languages.common.blanking import blanked
from codetray.languages.typescript.components.template import (
    ROOT,
    Bit,
    Extent,
    MarkupAttribute,
    Purpose,
    StartTag,
    TemplateScope,
)

_MARKUP = re.compile(rb"<!--|<(/?)([A-Za-z_$][^\s/<>{]*|(?=>))|[{}]")
_ATTRIBUTE = re.compile(rb"[\s/]*(?:(>|\Z)|(\{)|([^\s/>{][^\s=>]*?)(?=[\s=>]|/>|\Z)(\s*=\s*)?)")
_VALUE_ENDS = {b'"': rb'"', b"'": rb"'", b"`": rb"`", b"": rb"\s|/?>"}
_IN_VALUE = {quote: re.compile(rb"\{|\Z|" + end) for quote, end in _VALUE_ENDS.items()}
_IN_CODE = re.compile(
    rb"""[{}`]|\\.|//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
    rb"|[(,=:!&|?]\s*+/(?![/*])(?:[^/\\\n]|\\.){1,200}+/"
    rb"|(?:[(,\[?:&|=]|=>|\breturn|(?<=\{)|\*/)\s*+(?P<markup><)(?=[A-Za-z>!])",
    re.DOTALL,
)
_IN_TEMPLATE_STRING = re.compile(rb"\\.|`|\$\{", re.DOTALL)
_SPREAD = re.compile(rb"\s*\.\.\.")
_NEXT_ELEMENT = re.compile(rb"\s*<[A-Za-z>!]")
_SCRIPT_TYPE = re.compile(r"|module|.*(script|babel|jsx)")
_VOID = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_MAX_SCOPE_DEPTH = 64


class MarkupScanner:
    """Finds the scripts of a component file, and the bits of code and the scopes in its template."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.code = bytearray(source)  # The text as the bits are parsed.
        self.scripts: list[Extent] = []
        self.bits: list[Bit] = []
        self.scopes = [TemplateScope(ROOT, 0, len(source))]
        self.scope = ROOT
        self.elements: list[tuple[str, int]] = []  # The open ones, each with the scope around it.
        self._open_names: Counter[str] = Counter()
        self._depths = [0]
        self.scan(self.template_start())

    def only_scripts(self) -> bytes:
        """Return the text with all but its scripts blanked out."""
        kept = bytearray(blanked(self.source))
        for start, end in self.scripts:
            kept[start:end] = self.script_text(start, end)
            if kept[end : end + 1] == b" ":
                kept[end] = ord(";")  # Or the next script could continue this one's last statement.
        return bytes(kept)

    def script_text(self, start: int, end: int) -> bytes:
        """Return a script as the grammar should see it."""
        return self.source[start:end]

    def template_start(self) -> int:
        return 0

    def interpolation(self, start: int) -> int:
        """Read what starts with the brace at an offset in the text, and return where it ends."""
        end = self.closing_brace(start + 1)
        self.hole(start + 1, end)
        return end + 1

    def element(self, tag: StartTag) -> None:
        """Read an element's name and attributes."""
        if self.is_component(tag.name):
            self.add(Purpose.TAG, tag.start, tag.start + len(tag.name))
        for attribute in tag.attributes:
            self.attribute(tag, attribute)

    def attribute(self, tag: StartTag, attribute: MarkupAttribute) -> None:
        for hole in attribute.holes:
            self.hole(*hole)
        if self.is_component(tag.name):
            self.add(
                Purpose.PROP, *((attribute.start, attribute.end) if attribute.name else attribute.holes[0])
            )

    def is_component(self, name: str) -> bool:
        return name[:1].isupper() or "." in name

    def holds_code(self, quote: bytes, brace: int) -> bool:
        """Return whether the brace at an offset opens an expression, in a value with these quotes."""
        return True

    def is_raw(self, tag: StartTag) -> bool:
        """Return whether an element's content is no markup."""
        return tag.name in ("script", "style")

    def raw_text(self, tag: StartTag, start: int, end: int) -> None:
        """Read the content of an element that holds no markup."""
        if tag.name == "script" and not self.elements:
            self.script(tag, start, end)

    def markup_in_code(self, start: int) -> int:
        """Read markup that starts within an expression, and return where it ends."""
        return start + 1

    def script(self, tag: StartTag, start: int, end: int) -> None:
        if _SCRIPT_TYPE.fullmatch(self.value_of(tag, "type")):
            self.scripts.append((start, end))
            if (source := tag.attribute("src")) and source.value and not source.holes:
                self.add(Purpose.MODULE, *source.value)

    def hole(self, start: int, end: int) -> None:
        """Read an expression in braces, which may be spread."""
        dots = _SPREAD.match(self.source, start, end)
        self.add(Purpose.EXPRESSION, dots.end() if dots else start, end)

    def add(self, purpose: Purpose, start: int, end: int) -> None:
        if start < end:
            self.bits.append(Bit(purpose, start, end, self.scope))

    def value_of(self, tag: StartTag, name: str) -> str:
        attribute = tag.attribute(name)
        return self.source[slice(*attribute.value)].decode("latin-1") if attribute and attribute.value else ""

    def open_scope(self, start: int, name: str = "", *, is_passed: bool = False) -> None:
        if (depth := self._depths[self.scope]) < _MAX_SCOPE_DEPTH:
            self.scopes.append(TemplateScope(self.scope, start, len(self.source), name, is_passed))
            self._depths.append(depth + 1)
            self.scope = len(self.scopes) - 1

    def close_scopes(self, outer: int, end: int) -> None:
        """Close the scopes that were opened after `outer`."""
        while self.scope > outer:
            self.scopes[self.scope].end = end
            self.scope = self.scopes[self.scope].parent

    def scan(self, position: int, *, is_nested: bool = False) -> int:
        """Read markup, and return where it ends. Within an expression, it ends with its last element."""
        depth = len(self.elements)
        while found := _MARKUP.search(self.source, position):
            if found[0] == b"{":
                position = self.interpolation(found.start())
            elif found[0] == b"}":
                if is_nested:
                    self._close_elements(depth, found.start())
                    return found.start()
                position = found.end()
            elif found[0] == b"<!--":
                position = self.after(b"-->", found.end())
            elif found[1]:
                position = self._closing_tag(found[2].decode("latin-1"), found.start(2))
            else:
                position = self._opening_tag(found[2].decode("latin-1"), found.start(2))
            is_between_elements = is_nested and len(self.elements) <= depth
            if is_between_elements and not _NEXT_ELEMENT.match(self.source, position):
                return position
        return len(self.source)

    def closing_brace(self, position: int) -> int:
        """Return the offset of the brace that ends the code at a position, or else the end of the text."""
        patterns = [_IN_CODE]
        while found := patterns[-1].search(self.source, position):
            token, position = found[0], found.end()
            if token == b"}" or (token == b"`" and patterns[-1] is _IN_TEMPLATE_STRING):
                patterns.pop()
                if not patterns:
                    return found.start()
            elif token in (b"{", b"${", b"`"):
                patterns.append(_IN_TEMPLATE_STRING if token == b"`" else _IN_CODE)
            elif found.lastgroup == "markup":
                position = self.markup_in_code(found.start("markup"))
        return len(self.source)

    def after(self, mark: bytes, position: int) -> int:
        """Return the offset after the next `mark`, or else the end of the text."""
        found = self.source.find(mark, position)
        return found + len(mark) if found >= 0 else len(self.source)

    def _opening_tag(self, name: str, start: int) -> int:
        tag, outer = self._read_tag(name, start), self.scope
        self.element(tag)
        if self.is_raw(tag):
            closing = re.compile(rb"</%s\s*>" % re.escape(name.encode("latin-1")))
            found = None if tag.is_closed else closing.search(self.source, tag.end)
            end, after = found.span() if found else (tag.end if tag.is_closed else len(self.source),) * 2
            self.raw_text(tag, tag.end, end)
            self.close_scopes(outer, after)
            return after
        if tag.is_closed or _VOID.fullmatch(name):
            self.close_scopes(outer, tag.end)
        else:
            self.elements.append((name, outer))
            self._open_names[name] += 1
        return tag.end

    def _closing_tag(self, name: str, start: int) -> int:
        end = self.after(b">", start)
        if self._open_names[name]:
            depth = next(at for at in reversed(range(len(self.elements))) if self.elements[at][0] == name)
            self._close_elements(depth, end)
            if self.is_component(name):
                self.add(Purpose.CLOSING_TAG, start, start + len(name))
        return end

    def _close_elements(self, depth: int, end: int) -> None:
        while len(self.elements) > depth:
            name, outer = self.elements.pop()
            self._open_names[name] -= 1
            self.close_scopes(outer, end)

    def _read_tag(self, name: str, start: int) -> StartTag:
        tag, position = StartTag(name, start), start + len(name)
        while (found := _ATTRIBUTE.match(self.source, position)) and found[1] is None:
            attribute = MarkupAttribute(
                (found[3] or b"").decode("latin-1"), found.start(2 if found[2] else 3)
            )
            position = found.end()
            if found[2]:
                attribute.holes.append((position, self.closing_brace(position)))
                position = attribute.holes[0][1] + 1
            elif found[4]:
                position = self._read_value(attribute, position)
            tag.attributes.append(attribute)
        tag.end = found.end() if found else len(self.source)
        tag.is_closed = self.source.endswith(b"/>", 0, tag.end)
        return tag

    def _read_value(self, attribute: MarkupAttribute, position: int) -> int:
        quote = first if (first := self.source[position : position + 1]) in _IN_VALUE else b""
        start = position = position + len(quote)
        while (found := _IN_VALUE[quote].search(self.source, position)) and found[0] == b"{":
            position = found.end()
            if self.holds_code(quote, found.start()):
                attribute.holes.append((position, self.closing_brace(position)))
                position = attribute.holes[-1][1] + 1
        attribute.value = start, found.start() if found else len(self.source)
        return attribute.value[1] + len(quote)
