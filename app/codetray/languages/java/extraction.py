"""The extractor for Java's definitions and references."""

from collections import defaultdict
from collections.abc import Iterator
from typing import ClassVar

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, MODULE, OF_TYPE, SELF, UNKNOWN, Facts, Import
from codetray.languages.common.class_walker import count
from codetray.languages.common.jvm_marks import COMPONENT, CONSTRUCTOR, STATIC, TYPES, add_mark
from codetray.languages.common.typed_walker import (
    child_of_type,
    first_of,
    on,
    parameter_list,
    parts,
    parts_of,
)
from codetray.languages.java import lombok
from codetray.languages.java.expressions import JavaExpressionWalker

_BASES = {"superclass": "extends", "super_interfaces": "implements", "extends_interfaces": "implements"}


def extract(root: Node, source: bytes) -> Facts:
    walker = _JavaWalker(source)
    package = child_of_type(root, "package_declaration")
    walker.enter_package("".join(walker.text(name) for name in parts(package)[-1:]))
    return walker.read(root)


class _JavaWalker(JavaExpressionWalker):
    visibilities: ClassVar = {"public": "public", "protected": "protected", "private": "private"}

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._has_lombok = b"lombok" in source
        self._annotated_fields: dict[int, list[lombok.AnnotatedField]] = defaultdict(list)
        self._callables: dict[int, dict[int, lombok.Annotations]] = defaultdict(dict)
        self._superclasses: dict[int, str] = {}

    def _item(self, node: Node, kind: str, scope: int, parameters: str = "") -> int:
        modifiers = child_of_type(node, "modifiers")
        index = self.declare(node, kind, scope, self._visibility(modifiers), parameters)
        self.visit(modifiers, index)
        if any(self.text(one) == "@Override" for one in parts(modifiers)):
            add_mark(self.symbols[index], "override")
        return index

    def _visibility(self, modifiers: Node | None) -> str:
        return self.visibility(_keywords(modifiers), "package")

    def _annotations(self, node: Node) -> lombok.Annotations:
        annotations = parts(child_of_type(node, "modifiers"))
        return {
            self.field_text(one, "name").rpartition(".")[2]: self.field_text(one, "arguments")
            for one in annotations
        }

    def _generics(self, node: Node, scope: int) -> None:
        """Bind each type parameter to its first bound."""
        for parameter in parts_of(node, "type_parameters"):
            if name := child_of_type(parameter, "type_identifier"):
                self.bound[self.text(name)] = UNKNOWN
                bounds = self.visit_all(parts(child_of_type(parameter, "type_bound")), scope)
                self.bound[self.text(name)] = bounds[0] if bounds else UNKNOWN

    @on("package_declaration")
    def _package(self, node: Node, scope: int) -> None:
        self.visit_all(parts(node)[:-1], scope)

    @on("module_declaration")
    def _module(self, node: Node, scope: int) -> None:
        self.visit_field(node, "body", scope)

    @on("provides_module_directive uses_module_directive")
    def _service(self, node: Node, scope: int) -> None:
        for name in parts(node):
            self.named_type(name, scope, self.text(name))

    @on("import_declaration")
    def _import(self, node: Node, scope: int) -> None:
        path = "".join(self.text(one) for one in parts(node) if one.type != "asterisk")
        if child_of_type(node, "asterisk"):
            self.bring_in(node, node, "imports_module", Import(MODULE, "", path))
        else:
            module, _, name = path.rpartition(".")
            self.bring_in(node, node, "imports_symbol", Import(MODULE, name, module, name))
            if child_of_type(node, "static"):
                add_mark(self.references[-1], STATIC)

    @on("""class_declaration interface_declaration enum_declaration record_declaration
        annotation_type_declaration""")
    def _type(self, node: Node, scope: int) -> None:
        index, outer = self._item(node, node.type.removesuffix("_declaration"), scope), self.enter_class()
        self._generics(node, index)
        for child in node.named_children:
            if child.type in _BASES:
                for base in parts(child_of_type(child, "type_list") or child):
                    chain = self.visit_as(base, index, _BASES[child.type])
                    if child.type == "superclass":
                        self._superclasses[index] = chain.removesuffix(OF_TYPE)
            elif child.type == "permits":
                self.visit(child, index)
        self.visit_field(node, "body", index)
        for place, component in enumerate(parts_of(node, "parameters"), 1):
            self._record_component(component, index, place)
        self._generated(node, index)
        self.bound = outer

    def _generated(self, node: Node, index: int) -> None:
        """Record what the compiler and Lombok add to a type."""
        members = parts_of(node, "body")
        constructors = [one for one in members if one.type == "constructor_declaration"]
        if (base := child_of_type(node, "superclass")) and not constructors:
            self._base_constructor(base, index, index)
        if self._has_lombok:
            fields, callables = self._annotated_fields.pop(index, []), self._callables.pop(index, {})
            lombok.generate(self.symbols, index, self._annotations(node), fields, callables)

    def _base_constructor(self, node: Node, owner: int, scope: int) -> None:
        """Record the call of `super()` that a constructor makes without saying so."""
        if base := self._superclasses.get(owner):
            self.suggest(node, "instantiates", scope, base, 0, CONSTRUCTOR)

    def _record_component(self, node: Node, record: int, place: int) -> None:
        declarator = child_of_type(node, "variable_declarator")  # A last component may be `int... rest`.
        declared = next((one for one in parts(node) if one.type != "modifiers"), None)
        [index] = self._declare_fields(node, [declarator or node], declared, record, "private")
        field = self.symbols[index]
        add_mark(field, COMPONENT, str(place))
        field.value = FOREIGN if declarator and index != record else field.value
        if all(
            (one.parent, one.name, one.parameters) != (record, field.name, "()")
            for one in self.symbols[record:]
        ):
            accessor = self.declare(declarator or node, "method", record, "public", "()")
            self.give_value(accessor, record, field.value)

    @on("enum_constant")
    def _enum_constant(self, node: Node, scope: int) -> None:
        index = self.declare(node, "enum_constant", scope, "public")
        arguments = node.child_by_field_name("arguments")
        self.give_value(index, scope, SELF)
        self.visit(child_of_type(node, "modifiers"), index)
        name = node.child_by_field_name("name") or node
        self.suggest(name, "instantiates", index, self.symbols[scope].name, count(arguments), CONSTRUCTOR)
        self._visit_for(arguments, index, scope)
        self._anonymous_class(node, self.symbols[scope].name, scope)

    @on("""method_declaration constructor_declaration compact_constructor_declaration
        annotation_type_element_declaration""")
    def _method(self, node: Node, scope: int) -> None:
        parameters = [one for one in parts_of(node, "parameters") if one.type != "receiver_parameter"]
        kind = "constructor" if "constructor" in node.type else "method"
        index = self._item(node, kind, scope, parameter_list(map(self._parameter_type, parameters)))
        if self._has_lombok and index != scope:
            self._callables[scope][index] = self._annotations(node)
        outer = self.enter()
        self._generics(node, index)
        returned = self.visit_field(node, "type", index)
        self.note_type(node.child_by_field_name("type"), index, returned, "returns_type")
        # What a type variable stands for may have more members than its bound has.
        self.give_value(index, scope, UNKNOWN if self.field_text(node, "type") in self.bound else returned)
        types = parameter_list(map(self._compared_type, parameters))
        if types != self.symbols[index].parameters:
            add_mark(self.symbols[index], TYPES, types[1:-1])
        for one in parameters:
            self._variable(one, index, "param")
        self.visit(child_of_type(node, "throws"), index)
        self.visit_field(node, "value", index)
        body = node.child_by_field_name("body")
        if node.type == "compact_constructor_declaration" and (record := node.parent and node.parent.parent):
            self._compact_parameters(parts_of(record, "parameters"), index)
        elif body and kind == "constructor" and not child_of_type(body, "explicit_constructor_invocation"):
            self._base_constructor(first_of(body), scope, index)
        self.visit(body, index)
        self.bound = outer

    def _compact_parameters(self, components: list[Node], index: int) -> None:
        """Give a compact constructor its record's components as parameters, which hide the fields."""
        add_mark(self.symbols[index], TYPES, ",".join(map(self._compared_type, components)))
        for one in components:
            name = self.field_text(child_of_type(one, "variable_declarator") or one, "name")
            self.bound[name] = f"{SELF}.{name}"

    def _compared_type(self, parameter: Node) -> str:
        """Return a parameter's type as calls and overrides are matched against it."""
        written = self._parameter_type(parameter) + self.field_text(parameter, "dimensions")
        element = written.rstrip("[].")
        return f"T{written.removeprefix(element)}" if len(element) > 1 and element in self.bound else written

    def _parameter_type(self, node: Node) -> str:
        if node.type != "spread_parameter":
            return self.field_text(node, "type")
        return "".join("".join(self.text(one).split()) for one in parts(node)[-2:-1]) + "..."

    @on("field_declaration constant_declaration")
    def _fields(self, node: Node, scope: int) -> None:
        declared = node.child_by_field_name("type")
        visibility = self._visibility(child_of_type(node, "modifiers"))
        declarators = node.children_by_field_name("declarator")
        fields = self._declare_fields(node, declarators, declared, scope, visibility)
        for one, index in zip(declarators, fields, strict=True):
            self.bound.pop(self.field_text(one, "name"), None)  # It hides a local around its class.
            self._visit_for(one.child_by_field_name("value"), index, scope)

    def _declare_fields(
        self, node: Node, declarators: list[Node], declared: Node | None, scope: int, visibility: str
    ) -> Iterator[int]:
        """Define the fields that share a type, and yield the index of each."""
        since, chain = len(self.references), self.visit(declared, scope)
        uses = self.references[since:]
        for one in declarators:
            index = self._field(node, one, scope, visibility)
            self.give_value(index, scope, chain)
            self.note_member_type(declared, index, chain, uses)
            yield index

    def _field(self, node: Node, declarator: Node, scope: int, visibility: str) -> int:
        index = self.declare(declarator, "field", scope, visibility)
        modifiers = child_of_type(node, "modifiers")
        self.visit(modifiers, index)
        if self._has_lombok and index != scope:
            written = self.field_text(node, "type")
            field = lombok.AnnotatedField(
                index, self.symbols[index], written, _keywords(modifiers), self._annotations(node)
            )
            self._annotated_fields[scope].append(field)
        return index

    def _visit_for(self, node: Node | None, field: int, scope: int) -> None:
        """Read an initialiser. Its uses are the field's, but an anonymous class in it is the type's."""
        since = len(self.references)
        self.visit(node, scope)
        for reference in self.references[since:]:
            reference.source = field if reference.source == scope else reference.source


def _keywords(modifiers: Node | None) -> set[str]:
    return {one.type for one in modifiers.children} if modifiers else set()
