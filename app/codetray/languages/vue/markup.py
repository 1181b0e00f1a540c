"""The scanner for Vue's blocks and templates."""

import re

from codetray.languages.common.blanking import blanked
from codetray.languages.typescript.components.scanner import MarkupScanner
from codetray.languages.typescript.components.template import MarkupAttribute, Purpose, StartTag
from codetray.languages.vue.elements import is_built_in

_DIRECTIVE = re.compile(r"(?:v-(?P<name>[\w-]+):?|(?P<sign>[:.@#]))(?P<argument>\[[^]]*]|[^.]*)")
_SIGNS = {":": "bind", ".": "bind", "@": "on", "#": "slot"}
_BUILT_IN_DIRECTIVE = re.compile(
    r"if|else(-if)?|show|for|on|bind|model|slot|text|html|pre|once|memo|cloak|is"
)
_LOOP = re.compile(rb"\s*\(?(?P<names>.*?[^\s)])[\s)]*+(?<=[\s)])(?:in|of)\s", re.DOTALL)
_STYLE_BINDING = re.compile(rb"""\bv-bind\(\s*+(?:"([^"\n]*)"|'([^'\n]*)'|([\w$.]+))""")
# The grammar for JSX would take `<Cart>value` for an element.
_CAST = re.compile(rb"((?:[=(,:\[]|\breturn|=>)\s*+)(<[\w.\[\] |]+>)(?=\s*[\w{\[]|\((?!\)|\w+\??:))")
_PUG = re.compile(
    rb"""^[ \t]*(?P<tag>[A-Za-z][\w-]*)(?=[(.#\s]|\Z)|\{\{"""
    rb"""|(?<=[\s(,])(?P<name>(?:v-|[:@#])[^\s=(),]+)=(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)')""",
    re.MULTILINE,
)


def prepare(source: bytes) -> bytes:
    return VueScanner(source).only_scripts()


class VueScanner(MarkupScanner):
    """Reads a single-file component. Of its blocks, only `template` holds markup."""

    def __init__(self, source: bytes) -> None:
        self._without_jsx: set[int] = set()  # Where the scripts in plain TypeScript start.
        super().__init__(source)

    def script_text(self, start: int, end: int) -> bytes:
        text = self.source[start:end]
        return (
            _CAST.sub(lambda cast: cast[1] + blanked(cast[2]), text) if start in self._without_jsx else text
        )

    def interpolation(self, start: int) -> int:
        if not self.source.startswith(b"{{", start):
            return start + 1
        end = self.after(b"}}", start)
        self.add(Purpose.EXPRESSION, start + 2, end - 2)
        return end

    def element(self, tag: StartTag) -> None:
        if not self.elements:
            return
        # The loop's names reach the element's other attributes, but a slot's reach only its content.
        if loop := tag.attribute("v-for"):
            self._loop(loop, tag.start)
        super().element(tag)
        for attribute in tag.attributes:
            if attribute.value and attribute.name.startswith(("v-slot", "#", "slot-scope")):
                self.open_scope(tag.end)
                self.add(Purpose.PARAMETERS, *attribute.value)

    def attribute(self, tag: StartTag, attribute: MarkupAttribute) -> None:
        if directive := _DIRECTIVE.match(attribute.name):
            self._directive(tag, attribute, directive)
        elif attribute.name == "ref" and attribute.value:
            self.add(Purpose.REF, *attribute.value)
        elif (tag.name, attribute.name) == ("component", "is") and attribute.value:
            self.add(Purpose.TAG, *attribute.value)
        elif attribute.name:
            super().attribute(tag, attribute)

    def is_component(self, name: str) -> bool:
        return not is_built_in(name)

    def holds_code(self, quote: bytes, brace: int) -> bool:
        return False

    def is_raw(self, tag: StartTag) -> bool:
        if self.elements:
            return super().is_raw(tag) or tag.attribute("v-pre") is not None
        return tag.name != "template" or self.value_of(tag, "lang") not in ("", "html")

    def raw_text(self, tag: StartTag, start: int, end: int) -> None:
        super().raw_text(tag, start, end)
        language = self.value_of(tag, "lang")
        if tag.name == "style":
            for binding in _STYLE_BINDING.finditer(self.source, start, end):
                self.add(Purpose.EXPRESSION, *binding.span(binding.lastindex or 0))
        elif (tag.name, language) == ("script", "ts"):
            self._without_jsx.add(start)
        elif (tag.name, language) == ("template", "pug"):
            self._pug(start, end)

    def _loop(self, attribute: MarkupAttribute, start: int) -> None:
        if attribute.value and (loop := _LOOP.match(self.source, *attribute.value)):
            self.add(Purpose.EXPRESSION, loop.end(), attribute.value[1])
            self.open_scope(start)
            self.add(Purpose.PARAMETERS, *loop.span("names"))

    def _directive(self, tag: StartTag, attribute: MarkupAttribute, directive: re.Match[str]) -> None:
        name = directive["name"] or _SIGNS[directive["sign"]]
        start, end = (attribute.start + offset for offset in directive.span("argument"))
        if directive["argument"].startswith("["):
            self.add(Purpose.EXPRESSION, start + 1, end - 1)
        elif name in ("bind", "model") and self.is_component(tag.name):
            self.add(Purpose.PROP, start, end)
        if not _BUILT_IN_DIRECTIVE.fullmatch(name):
            self.add(Purpose.DIRECTIVE, attribute.start, attribute.start + directive.end("name"))
        if attribute.value and name not in ("for", "slot"):
            self.add(
                Purpose.HANDLER if name == "on" and start < end else Purpose.EXPRESSION, *attribute.value
            )
        elif name == "bind":
            self.add(Purpose.NAME, start, end)

    def _pug(self, position: int, end: int) -> None:
        """Read a template in Pug, without its nesting: a loop's names reach to the end."""
        tag = StartTag("div", position)
        while found := _PUG.search(self.source, position, end):
            position = found.end()
            if found["tag"]:
                tag = StartTag(found["tag"].decode(), found.start("tag"))
                super().element(tag)
            elif found["name"]:
                value = found.span("single" if found["double"] is None else "double")
                attribute = MarkupAttribute(found["name"].decode("latin-1"), found.start(), value)
                if attribute.name == "v-for":
                    self._loop(attribute, found.start())
                self.attribute(tag, attribute)
            else:
                position = self.interpolation(found.start())
