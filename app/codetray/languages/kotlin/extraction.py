"""The extractor for Kotlin's definitions and references."""

import re

from tree_sitter import Node

from codetray.graph.facts import INSTANCE, MODULE, OBJECT, OF_TYPE, SELF, UNKNOWN, Facts, Import
from codetray.languages.common.class_walker import count
from codetray.languages.common.jvm_marks import (
    COMPONENT,
    CONSTRUCTOR,
    PARAMETER,
    UNSURE,
    add_mark,
    has_mark,
)
from codetray.languages.common.typed_walker import child_of_type, first_of, on, parts
from codetray.languages.kotlin.expressions import THIS
from codetray.languages.kotlin.members import KotlinMemberWalker
from codetray.languages.kotlin.names import type_in


def extract(root: Node, source: bytes) -> Facts:
    walker = _KotlinWalker(source)
    walker.enter_package(walker.dotted(child_of_type(root, "package_header")))
    if root.is_error:
        walker.loose_names(root, MODULE)
    if root.is_error or child_of_type(root, "ERROR"):
        add_mark(walker.symbols[MODULE], UNSURE)  # What looks top-level may be a member.
    return walker.read(root)


class _KotlinWalker(KotlinMemberWalker):
    def dotted(self, node: Node | None) -> str:
        return ".".join(map(self.text, parts(node and child_of_type(node, "qualified_identifier"))))

    @on("import")
    def _import(self, node: Node, scope: int) -> None:
        path, alias = self.dotted(node), child_of_type(node, "identifier")
        module, _, name = path.rpartition(".")
        if child_of_type(node, "*"):
            self.bring_in(node, node, "imports_module", Import(MODULE, "", path))
        elif name:
            local = self.text(alias) if alias else name
            self.bring_in(node, node, "imports_symbol", Import(MODULE, local, module or ".", name))

    @on("file_annotation")
    def _file_annotation(self, node: Node, scope: int) -> None:
        self._annotation(node, scope)
        self._rename(self.text(node), MODULE)

    @on("type_alias")
    def _type_alias(self, node: Node, scope: int) -> None:
        if index := self._item(node, node.child_by_field_name("type"), "type", scope):
            outer = self.enter()
            self._generics(node, index)
            self._hold(index, self.visit(type_in(node), index))
            self.bound = outer

    @on("class_declaration object_declaration companion_object")
    def _class(self, node: Node, scope: int) -> None:
        name, is_companion = node.child_by_field_name("name"), node.type == "companion_object"
        is_enum = child_of_type(node, "enum_class_body")
        kind = "interface" if child_of_type(node, "interface") else "enum" if is_enum else "class"
        # A companion without a name gives its members and its bases to the class around it.
        index, outer = self._item(node, name, kind, scope) or scope, self.enter()
        self.blanked_names(node, index)
        if name and index != scope:
            self.bound[THIS] = self.bound[f"{THIS}@{self.text(name)}"] = f"{self.text(name)}.{INSTANCE}"
            if is_companion:
                add_mark(self.symbols[index], "companion")
        elif is_companion:
            self.visit(child_of_type(node, "modifiers"), scope)
        self._generics(node, index)
        parameters = self._primary_constructor(node, index) if index != scope else {}
        self._type_body(node, index, parameters)
        self.bound = outer

    def _primary_constructor(self, node: Node, owner: int) -> dict[str, str]:
        """Define a class's properties in its header, and return its other parameters with their chains."""
        constructor, outer = child_of_type(node, "primary_constructor"), self.enter()
        parameters = parts(constructor and child_of_type(constructor, "class_parameters"))
        self.visit(constructor and child_of_type(constructor, "modifiers"), owner)
        plain = {}
        for place, one in enumerate(parameters, 1):
            name, declared = child_of_type(one, "identifier"), type_in(one)
            is_property = child_of_type(one, "val") or child_of_type(one, "var")
            index = self._item(one, name, "property", owner) if is_property else None
            value = self.visit(declared, index or owner)
            is_vararg = self._is_vararg(child_of_type(one, "modifiers"))
            if index:
                add_mark(self.symbols[index], PARAMETER)
                if has_mark(self.symbols[owner], "data"):
                    add_mark(self.symbols[index], COMPONENT, str(place))
                self._hold(index, UNKNOWN if is_vararg else value)
            elif name:
                self.visit(child_of_type(one, "modifiers"), owner)
                plain[self.text(name)] = self.bound[self.text(name)] = UNKNOWN if is_vararg else value
            if child_of_type(one, "="):
                self.visit(parts(one)[-1], index or owner)
        if constructor:
            optional = sum(bool(child_of_type(one, "=")) for one in parameters)
            self._arity(
                owner, len(parameters), optional, [child_of_type(one, "modifiers") for one in parameters]
            )
        self.bound = outer
        return plain

    def _type_body(self, node: Node, index: int, parameters: dict[str, str]) -> None:
        """Read a type's bases and members. Only its initialisers see its constructor's `parameters`."""
        outer, initialising = self.bound, self.bound | parameters
        self.bound = initialising
        for base in parts(child_of_type(node, "delegation_specifiers")):
            self._base(base, index)
        for member in parts(child_of_type(node, "class_body") or child_of_type(node, "enum_class_body")):
            is_initialiser = member.type in ("property_declaration", "anonymous_initializer")
            self.bound = initialising if is_initialiser else outer
            self.visit(member, index)
        self.bound = outer

    def _base(self, node: Node, index: int) -> None:
        call = child_of_type(node, "constructor_invocation")
        named, arguments = type_in(call or node), call and child_of_type(call, "value_arguments")
        if delegation := child_of_type(node, "explicit_delegation"):
            named = type_in(delegation)
            self.visit_all(parts(delegation)[1:], index)
        if named is None:
            return
        if self.source[max(node.start_byte - 40, 0) : node.start_byte].split()[-1:] == [b"by"]:
            self._delegate_to(named, "calls" if call else "reads", index)
            chain = UNKNOWN
        else:
            chain = self.visit_as(named, index, "extends" if call else "implements")
        chain = chain.removesuffix(OF_TYPE)
        if call and chain != UNKNOWN:
            self.suggest(named, "instantiates", index, chain, count(arguments), CONSTRUCTOR)
        self.arguments(arguments, chain, index)

    def _delegate_to(self, node: Node, kind: str, scope: int) -> None:
        """Read the delegate in `class A : B by c`, which `prepare` has turned into a type."""
        self.visit_all((one for one in parts(node) if one.type != "identifier"), scope)
        first, *rest = [one for one in parts(node) if one.type == "identifier"] or [node]
        since, chain = len(self.references), self.name(first, scope)
        for name in rest:
            chain = self.member(node, chain, name, scope)
        self.call(node, chain, since, "method_call" if rest and kind == "calls" else kind)

    @on("object_literal")
    def _object_literal(self, node: Node, scope: int) -> None:
        bases = parts(child_of_type(node, "delegation_specifiers"))
        written = re.match(r"(?:\w+\.)*(\w+)", self.text(bases[0])) if bases else None
        index = self.declare_hidden(node, "class", written[1] if written else "object", scope, OBJECT)
        outer = self.enter()
        self.bound[THIS] = SELF
        self._type_body(node, index, {})
        self.bound = outer

    @on("enum_entry")
    def _enum_entry(self, node: Node, scope: int) -> None:
        index = self._item(node, child_of_type(node, "identifier"), "enum_constant", scope) or scope
        self.give_value(index, scope, SELF)
        enum, arguments = self.symbols[scope].name, child_of_type(node, "value_arguments")
        self.suggest(first_of(node), "instantiates", index, enum, count(arguments), CONSTRUCTOR)
        self.arguments(arguments, enum, index)
        if body := child_of_type(node, "class_body"):
            subclass = self.declare_hidden(body, "class", self.symbols[index].name, scope, OBJECT)
            self.refer(body, first_of(body), "extends", subclass, enum)
            self._type_body(node, subclass, {})
