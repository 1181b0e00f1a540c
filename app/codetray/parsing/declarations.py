"""The plain data that a language's query finds in a file."""

from msgspec import Struct

from codetray.graph.facts import Facts


class Declaration(Struct, frozen=True, eq=False, gc=False):
    """A definition as the query for definitions captures it."""

    name: str
    kind: str
    symbol: str  # The dotted name, such as Class.method.
    start_line: int  # Comments and attributes above the definition are not part of its span.
    end_line: int
    start: int  # Offsets in the UTF-8 text.
    end: int
    parent: "Declaration | None"
    owners: list[str]  # What qualifies its name where it is written: Foo, for Foo::bar.
    docstring: str  # It is kept as written, with its quotes.
    name_span: tuple[int, int]  # The offsets of its own name, or of the qualified name that ends with it.
    name_line: int


class Preamble(Struct, frozen=True, gc=False):
    """A comment or an attribute on lines of its own, which belongs to what follows."""

    start_line: int
    end_line: int
    is_comment: bool
    spans_blank_line: bool  # Whether it still belongs to a definition that is one blank line away.
    docstring: str


class FileSyntax(Struct, frozen=True):
    """Everything that parsing finds in one file."""

    definitions: list[Declaration]  # They are in source order, parents first.
    preambles: list[Preamble]  # They are in source order.
    docstring: str  # The file's own docstring.
    facts: Facts
