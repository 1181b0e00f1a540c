"""The extractor for Java's definitions and references."""

from typing import ClassVar

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, INSTANCE, MODULE, SELF, UNKNOWN, Facts, Import
from codetray.languages.common.class_walker import ClassWalker, count
from codetray.languages.common.typed_walker import (
    child_of_type,
    first_of,
    on,
    parameter_list,
    parts,
    parts_of,
)

_BASES = {"superclass": "extends", "super_interfaces": "implements", "extends_interfaces": "implements"}


def extract(root: Node, source: bytes) -> Facts:
    walker = _JavaWalker(source)
    package = child_of_type(root, "package_declaration")
    walker.enter_package("".join(walker.text(name) for name in parts(package)[-1:]))
    return walker.read(root)


class _JavaWalker(ClassWalker):
    literals = """string_literal character_literal decimal_integer_literal integral_type boolean_type
        floating_point_type void_type line_comment block_comment package_declaration module_declaration
        break_statement continue_statement"""
    visibilities: ClassVar = {"public": "public", "protected": "protected", "private": "private"}

    def _item(self, node: Node, kind: str, scope: int, parameters: str = "") -> int:
        modifiers = child_of_type(node, "modifiers")
        index = self.declare(node, kind, scope, self._visibility(modifiers), parameters)
        self.visit(modifiers, index)
        return index

    def _visibility(self, modifiers: Node | None) -> str:
        return self.visibility({one.type for one in modifiers.children} if modifiers else set(), "package")

    def _generics(self, node: Node, scope: int) -> None:
        """Bind each type parameter to its first bound."""
        for parameter in parts_of(node, "type_parameters"):
            if name := child_of_type(parameter, "type_identifier"):
                self.bound[self.text(name)] = UNKNOWN
                bounds = self.visit_all(parts(child_of_type(parameter, "type_bound")), scope)
                self.bound[self.text(name)] = bounds[0] if bounds else UNKNOWN

    @on("import_declaration")
    def _import(self, node: Node, scope: int) -> None:
        path = "".join(self.text(one) for one in parts(node) if one.type != "asterisk")
        if child_of_type(node, "asterisk"):
            self.bring_in(node, node, "imports_module", Import(MODULE, "", path))
        else:
            module, _, name = path.rpartition(".")
            self.bring_in(node, node, "imports_symbol", Import(MODULE, name, module, name))

    @on("""class_declaration interface_declaration enum_declaration record_declaration
        annotation_type_declaration""")
    def _type(self, node: Node, scope: int) -> None:
        index, outer = self._item(node, node.type.removesuffix("_declaration"), scope), self.enter()
        self._generics(node, index)
        for child in node.named_children:
            if child.type in _BASES:
                for base in parts(child_of_type(child, "type_list") or child):
                    self.visit_as(base, index, _BASES[child.type])
            elif child.type == "permits":
                self.visit(child, index)
        self.visit_field(node, "body", index)
        for component in parts_of(node, "parameters"):
            self._record_component(component, index)
        self.bound = outer

    def _record_component(self, node: Node, record: int) -> None:
        value, name = self.visit_field(node, "type", record), self.field_text(node, "name")
        self.give_value(self.declare(node, "field", record, "private"), record, value)
        if all(
            (one.parent, one.name, one.parameters) != (record, name, "()") for one in self.symbols[record:]
        ):
            self.give_value(self.declare(node, "method", record, "public", "()"), record, value)

    @on("enum_constant")
    def _enum_constant(self, node: Node, scope: int) -> None:
        self.give_value(self.declare(node, "enum_constant", scope, "public"), scope, SELF)
        self.visit_field(node, "arguments", scope)
        self._anonymous_class(node, self.symbols[scope].name, scope)

    def _anonymous_class(self, node: Node, base: str, scope: int) -> None:
        if body := child_of_type(node, "class_body"):
            index = self.declare_hidden(body, "class", base.rpartition(".")[2], scope)
            self.refer(node, first_of(body), "extends", index, base)
            self.visit_block(body, index)

    @on("""method_declaration constructor_declaration compact_constructor_declaration
        annotation_type_element_declaration""")
    def _method(self, node: Node, scope: int) -> None:
        parameters = [one for one in parts_of(node, "parameters") if one.type != "receiver_parameter"]
        kind = "constructor" if "constructor" in node.type else "method"
        index = self._item(node, kind, scope, parameter_list(map(self._parameter_type, parameters)))
        outer = self.enter()
        self._generics(node, index)
        returned = self.visit_field(node, "type", index)
        self.note_type(node.child_by_field_name("type"), index, returned, "returns_type")
        self.give_value(index, scope, returned)
        for one in parameters:
            self._variable(one, index, "param")
        self.visit(child_of_type(node, "throws"), index)
        self.visit_field(node, "body", index)
        self.bound = outer

    def _parameter_type(self, node: Node) -> str:
        if node.type != "spread_parameter":
            return self.field_text(node, "type")
        return "".join("".join(self.text(one).split()) for one in parts(node)[-2:-1]) + "..."

    @on("field_declaration constant_declaration")
    def _fields(self, node: Node, scope: int) -> None:
        modifiers, declared = child_of_type(node, "modifiers"), node.child_by_field_name("type")
        self.visit(modifiers, scope)
        value = self.visit(declared, scope)
        for one in node.children_by_field_name("declarator"):
            index = self.declare(one, "field", scope, self._visibility(modifiers))
            self.bound.pop(self.field_text(one, "name"), None)  # It hides a local around its class.
            self.give_value(index, scope, value)
            self.note_type(declared, index, value, "typed_as")
            self.visit_field(one, "value", scope)

    @on("local_variable_declaration")
    def _locals(self, node: Node, scope: int) -> None:
        declared = self.visit_field(node, "type", scope)
        for one in node.children_by_field_name("declarator"):
            value = self.visit_field(one, "value", scope)
            is_inferred = self.field_text(node, "type") == "var"
            self.bind(one, one.child_by_field_name("name"), scope, value if is_inferred else declared)

    @on(
        """formal_parameter spread_parameter catch_formal_parameter resource
        type_pattern record_pattern_component"""
    )
    def _variable(self, node: Node, scope: int, kind: str = "local") -> None:
        declarator = child_of_type(node, "variable_declarator")
        name = (declarator or node).child_by_field_name("name") or child_of_type(node, "identifier")
        chains = [self.visit(one, scope) for one in parts(node) if one not in (name, declarator)]
        known = next((chain for chain in chains if chain != UNKNOWN), UNKNOWN)
        if chains:  # Or it is `try (stream)`, which declares nothing.
            self.bind(node, name, scope, FOREIGN if declarator else known, kind)

    @on("enhanced_for_statement")
    def _for_each(self, node: Node, scope: int) -> None:
        self.visit_field(node, "value", scope)
        outer, name = self.enter(), node.child_by_field_name("name")
        self.bind(name or node, name, scope, self.visit_field(node, "type", scope))
        self.visit_field(node, "body", scope)
        self.bound = outer

    @on("instanceof_expression")
    def _instance_of(self, node: Node, scope: int) -> None:
        self.visit_field(node, "left", scope)
        self.visit_field(node, "pattern", scope)
        self.bind(node, node.child_by_field_name("name"), scope, self.visit_field(node, "right", scope))

    @on("lambda_expression")
    def _lambda(self, node: Node, scope: int) -> None:
        outer, parameters = self.enter(), node.child_by_field_name("parameters")
        for one in [parameters] if parameters and parameters.type == "identifier" else parts(parameters):
            if one.type == "identifier":
                self.bind(one, one, scope, UNKNOWN)
            else:
                self.visit(one, scope)
        self.visit_field(node, "body", scope)
        self.bound = outer

    @on("annotation marker_annotation")
    def _annotation(self, node: Node, scope: int) -> None:
        if name := node.child_by_field_name("name"):
            self.refer(node, name, "annotates", scope, self.text(name))
        for argument in parts_of(node, "arguments"):
            self.visit(argument.child_by_field_name("value") or argument, scope)

    @on("type_identifier scoped_type_identifier")
    def _type_name(self, node: Node, scope: int) -> str | None:
        name = self.text(node)
        return self.named_type(node, scope, name) if name != "var" and "<" not in name else None

    @on("generic_type annotated_type catch_type")
    def _composed_type(self, node: Node, scope: int) -> str | None:
        chains = self.visit_all(reversed(parts(node)), scope)
        is_choice = node.type == "catch_type" and len(chains) > 1
        return None if is_choice else next((one for one in reversed(chains) if one != UNKNOWN), None)

    @on("array_type")
    def _array_type(self, node: Node, scope: int) -> str:
        self.visit_field(node, "element", scope)
        return FOREIGN

    @on("cast_expression")
    def _cast(self, node: Node, scope: int) -> str:
        self.visit_field(node, "value", scope)
        return self.visit_field(node, "type", scope)

    @on("field_access")
    def _field_access(self, node: Node, scope: int) -> str:
        owner, name = self.visit_field(node, "object", scope), node.child_by_field_name("field")
        return owner if name and name.type == "this" else self.member(node, owner, name, scope)

    @on("method_invocation")
    def _call(self, node: Node, scope: int) -> str:
        receiver, name = node.child_by_field_name("object"), node.child_by_field_name("name")
        arguments, since = node.child_by_field_name("arguments"), len(self.references)
        if receiver:
            chain = self.member(node, self.visit(receiver, scope), name, scope)
        else:
            chain = self.field_text(node, "name")  # A local does not hide a method.
            self.refer(node, name or node, "calls", scope, chain)
        result = self.call(node, chain, since, "method_call" if receiver else "calls", count(arguments))
        self.visit(arguments, scope)
        return result

    @on("method_reference")
    def _method_reference(self, node: Node, scope: int) -> None:
        first, *_, last = node.children
        if last.type == "new":
            self.visit_as(first, scope, "references")
        else:
            self.member(node, self.visit(first, scope), last, scope, "method_call")

    @on("object_creation_expression")
    def _new(self, node: Node, scope: int) -> str:
        since, chain = len(self.references), self.visit_field(node, "type", scope)
        arguments = node.child_by_field_name("arguments")
        self.call(node, chain, since, "instantiates", count(arguments))
        self.visit(arguments, scope)
        self._anonymous_class(node, chain.removesuffix(f".{INSTANCE}"), scope)
        return chain

    @on("explicit_constructor_invocation")
    def _other_constructor(self, node: Node, scope: int) -> None:
        to_base = self.field_text(node, "constructor") == "super"
        self.delegate(node, to_base, node.child_by_field_name("arguments"), scope)
