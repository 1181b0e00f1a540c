"""The extractor for Rust, with the handlers for its items."""

from collections.abc import Iterator

from tree_sitter import Node

from codetray.graph.facts import INSTANCE, SELF, UNKNOWN, Facts
from codetray.languages.common.typed_walker import (
    child_of_type,
    first_of,
    on,
    parameter_list,
    parts,
    parts_of,
)
from codetray.languages.rust.expressions import PINNED_SELF
from codetray.languages.rust.imports import RustImports

_KINDS = {
    "associated_type": "type",
    "const_item": "const",
    "enum_item": "enum",
    "static_item": "static",
    "struct_item": "struct",
    "trait_item": "trait",
    "type_item": "type",
    "union_item": "struct",
}


def extract(root: Node, source: bytes) -> Facts:
    walker = _RustWalker(source)
    facts = walker.read(root)
    walker.name_extensions()
    return facts


class _RustWalker(RustImports):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._trait_bodies: set[int] = set()  # Their members are as public as the trait.

    def _item(self, node: Node, kind: str, scope: int, parameters: str = "") -> int:
        is_public = scope in self._trait_bodies or self.text(first_of(node)) == "pub"
        index = self.declare(node, kind, scope, "public" if is_public else "private", parameters)
        self.annotate(node, index, scope)
        return index

    def _generics(self, node: Node, scope: int) -> None:
        """Bind each type parameter to its first bound."""
        parameters = parts_of(node, "type_parameters")
        self.bound.update((self.field_text(one, "name"), UNKNOWN) for one in parameters)
        for one in (*parameters, *parts(child_of_type(node, "where_clause"))):
            name = self.field_text(one, "name") or self.field_text(one, "left")
            for written in ("left", "type", "default_type"):
                self.visit_field(one, written, scope)
            bound = self.visit_field(one, "bounds", scope)
            if self.bound.get(name) == UNKNOWN:
                self.bound[name] = bound

    @on("mod_item")
    def _module(self, node: Node, scope: int) -> None:
        if body := node.child_by_field_name("body"):
            self.visit(body, self._item(node, "module", scope))
        elif self.field_text(node, "name"):
            self.declare_file(node, scope)

    @on("struct_item union_item enum_item trait_item")
    def _type(self, node: Node, scope: int) -> None:
        index, outer = self._item(node, _KINDS[node.type], scope), self.enter()
        self.bound["Self"] = SELF
        self._generics(node, index)
        for bound in parts_of(node, "bounds"):
            self.visit_as(bound, index, "extends")
        if node.type == "trait_item" and self.symbols[index].visibility == "public":
            self._trait_bodies.add(index)
        self.visit_field(node, "body", index)
        self.bound = outer

    @on("impl_item")
    def _impl(self, node: Node, scope: int) -> None:
        target = node.child_by_field_name("type")
        written = self.field_text(node, "type")
        name = written.partition("<")[0].rpartition("::")[2] or written
        index, outer = self.declare_hidden(node, "struct", name, scope), self.enter()
        # Two blocks with one heading are the same block for different builds.
        self.symbols[index].marks = f"{self.field_text(node, 'trait')} {written}"
        self.annotate(node, index, scope)
        self.bound["Self"] = SELF
        self._generics(node, index)
        chain = self.visit(target, index)
        # `impl<T: Read> Tool for T` and `impl Tool for Box<Saw>` add nothing to `Read` or `Saw`.
        if chain.split(".")[-2:] == [name, INSTANCE]:
            self.give_value(index, scope, chain)
        if trait := node.child_by_field_name("trait"):
            self.visit_as(trait, index, "implements")
            self._trait_bodies.add(index)
        self.visit_field(node, "body", index)
        self.bound = outer

    @on("function_item function_signature_item")
    def _function(self, node: Node, scope: int) -> None:
        parameters = parts_of(node, "parameters")
        kind = "method" if self.symbols[scope].shape == "type" else "fn"
        index = self._item(node, kind, scope, parameter_list(self._signature(parameters)))
        outer = self.enter()
        self._generics(node, index)
        returned = self.held_by(node.child_by_field_name("return_type"), index, "returns_type")
        self.give_value(index, scope, returned)
        for one in parameters:
            if one.type == "self_parameter":
                self.define(one, "param", "self", index)
            elif one.type == "parameter":
                self.bind_parameter(one, index, "param")
                if self.field_text(one, "pattern") == "self" and "Pin<" in self.field_text(one, "type"):
                    self.bound[PINNED_SELF] = SELF
        self.visit_field(node, "body", index)
        self.bound = outer

    def _signature(self, parameters: list[Node]) -> Iterator[str]:
        for one in parameters:
            name, written = self.field_text(one, "pattern"), self.field_text(one, "type")
            if written and name != "self":
                yield f"{name}:{written}" if name.isidentifier() and name != "_" else written

    @on("field_declaration")
    def _field_declaration(self, node: Node, scope: int) -> None:
        index = self._item(node, "field", scope)
        self.give_value(index, scope, self.held_by(node.child_by_field_name("type"), index, "typed_as"))

    @on("enum_variant")
    def _variant(self, node: Node, scope: int) -> None:
        index = self.declare(node, "enum_constant", scope)
        self.give_value(index, scope, SELF)
        self.annotate(node, index, scope)
        self.visit_field(node, "value", scope)
        for field in parts_of(node, "body"):
            if field.type == "field_declaration":
                self.annotate(field, self.declare(field, "field", index), scope)
            self.visit(
                field.child_by_field_name("type") if field.type == "field_declaration" else field, scope
            )

    @on("const_item static_item type_item associated_type")
    def _named_value(self, node: Node, scope: int) -> None:
        index, outer = self._item(node, _KINDS[node.type], scope), self.enter()
        self._generics(node, index)
        written = node.child_by_field_name("type")
        read = self.visit if node.type == "type_item" else self.held_by
        self.give_value(index, scope, read(written, index))
        self.visit_field(node, "value", index)
        self.visit_field(node, "bounds", index)
        self.bound = outer
