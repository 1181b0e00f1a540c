"""The reader for Protocol Buffers."""

import re
from collections.abc import Iterator

from codetray.graph.facts import MODULE, Facts
from codetray.languages.common.token_reader import TokenReader, tokenize
from codetray.languages.spec import word_set

_TOKEN = re.compile(
    rb"""(?P<comment> //[^\n]* | /\*(?s:.*?)(?:\*/|\Z) )
    | \bimport[ \t]+(?:\w+[ \t]+)?["'](?P<module>[^"'\n]+)["']
    | "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'? | \d[\w.]*
    | (?P<name>[A-Za-z_]\w*) | (?P<mark>[][(){};=.])""",
    re.VERBOSE,
)
_BLOCKS = {"message": "message", "enum": "enum", "service": "interface", "extend": "message"}
_FILE_STATEMENTS = word_set("syntax edition package")
_KEYWORDS = word_set(
    """message enum service extend oneof group rpc returns stream option optional required repeated map to max
    extensions export local true false double float bool string bytes int32 int64 uint32 uint64 sint32 sint64
    fixed32 fixed64 sfixed32 sfixed64"""
)


def read(source: bytes) -> Facts:
    return _ProtobufReader(source).read()


class _ProtobufReader(TokenReader):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, tokenize(_TOKEN.finditer(source), source))
        self._uses: dict[int, str] = {}  # A name that is not in here is in an option, which reads it.

    def read_definitions(self) -> None:
        blocks = [(self._statements(0, len(self.tokens)), MODULE)]
        while blocks:
            statements, parent = blocks[-1]
            if (statement := next(statements, None)) is None:
                blocks.pop()
            elif (scope := self._statement(statement, parent)) is not None:
                blocks.append((self._statements(statement[-1] + 1, self.end_of(statement[-1]) + 1), scope))

    def use_at(self, index: int) -> str:
        text = self.tokens[index].text
        use = self._uses.get(index, "reads")
        is_package = use == "uses_type" and text.islower() and self.at(index + 1).text == "."
        return "" if is_package or text in _KEYWORDS else use

    def _statements(self, first: int, stop: int) -> Iterator[list[int]]:
        """Yield the outer tokens of each statement, which ends with a semicolon or a block."""
        statement: list[int] = []
        for index in self.level(first, stop):
            statement.append(index)
            if self.tokens[index].text in (";", "{"):
                yield statement
                statement = []

    def _statement(self, statement: list[int], parent: int) -> int | None:
        """Read a statement. If it has a block of further statements, return the scope that they are in."""
        words = [self.tokens[index].text for index in statement]
        span = statement[0], self.end_of(statement[-1])
        has_block = words[-1] == "{"
        if words[0] in ("export", "local") and has_block:
            statement, words = statement[1:], words[1:]
        if words[0] == "reserved" or (words[0] in _FILE_STATEMENTS and parent == MODULE):
            self.not_uses.update(statement)
            if words[0] == "package":
                self.facts.packages.append("".join(words[1:-1]))
        elif words[0] in _BLOCKS and has_block and len(words) > 2:
            self._uses.update(dict.fromkeys(statement, "uses_type"))
            return self.define(_BLOCKS[words[0]], statement[-2], span, parent, hidden=words[0] == "extend")
        elif words[0] == "oneof" and has_block and len(words) > 2:
            # Its fields belong to the message, as it does itself.
            self.define("field", statement[1], (statement[0], statement[-1]), parent)
            return parent
        elif words[0] == "rpc" and len(words) > 2:
            self._uses.update(dict.fromkeys(range(statement[0], statement[-1]), "uses_type"))
            self.define("method", statement[1], span, parent)
        elif words[0] != "option" and parent != MODULE and "=" in words[1:]:
            name = statement[words.index("=", 1) - 1]
            self._uses.update(dict.fromkeys(range(statement[0], name), "uses_type"))
            is_in_enum = self.facts.symbols[parent].kind == "enum"
            kind = "constant" if is_in_enum else "message" if has_block else "field"
            defined = self.define(kind, name, span, parent)
            return defined if has_block else None  # A `group` is a field and its message in one.
        return None
