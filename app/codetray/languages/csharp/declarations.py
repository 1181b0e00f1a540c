"""C#'s declarations."""

import re
from typing import ClassVar

from tree_sitter import Node

from codetray.graph.facts import MODULE, OF_TYPE, SELF, UNKNOWN, WILDCARD, Import
from codetray.languages.common.evident_types import type_name
from codetray.languages.common.typed_walker import child_of_type, first_of, on, parameter_list, parts
from codetray.languages.csharp import marks
from codetray.languages.csharp.marks import Slot
from codetray.languages.csharp.statements import CSharpStatements
from codetray.languages.csharp.type_names import NAMES, arity_of

_BODIES = ("block", "arrow_expression_clause", "accessor_list", "constructor_initializer")


class CSharpWalker(CSharpStatements):
    """The walker for C#, with the handlers for its declarations."""

    visibilities: ClassVar = {
        "public": "public",
        "protected": "protected",
        "internal": "package",
        "private": "private",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._namespace = ""
        self._first_bases: dict[int, str] = {}  # The only base of each type that can be a class.

    def _item(self, node: Node, kind: str, scope: int, parameters: str = "") -> int:
        index = self.declare(node, kind, scope, self._visibility(node, scope), parameters)
        arity = marks.arity_mark(len(parts(child_of_type(node, "type_parameter_list"))))
        self._add_marks(index, scope, *sorted(self._modifiers(node) & marks.MODIFIERS), arity)
        self._attributes(node, index)
        if interface := child_of_type(node, "explicit_interface_specifier"):
            self.visit(interface, index)
            self._add_marks(index, scope, marks.EXPLICIT)
        return index

    def _add_marks(self, index: int, scope: int, *more: str | Slot) -> None:
        if index != scope:
            self.symbols[index].marks = marks.add_marks(self.symbols[index].marks, *more)

    def _attributes(self, node: Node, scope: int) -> None:
        self.visit_all([one for one in node.named_children if one.type == "attribute_list"], scope)

    def _visibility(self, node: Node, scope: int) -> str:
        return self.visibility(self._modifiers(node), "package" if scope == MODULE else "private")

    def _modifiers(self, node: Node) -> set[str]:
        return {self.text(one) for one in node.named_children if one.type == "modifier"}

    def _generics(self, node: Node, scope: int) -> None:
        """Bind each type parameter to its first constraint."""
        parameters = parts(child_of_type(node, "type_parameter_list"))
        self.bound.update((self.field_text(one, "name"), UNKNOWN) for one in parameters)
        for one in parameters:
            self._attributes(one, scope)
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
        alias, named = self.field_text(node, "name"), (parts(node) or [node])[-1]
        is_global, is_static = (child_of_type(node, one) is not None for one in ("global", "static"))
        path = self.dotted(named, scope, may_be_nested=is_static)
        imported = Import(MODULE, alias or (WILDCARD if is_global else ""), path, marks=self._namespace)
        if alias and named.type in NAMES:
            imported.module, _, imported.member = path.rpartition(".")
            imported.exported = is_global
        elif alias:
            self.visit(named, scope)
        self.aliases.add(alias)
        if imported.exported:
            self.enter_package("")
        self.bring_in(node, node, "imports_module", imported)
        if is_static:
            self.suggest(named, "uses_type", scope, path, marks=marks.arity_mark(arity_of(named)))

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
        self._generics(node, index)
        if parameters := child_of_type(node, "parameter_list"):
            self._primary_constructor(node, parameters, index)
        self._bases(child_of_type(node, "base_list"), index)
        self.visit_field(node, "body", index)
        if child_of_type(node, "struct") and index != scope:
            self.declare_hidden(node, "constructor", self.symbols[index].name, index)  # What `new()` runs.
        self.bound = outer

    def _bases(self, node: Node | None, owner: int) -> None:
        for base in parts(node):
            is_called = base.type == "primary_constructor_base_type"
            if base.type != "argument_list":
                chain = self.type_of(
                    base.child_by_field_name("type") if is_called else base, owner, "extends"
                )
                self._first_bases.setdefault(owner, chain)
            if is_called or base.type == "argument_list":
                arguments = child_of_type(base, "argument_list") or base
                self._run_constructor(base, self._first_bases.get(owner, UNKNOWN), arguments, owner)

    def _primary_constructor(self, node: Node, parameters: Node, owner: int) -> None:
        """Define a primary constructor's parameters.

        Its parameters are in reach throughout the type, and are properties if that is a record.
        """
        name = self.field_text(node, "name")
        index = self.define(parameters, "constructor", name, owner, "public", "", self._signature(parameters))
        self._add_marks(index, owner, *self._parameters(parameters, index))
        for one in parts(parameters) if node.type == "record_declaration" else ():
            if one.type == "parameter":
                index = self.declare(one, "property", owner, "public")
                self.give_value(index, owner, self.bound.pop(self.field_text(one, "name"), UNKNOWN))
                self._add_marks(index, owner, marks.POSITIONAL)

    @on("enum_member_declaration")
    def _enum_member(self, node: Node, scope: int) -> None:
        index = self.declare(node, "enum_constant", scope)
        self.give_value(index, scope, SELF)
        self._attributes(node, index)
        self.visit_field(node, "value", scope)

    @on("method_declaration constructor_declaration local_function_statement delegate_declaration")
    def _method(self, node: Node, scope: int) -> None:
        kind = "method" if node.type == "local_function_statement" else node.type.removesuffix("_declaration")
        signature = "" if kind == "delegate" else self._signature(node.child_by_field_name("parameters"))
        index = self._item(node, kind, scope, signature)
        returned, slots = self._body(node, index, "param")
        if kind != "delegate":
            self._add_marks(index, scope, *slots, "" if self._is_inferred(node) else marks.NOT_INFERRED)
        if kind == "method":
            self.give_value(index, scope, returned)

    def _is_inferred(self, method: Node) -> bool:
        """Return whether a call's arguments can tell all of a method's type arguments."""
        names = {self.field_text(one, "name") for one in parts(child_of_type(method, "type_parameter_list"))}
        parameters = method.child_by_field_name("parameters")
        return not (names and parameters) or names <= set(re.findall(r"\w+", self.text(parameters)))

    @on("operator_declaration conversion_operator_declaration indexer_declaration destructor_declaration")
    def _unnamed_member(self, node: Node, scope: int) -> None:
        self._attributes(node, scope)
        self.visit(child_of_type(node, "explicit_interface_specifier"), scope)
        self._body(node, scope, "local")

    @on("extension_declaration")
    def _extension_block(self, node: Node, scope: int) -> None:
        outer, since = self.enter(), len(self.symbols)
        self._generics(node, scope)
        receiver = child_of_type(node, "receiver_parameter")
        extended = type_name(self.variable(receiver, scope)) if receiver else ""
        self.visit(child_of_type(node, "extension_body"), scope)
        for index in range(since, len(self.symbols)):
            if self.symbols[index].parent == scope:
                self._add_marks(index, scope, Slot("this", extended, marks.RECEIVER))
        self.bound = outer

    def _body(self, node: Node, scope: int, parameter_kind: str) -> tuple[str, list[Slot]]:
        """Read a member's parameters and body, and return the type of its result and the parameters."""
        outer = self.enter()
        self._generics(node, scope)
        returned = self._result(node, scope)
        slots = self._parameters(node.child_by_field_name("parameters"), scope, parameter_kind)
        self.visit_all([one for one in node.named_children if one.type in _BODIES], scope)
        self.bound = outer
        return returned, slots

    def _result(self, member: Node, scope: int) -> str:
        """Read a member's type. If that is a type parameter, a caller gets more than its constraint."""
        written = member.child_by_field_name("returns") or member.child_by_field_name("type")
        chain = self.type_of(written, scope)
        return UNKNOWN if written and self.text(written).removesuffix("?") in self.bound else chain

    def _parameters(self, node: Node | None, scope: int, kind: str = "param") -> list[Slot]:
        slots = [
            Slot(
                self.field_text(one, "name"),
                type_name(self.variable(one, scope, kind)),
                self._passing(one),
            )
            for one in parts(node)
            if one.type == "parameter"
        ]
        if node and node.child_by_field_name("name"):  # The grammar gives `params` no node of its own.
            self.variable(node, scope, kind)
            written = self.field_text(node, "type").replace(":", ".")
            slots.append(Slot(self.field_text(node, "name"), written, marks.VARIADIC))
        return slots

    def _passing(self, parameter: Node) -> str:
        if "this" in self._modifiers(parameter):
            return marks.RECEIVER
        return marks.OPTIONAL if child_of_type(parameter, "=") else ""

    def _signature(self, node: Node | None) -> str:
        listed = [one for one in parts(node) if one.type == "parameter"]
        written = [f"{self.field_text(one, 'name')}:{self.field_text(one, 'type')}" for one in listed]
        return parameter_list([*written, "..."] if node and node.child_by_field_name("name") else written)

    @on("constructor_initializer")
    def _other_constructor(self, node: Node, scope: int) -> None:
        owner = self.symbols[scope].parent
        if child_of_type(node, "base"):
            chain = self._first_bases.get(owner, UNKNOWN)
        else:
            kind = self.symbols[owner]
            chain = kind.name + OF_TYPE * (marks.read_marks(kind.marks).arity + 1)
        self._run_constructor(node, chain, child_of_type(node, "argument_list"), scope)

    def _run_constructor(self, node: Node, chain: str, arguments: Node | None, scope: int) -> None:
        """Record that one constructor calls another, under the type's name, which `new` would use."""
        since = len(self.references)
        self.note_type(first_of(node), scope, chain, "instantiates")
        self.call(node, chain, since, "instantiates")
        self.pass_arguments(self.reference_to(chain, since), parts(arguments), scope)

    @on("property_declaration event_declaration")
    def _property(self, node: Node, scope: int) -> None:
        index, outer = self._item(node, node.type.removesuffix("_declaration"), scope), self.enter()
        since = len(self.references)
        declared = self.bound["value"] = self._result(node, scope)
        self.note_member_type(node.child_by_field_name("type"), index, declared, self.references[since:])
        self.give_value(index, scope, declared)
        self.visit_field(node, "accessors", index)
        if value := node.child_by_field_name("value"):
            self.initialize([value], index, declared)
        self.bound = outer

    @on("field_declaration event_field_declaration")
    def _fields(self, node: Node, scope: int) -> None:
        declaration = child_of_type(node, "variable_declaration") or node
        kind = "field" if node.type == "field_declaration" else "event"
        since, declared = len(self.references), self.type_field(declaration, scope)
        uses = self.references[since:]
        for one in parts(declaration)[1:]:
            index = self.declare(one, kind, scope, self._visibility(node, scope))
            self.give_value(index, scope, declared)
            self._add_marks(index, scope, *sorted(self._modifiers(node) & marks.MODIFIERS))
            self._attributes(node, index)
            self.note_member_type(declaration.child_by_field_name("type"), index, declared, uses)
            self.initialize(parts(one)[1:], index, declared)
