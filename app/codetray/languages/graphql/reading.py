"""The reader for GraphQL."""

import re
from collections.abc import Iterator
from itertools import pairwise

from codetray.graph.facts import MODULE, Facts
from codetray.languages.common.token_reader import TokenReader, tokenize
from codetray.languages.spec import word_set

# Strings count as comments, because nearly all of them describe the definition below.
_TOKEN = re.compile(
    rb"""\#[ \t]*import\b[^"'\n]*["'](?P<module>[^"'\n]+)["']
    | (?P<comment> \#[^\n]* | "{3}(?:\\"{3}|(?s:.))*?(?:"{3}|\Z) | "(?:\\.|[^"\\\n])*+"? )
    | (?P<value>[$\d][\w.]*) | (?P<name>[A-Za-z_]\w*) | (?P<mark>\.{3}|[][(){}:=@|&!])""",
    re.VERBOSE,
)
_SCHEMA_KINDS = {
    "type": "type",
    "input": "type",
    "union": "type",
    "scalar": "type",
    "interface": "interface",
    "enum": "enum",
    "directive": "directive",
    "schema": "",
}
_KINDS = _SCHEMA_KINDS | dict.fromkeys(("query", "mutation", "subscription"), "function")
_KINDS |= {"fragment": "fragment", "extend": ""}
_BEFORE_AN_OPERAND = frozenset({"=", "|", "&", "@", "on", "implements"})
_USES_AFTER = {"@": "annotates", "implements": "implements", "&": "implements", "on": "uses_type"}
_BUILT_IN = word_set("on implements repeatable true false null Int Float String Boolean ID")


def read(source: bytes) -> Facts:
    return _GraphqlReader(source).read()


class _GraphqlReader(TokenReader):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, tokenize(_TOKEN.finditer(source), source))
        self._declaring: set[int] = set()  # The tokens among which `a: B` gives `a` a type, not a value.

    def read_definitions(self) -> None:
        for first, stop in pairwise([*self._starts(), len(self.tokens)]):
            is_extension = self.tokens[first].text == "extend"
            keyword = first + is_extension
            word = self.at(keyword).text
            self.not_uses |= {first, keyword}
            body = next((one for one in self.level(first, stop) if self.tokens[one].text == "{"), stop)
            self._declare(first, stop if word in _SCHEMA_KINDS else body)
            name = keyword + 1 + (word == "directive")
            if _KINDS.get(word) and name < stop and self.tokens[name].kind == "name":
                scope = self.define(_KINDS[word], name, (first, stop - 1), MODULE, hidden=is_extension)
                if word in _SCHEMA_KINDS and body < stop:
                    self._members(body, scope, "constant" if word == "enum" else "field")

    def use_at(self, index: int) -> str:
        if self.tokens[index].text in _BUILT_IN:
            return ""
        before = index - 1
        while self.at(before).text == "[":
            before -= 1
        previous, is_declaring = self.at(before).text, index in self._declaring
        if previous in _USES_AFTER:
            return _USES_AFTER[previous]
        if self.at(index + 1).text == ":":  # It is an argument, or the field of an input.
            return "" if is_declaring else "writes"
        return "uses_type" if is_declaring else "reads"

    def _declare(self, first: int, stop: int) -> None:
        """Note the tokens that give names their types, which leaves out the values among them."""
        index = first
        is_union = "union" in (self.at(first).text, self.at(first + 1).text)
        while index < stop:
            self._declaring.add(index)
            is_default = self.tokens[index].text == "=" and not is_union
            is_applied = self.at(index - 1).text == "@" and self.at(index - 2).text != "directive"
            if is_default or (is_applied and self.at(index + 1).text == "("):
                index = self.end_of(index + 1)
            index += 1

    def _starts(self) -> Iterator[int]:
        """Yield the first token of each definition. A keyword may also be a name, as in `query query`."""
        start = -3
        for index in self.level(0, len(self.tokens)):
            text, previous = self.tokens[index].text, self.at(index - 1).text
            is_name = index - start <= 1 + (self.at(start).text == "extend") and previous in _KINDS
            is_keyword = text in _KINDS and not is_name and previous not in _BEFORE_AN_OPERAND
            if is_keyword or (text == "{" and previous in ("", "}")):
                yield (start := index)

    def _members(self, body: int, scope: int, kind: str) -> None:
        end = self.end_of(body)
        stop = end if self.tokens[end].text == "}" else end + 1
        starts = [
            index
            for index in self.level(body + 1, stop)
            if self.tokens[index].kind == "name" and self.tokens[index - 1].text not in (":", "@", "=")
        ]
        for first, following in pairwise([*starts, stop]):
            self.define(kind, first, (first, following - 1), scope)
