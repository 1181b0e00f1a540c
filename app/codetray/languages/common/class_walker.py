"""The part of a `TypedWalker` that Java, Kotlin and C# have in common."""

from collections.abc import Iterable
from typing import ClassVar

from msgspec.structs import replace
from tree_sitter import Node

from codetray.graph.facts import (
    BLOCK,
    GLOBAL_PACKAGE,
    INSTANCE,
    MINOR_KINDS,
    SELF,
    SUPER,
    UNKNOWN,
    Reference,
)
from codetray.languages.common.typed_walker import TypedWalker, first_of, on, parts


class ClassWalker(TypedWalker):
    """A `TypedWalker` with the handlers for classes, `this`, blocks and assignments."""

    visibilities: ClassVar[dict[str, str]]  # Each keyword's visibility. Of several, the first here wins.

    def enter_package(self, name: str) -> None:
        """Record that the file is in a package.

        Those around it are noted with a final dot, so that `a` and `a.b` are known to lead to `a.b.c`.
        """
        around = [name[: position + 1] for position, character in enumerate(name[:200]) if character == "."]
        known = self.facts.packages
        known += [one for one in (name or GLOBAL_PACKAGE, *around) if one not in known]

    def visibility(self, keywords: set[str], default: str) -> str:
        return next((one for keyword, one in self.visibilities.items() if keyword in keywords), default)

    def note_type(self, node: Node | None, source: int, chain: str, kind: str) -> None:
        """Record that a definition is of a type or returns it, besides using it."""
        owner, _, last = chain.rpartition(".")
        if node and last == INSTANCE and self.text(node) not in self.bound:
            self.refer(node, node, kind, source, owner)

    def note_member_type(self, node: Node | None, member: int, chain: str, uses: list[Reference]) -> None:
        """Record the type of a field or a property. `uses` are its class's references to that type.

        Rules take those for the class's own. A search for uses finds the type arguments in the member too.
        """
        self.facts.tentative += (replace(one, source=member) for one in uses if not _names(one, chain))
        self.note_type(node, member, chain, "typed_as")

    def bind_annotated(
        self, node: Node, name: Node | None, scope: int, value: str, kind: str, annotations: Iterable[Node]
    ) -> None:
        """Bind a variable, and read its annotations as its own if it gets a symbol."""
        since, index = len(self.references), len(self.symbols)
        self.visit_all(annotations, scope)
        self.bind(node, name, scope, value, kind)
        if len(self.symbols) > index and self.symbols[-1].kind in MINOR_KINDS:
            for one in self.references[since:]:
                one.source = len(self.symbols) - 1 if one.kind == "annotates" else one.source

    def declare_block(self, node: Node, scope: int) -> int:
        return self.declare_hidden(node, BLOCK, "", scope)

    def delegate(self, node: Node, to_base: bool, arguments: Node | None, scope: int) -> None:
        """Record that one constructor calls another, under the type's name, which `new` would use."""
        owner = self.symbols[scope].parent
        bases = (
            one.chain for one in reversed(self.references) if (one.source, one.kind) == (owner, "extends")
        )
        if chain := next(bases, "") if to_base else self.symbols[owner].name:
            self.refer(node, first_of(node), "instantiates", scope, chain, count(arguments))
        self.visit(arguments, scope)

    @on("this")
    def _this(self, node: Node, scope: int) -> str:
        return SELF

    @on("super base")
    def _super(self, node: Node, scope: int) -> str:
        return SUPER

    @on("identifier")
    def _identifier(self, node: Node, scope: int) -> str:
        return self.name(node, scope)

    @on("parenthesized_expression postfix_unary_expression")
    def _wrapper(self, node: Node, scope: int) -> str:
        return next(iter(self.visit_all(parts(node), scope)), UNKNOWN)

    @on("assignment_expression")
    def _assignment(self, node: Node, scope: int) -> str:
        chain = self.visit_as(node.child_by_field_name("left"), scope, "writes")
        self.visit_field(node, "right", scope)
        return chain

    @on("block constructor_body for_statement catch_clause try_with_resources_statement using_statement")
    def _block(self, node: Node, scope: int) -> None:
        self.visit_block(node, scope)


def _names(use: Reference, chain: str) -> bool:
    """Return whether a reference is to the very type whose instances `chain` stands for."""
    return chain.startswith(f"{use.chain}.{INSTANCE}")


def count(arguments: Node | None) -> int:
    return len(parts(arguments))
