"""The extractor for C#, with the handlers for its declarations."""

from typing import ClassVar

from tree_sitter import Node

from codetray.graph.facts import MODULE, SELF, UNKNOWN, WILDCARD, Facts, Import
from codetray.languages.common.typed_walker import child_of_type, on, parameter_list, parts, parts_of
from codetray.languages.csharp.expressions import CSharpExpressions
from codetray.languages.csharp.marks import EXTENSION, PARTIAL

_BODIES = ("block", "arrow_expression_clause", "accessor_list", "constructor_initializer")


def extract(root: Node, source: bytes) -> Facts:
    return _CSharpWalker(source).read(root)


class _CSharpWalker(CSharpExpressions):
    visibilities: ClassVar = {
        "public": "public",
        "protected": "protected",
        "internal": "package",
        "private": "private",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._namespace = ""

    def _item(self, node: Node, kind: str, scope: int, parameters: str = "") -> int:
        index = self.declare(node, kind, scope, self._visibility(node, scope), parameters)
        self._attributes(node, index)
        return index

    def _attributes(self, node: Node, scope: int) -> None:
        self.visit_all([one for one in node.named_children if one.type == "attribute_list"], scope)

    def _visibility(self, node: Node, scope: int) -> str:
        return self.visibility(self._modifiers(node), "package" if scope == MODULE else "private")

    def _modifiers(self, node: Node) -> set[str]:
        return {self.text(one) for one in node.named_children if one.type == "modifier"}

    def _mark(self, node: Node, modifier: str, index: int, mark: str) -> None:
        if modifier in self._modifiers(node):
            self.declare_hidden(node, "local", mark, index)

    def _generics(self, node: Node, scope: int) -> None:
        """Bind each type parameter to its first constraint."""
        parameters = parts(child_of_type(node, "type_parameter_list"))
        self.bound.update((self.field_text(one, "name"), UNKNOWN) for one in parameters)
        for clause in node.named_children if parameters else ():
            if clause.type == "type_parameter_constraints_clause":
                name, *constraints = parts(clause)
                known = (chain for chain in self.visit_all(constraints, scope) if chain != UNKNOWN)
                self.bound[self.text(name)] = next(known, UNKNOWN)

    @on("using_directive")
    def _using(self, node: Node, scope: int) -> None:
        """Record a `using` directive.

        Only a `global using` is noted as a wildcard, which is how other files find it.
        """
        alias = self.field_text(node, "name")
        path = self.dotted(parts(node)[-1], scope) if parts(node) else ""
        local = alias or (WILDCARD if child_of_type(node, "global") else "")
        self.bring_in(node, node, "imports_module", Import(MODULE, local, path))

    @on("namespace_declaration file_scoped_namespace_declaration")
    def _enter_namespace(self, node: Node, scope: int) -> None:
        outer = self._namespace
        self._namespace = f"{outer}.{self.field_text(node, 'name')}".lstrip(".")
        self.enter_package(self._namespace)
        self.visit_all(parts(node)[1:], scope)
        if node.type == "namespace_declaration":
            self._namespace = outer

    @on("class_declaration interface_declaration struct_declaration record_declaration enum_declaration")
    def _type(self, node: Node, scope: int) -> None:
        if not self._namespace:
            self.enter_package("")
        index, outer = self._item(node, node.type.removesuffix("_declaration"), scope), self.enter()
        self._mark(node, "partial", index, PARTIAL)
        self._generics(node, index)
        if parameters := child_of_type(node, "parameter_list"):
            self._primary_constructor(node, parameters, index)
        for base in parts(child_of_type(node, "base_list")):
            is_called = base.type == "primary_constructor_base_type"
            self.type_of(base.child_by_field_name("type") if is_called else base, index, "extends")
        self.visit_field(node, "body", index)
        self.bound = outer

    def _primary_constructor(self, node: Node, parameters: Node, owner: int) -> None:
        """Define a primary constructor's parameters.

        Its parameters are in reach throughout the type, and are properties if that is a record.
        """
        name = self.field_text(node, "name")
        index = self.define(parameters, "constructor", name, owner, "public", "", self._signature(parameters))
        self._parameters(parameters, index)
        for one in parts(parameters) if node.type == "record_declaration" else ():
            name = self.field_text(one, "name")
            self.give_value(
                self.declare(one, "property", owner, "public"), owner, self.bound.pop(name, UNKNOWN)
            )

    @on("enum_member_declaration")
    def _enum_member(self, node: Node, scope: int) -> None:
        self.give_value(self.declare(node, "enum_constant", scope), scope, SELF)
        self.visit_field(node, "value", scope)

    @on("method_declaration constructor_declaration local_function_statement delegate_declaration")
    def _method(self, node: Node, scope: int) -> None:
        kind = "method" if node.type == "local_function_statement" else node.type.removesuffix("_declaration")
        signature = "" if kind == "delegate" else self._signature(node.child_by_field_name("parameters"))
        index = self._item(node, kind, scope, signature)
        for first in parts_of(node, "parameters")[:1]:
            self._mark(first, "this", index, EXTENSION)
        returned = self._body(node, index, "param")
        if kind == "method":
            self.give_value(index, scope, returned)

    @on("operator_declaration conversion_operator_declaration indexer_declaration destructor_declaration")
    def _unnamed_member(self, node: Node, scope: int) -> None:
        self._body(node, scope, "local")

    def _body(self, node: Node, scope: int, parameter_kind: str) -> str:
        """Read a member's parameters and body, and return the type of its result."""
        outer = self.enter()
        self._generics(node, scope)
        returned = self.type_of(
            node.child_by_field_name("returns") or node.child_by_field_name("type"), scope
        )
        self._parameters(node.child_by_field_name("parameters"), scope, parameter_kind)
        self.visit_all([one for one in node.named_children if one.type in _BODIES], scope)
        self.bound = outer
        return returned

    def _parameters(self, node: Node | None, scope: int, kind: str = "param") -> None:
        for one in parts(node):
            if one.type == "parameter":
                self.variable(one, scope, kind)
        if node and node.child_by_field_name("name"):  # The grammar gives `params` no node of its own.
            self.variable(node, scope, kind)

    def _signature(self, node: Node | None) -> str:
        listed = [one for one in parts(node) if one.type == "parameter"]
        written = [f"{self.field_text(one, 'name')}:{self.field_text(one, 'type')}" for one in listed]
        return parameter_list([*written, "..."] if node and node.child_by_field_name("name") else written)

    @on("constructor_initializer")
    def _other_constructor(self, node: Node, scope: int) -> None:
        to_base = child_of_type(node, "base") is not None
        self.delegate(node, to_base, child_of_type(node, "argument_list"), scope)

    @on("property_declaration event_declaration")
    def _property(self, node: Node, scope: int) -> None:
        index, outer = self._item(node, node.type.removesuffix("_declaration"), scope), self.enter()
        declared = self.bound["value"] = self.type_field(node, index)
        self.give_value(index, scope, declared)
        self.visit_field(node, "accessors", index)
        if value := node.child_by_field_name("value"):
            self.initialize([value], index, declared)
        self.bound = outer

    @on("field_declaration event_field_declaration")
    def _fields(self, node: Node, scope: int) -> None:
        declaration = child_of_type(node, "variable_declaration") or node
        kind = "field" if node.type == "field_declaration" else "event"
        self._attributes(node, scope)
        declared = self.type_field(declaration, scope)
        for one in parts(declaration)[1:]:
            index = self.declare(one, kind, scope, self._visibility(node, scope))
            self.give_value(index, scope, declared)
            self.note_type(declaration.child_by_field_name("type"), index, declared, "typed_as")
            self.initialize(parts(one)[1:], index, declared)
