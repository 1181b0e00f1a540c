"""The extractor for Rust, with the handlers for its items and `use` declarations."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codetray.graph.facts import INSTANCE, SELF, UNKNOWN, WILDCARD, Facts, Import
from codetray.languages.common.typed_walker import (
    child_of_type,
    first_of,
    on,
    parameter_list,
    parts,
    parts_of,
)
from codetray.languages.rust.expressions import RustExpressions

_KINDS = {
    "const_item": "const",
    "enum_item": "enum",
    "static_item": "static",
    "struct_item": "struct",
    "trait_item": "trait",
    "type_item": "type",
    "union_item": "struct",
}
_DERIVED = re.compile(r"\w+(?:::\w+)*")


def extract(root: Node, source: bytes) -> Facts:
    walker = _RustWalker(source)
    facts = walker.read(root)
    walker.name_extensions()
    return facts


class _RustWalker(RustExpressions):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._attributes: dict[int, list[Node]] = {}  # The key is the offset of their item.
        self._trait_bodies: set[int] = set()  # Their members are as public as the trait.

    @on("attribute_item")
    def _attribute(self, node: Node, scope: int) -> None:
        """Read an attribute.

        Attributes are handed down from one to the next, until they reach their item.
        """
        attributes = self._attributes.pop(node.start_byte, [])
        attributes += parts(node)
        following = node.next_named_sibling
        while following and following.is_extra:
            following = following.next_named_sibling
        if following:
            self._attributes[following.start_byte] = attributes

    def _item(self, node: Node, kind: str, scope: int, parameters: str = "") -> int:
        is_public = scope in self._trait_bodies or self.text(first_of(node)) == "pub"
        index = self.declare(node, kind, scope, "public" if is_public else "private", parameters)
        for attribute in self._attributes.pop(node.start_byte, ()):
            chain = self.path(first_of(attribute), scope)
            if chain == "derive":
                for name in _DERIVED.findall(self.text(attribute))[1:]:
                    self.refer(attribute, attribute, "implements", index, name.replace("::", "."))
                continue
            self.refer(attribute, first_of(attribute), "annotates", index, chain)
            if chain == "test" and kind == "fn" and index != scope:
                self.symbols[index].kind = "test"
        return index

    def _generics(self, node: Node, scope: int) -> None:
        """Bind each type parameter to its first bound."""
        parameters = parts_of(node, "type_parameters")
        self.bound.update((self.field_text(one, "name"), UNKNOWN) for one in parameters)
        for one in (*parameters, *parts(child_of_type(node, "where_clause"))):
            name = self.field_text(one, "name") or self.field_text(one, "left")
            bound = self.visit_field(one, "bounds", scope)
            if self.bound.get(name) == UNKNOWN:
                self.bound[name] = bound

    @on("mod_item")
    def _module(self, node: Node, scope: int) -> None:
        if body := node.child_by_field_name("body"):
            self.visit(body, self._item(node, "module", scope))
        elif name := self.field_text(node, "name"):
            kind = "reexports" if child_of_type(node, "visibility_modifier") else "imports_module"
            self.bring_in(node, node, kind, Import(scope, name, f"self::{name}", exported=True))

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
        returned = self.visit_as(node.child_by_field_name("return_type"), index, "returns_type")
        self.give_value(index, scope, returned)
        for one in parameters:
            if one.type == "self_parameter":
                self.define(one, "param", "self", index)
            elif one.type == "parameter":
                self.bind_parameter(one, index, "param")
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
        self.give_value(index, scope, self.visit_as(node.child_by_field_name("type"), index, "typed_as"))

    @on("enum_variant")
    def _variant(self, node: Node, scope: int) -> None:
        self.give_value(self.declare(node, "enum_constant", scope), scope, SELF)
        for field in parts_of(node, "body"):
            self.visit(
                field.child_by_field_name("type") if field.type == "field_declaration" else field, scope
            )

    @on("const_item static_item type_item")
    def _named_value(self, node: Node, scope: int) -> None:
        index, outer = self._item(node, _KINDS[node.type], scope), self.enter()
        self._generics(node, index)
        self.give_value(index, scope, self.visit_field(node, "type", index))
        self.visit_field(node, "value", index)
        self.bound = outer

    @on("macro_definition")
    def _macro_rules(self, node: Node, scope: int) -> None:
        self.declare(node, "macro", scope)

    @on("extern_crate_declaration")
    def _extern_crate(self, node: Node, scope: int) -> None:
        name = self.field_text(node, "name")
        self.bring_in(node, node, "imports_module", Import(scope, self.field_text(node, "alias"), name))

    @on("use_declaration")
    def _use(self, node: Node, scope: int) -> None:
        tree = node.child_by_field_name("argument") or node
        is_public = child_of_type(node, "visibility_modifier") is not None
        modules = set()
        for leaf, (*steps, last), alias in self._use_paths(tree):
            if last == "self" and steps:
                *steps, last = steps
            module, local = "::".join(steps), alias or last
            # Even a private `use` is exported, since the modules below can import it.
            if last == WILDCARD or not module:
                imported = Import(scope, local, module or last, exported=True)
            else:
                imported = Import(scope, local, module, last, exported=True)
            if is_public:
                self.bring_in(tree, leaf, "reexports", imported)
                if local not in (WILDCARD, "_"):
                    self.define(node, "path", local, scope, "public")
                continue
            if imported.member and module != "crate" and module not in modules:
                modules.add(module)
                self.bring_in(tree, leaf, "imports_module", Import(scope, "", module))
            self.bring_in(tree, leaf, "imports_module" if last == WILDCARD else "imports_symbol", imported)

    def _use_paths(self, tree: Node) -> Iterator[tuple[Node, list[str], str]]:
        """Yield each leaf of a `use` tree with its whole path and its alias."""
        branches = [(tree, "")]
        while branches:
            node, before = branches.pop()
            if node.type == "use_list":
                branches += [(one, before) for one in reversed(parts(node))]
            elif node.type == "scoped_use_list":
                before = f"{before}::{self.field_text(node, 'path')}"
                branches += [(one, before) for one in reversed(parts_of(node, "list"))]
            else:
                path = self.field_text(node, "path") if node.type == "use_as_clause" else self.text(node)
                if steps := f"{before}::{path}".replace("::", " ").split():
                    yield node, steps, self.field_text(node, "alias")
