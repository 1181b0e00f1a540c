"""The builder that every extractor writes its findings into."""

from tree_sitter import Node

from codetray.graph.facts import NONE, Facts, Import, Reference, Symbol


class FactsBuilder:
    """Collects the definitions, imports and references of one file in `facts`."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.facts = Facts([Symbol("module", "", NONE, 0, 0, 0, len(source), "public")])
        self.symbols = self.facts.symbols
        self._ascii = source.decode() if source.isascii() else ""  # Its offsets are those of the bytes.
        self._comment: Symbol | None = None  # The latest one.

    def text(self, node: Node) -> str:
        if self._ascii:
            return self._ascii[node.start_byte : node.end_byte]
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def define(
        self,
        node: Node,
        kind: str,
        name: str,
        parent: int,
        visibility: str = "",
        value: str = "",
        parameters: str = "",
    ) -> int:
        """Add a symbol that spans `node`, and return its index."""
        span = node.start_point[0] + 1, last_line(node), node.start_byte, node.end_byte
        self.symbols.append(Symbol(kind, name, parent, *span, visibility, value, parameters))
        return len(self.symbols) - 1

    def define_comment(self, node: Node, parent: int) -> None:
        """Define a comment, or add it to the one before. Comments on consecutive lines are one."""
        comment = self.symbols[self.define(node, "comment", str(node.start_byte), parent)]
        if self._comment and join_comments(self._comment, comment, self.source):
            self.symbols.pop()
        else:
            self._comment = comment

    def refer(
        self, node: Node, name: Node, kind: str, source: int, chain: str, arguments: int = NONE
    ) -> None:
        """Add a reference to `chain` from the symbol `source`.

        `node` is the whole use, and `name` the part of it that ends with the name used.
        """
        first, end = node.start_point[0] + 1, node.end_point
        line = (end if name is node else name.end_point)[0] + 1
        last = first if end[0] < first else last_line(node)
        self.facts.references.append(
            Reference(kind, source, chain, line, first, last, node.start_byte, node.end_byte, arguments)
        )

    def bring_in(self, node: Node, name: Node, kind: str, imported: Import) -> None:
        """Add an import, and the reference that stands for it."""
        self.refer(node, name, kind, imported.scope, imported.member)
        self.facts.references[-1].imported = len(self.facts.imports)
        self.facts.imports.append(imported)


def join_comments(first: Symbol, second: Symbol, source: bytes) -> bool:
    """Extend a comment over another if that follows it directly, and return whether it does."""
    is_next = first.end <= second.start and second.start_line <= first.end_line + 1
    if is_joined := is_next and not source[first.end : second.start].strip():
        first.end, first.end_line = second.end, second.end_line
    return is_joined


def last_line(node: Node) -> int:
    """Return the number of a node's last line, counted from 1."""
    row, column = node.end_point
    # A node that takes in its line feed ends at the very start of the next line.
    return row + 1 if column or row == node.start_point[0] else row
