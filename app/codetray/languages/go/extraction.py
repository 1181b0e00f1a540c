"""The extractor for Go's definitions and references."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, INSTANCE, MODULE, UNKNOWN, WILDCARD, Facts, Import
from codetray.languages.common.typed_walker import (
    TypedWalker,
    child_of_type,
    on,
    parameter_list,
    parts,
    parts_of,
)

_KINDS = {"struct_type": "struct", "interface_type": "interface"}
_BUILT_IN_TYPES = dict.fromkeys(
    re.findall(
        r"\w+",
        """any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune
        string uint uint8 uint16 uint32 uint64 uintptr""",
    ),
    FOREIGN,
)
_USUAL_NAME = re.compile(r"(?:go-)?([^/]*?)(?:-go|\.go|[./]v\d+)*$")
_RECEIVER_TYPE = re.compile(r"\w+")


def extract(root: Node, source: bytes) -> Facts:
    walker = _GoWalker(source)
    facts = walker.read(root)
    walker.name_extensions()
    return facts


class _GoWalker(TypedWalker):
    literals = "interpreted_string_literal raw_string_literal int_literal float_literal rune_literal comment"

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.bound = _BUILT_IN_TYPES.copy()
        self._imported: set[str] = set()

    def _item(self, node: Node, kind: str, scope: int, parameters: str = "") -> int:
        return self.declare(node, kind, scope, _visibility(self.field_text(node, "name")), parameters)

    @on("package_clause")
    def _package(self, node: Node, scope: int) -> None:
        self.facts.packages += map(self.text, parts(node))

    @on("import_spec")
    def _import(self, node: Node, scope: int) -> None:
        path, name = self.field_text(node, "path").strip('"`'), self.field_text(node, "name")
        usual = _USUAL_NAME.search(path[-200:])
        local = {"": usual[1] if usual else "", "_": "", ".": WILDCARD}.get(name, name)
        self._imported.add(local)
        self.bring_in(node, node, "imports_module", Import(MODULE, local, path))

    @on("type_spec type_alias")
    def _type(self, node: Node, scope: int) -> None:
        body = node.child_by_field_name("type")
        index, outer = self._item(node, _KINDS.get(body.type if body else "", "type"), scope), self.enter()
        self._generics(node, index)
        if body and body.type in _KINDS:
            self._members(body, index)
        elif (chain := self.visit(body, index)) and node.type == "type_alias":
            self.give_value(index, scope, chain)
        self.bound = outer

    def _members(self, body: Node, owner: int) -> None:
        for member in parts(child_of_type(body, "field_declaration_list") or body):
            if member.type == "method_elem":
                self._callable(member, "method", owner)
            elif names := member.children_by_field_name("name"):
                value = self.visit_field(member, "type", owner)
                for name in map(self.text, names):
                    self.give_value(
                        self.define(member, "field", name, owner, _visibility(name)), owner, value
                    )
            elif member.type == "type_elem" and member.named_child_count == 1:
                self.visit_as(member.named_child(0), owner, "extends")
            elif embedded := member.child_by_field_name("type"):
                value = self.visit_as(embedded, owner, "extends")
                name = self.text(embedded).partition("[")[0].rpartition(".")[2]
                self.declare_hidden(member, "field", name, owner, value)
            else:
                self.visit(member, owner)

    def _generics(self, node: Node, scope: int) -> None:
        for one in parts_of(node, "type_parameters"):
            self.bound.update((self.text(name), UNKNOWN) for name in one.children_by_field_name("name"))
            self.visit_field(one, "type", scope)

    @on("function_declaration")
    def _function(self, node: Node, scope: int) -> None:
        self._callable(node, "func", scope)

    @on("method_declaration")
    def _method(self, node: Node, scope: int) -> None:
        receiver = "".join(self.field_text(one, "type") for one in parts_of(node, "receiver"))
        name, *generics = _RECEIVER_TYPE.findall(receiver) or ["_"]
        outer = self.enter()
        self.bound.update(dict.fromkeys(generics, UNKNOWN))
        self._callable(node, "method", self.declare_hidden(node, "struct", name, scope, f"{name}.{INSTANCE}"))
        self.bound = outer

    def _callable(self, node: Node, kind: str, scope: int) -> None:
        index = self._item(node, kind, scope, parameter_list(self._signature(node)))
        self.give_value(index, scope, self._body(node, index, "param"))

    @on("func_literal")
    def _closure(self, node: Node, scope: int) -> None:
        self._body(node, scope, "local")

    def _body(self, node: Node, scope: int, parameter_kind: str) -> str:
        """Read a function's signature and body, and return the type of its first result."""
        outer = self.enter()
        self._generics(node, scope)
        result = node.child_by_field_name("result")
        has_list = result and result.type == "parameter_list"
        results = parts(result) if has_list else []
        parameters = [*parts_of(node, "receiver"), *parts_of(node, "parameters")]
        # All types are read before any name is bound, for the sake of `func f(url *url.URL) url.Values`.
        types = [self.visit_field(one, "type", scope) for one in (*results, *parameters)]
        returned = types[0] if results else self.visit(result, scope)
        for one, value in zip((*results, *parameters), types, strict=True):
            held = FOREIGN if one.type == "variadic_parameter_declaration" else value
            for name in one.children_by_field_name("name"):
                self.bind(one, name, scope, held, "local" if one in results else parameter_kind)
        self.visit_field(node, "body", scope)
        self.bound = outer
        return returned

    def _signature(self, node: Node) -> Iterator[str]:
        for one in parts_of(node, "parameters"):
            if one.type == "variadic_parameter_declaration":
                yield "..."
                continue
            written = self.field_text(one, "type")
            for name in [self.text(name) for name in one.children_by_field_name("name")] or ["_"]:
                yield written if name == "_" else f"{name}:{written}"

    @on("const_spec var_spec")
    def _variables(self, node: Node, scope: int) -> None:
        names = [name for name in node.children_by_field_name("name") if name.is_named]
        values = self.visit_all(parts_of(node, "value"), scope)
        if declared := node.child_by_field_name("type"):
            values = [self.visit(declared, scope)] * len(names)
        for name, value in _paired(names, values):
            if scope != MODULE:
                self.bind(node, name, scope, value)
            elif (text := self.text(name)) != "_":
                kind = node.type.removesuffix("_spec")
                self.give_value(self.define(node, kind, text, scope, _visibility(text)), scope, value)

    @on("short_var_declaration")
    def _short_variables(self, node: Node, scope: int) -> None:
        for name, value in _paired(parts_of(node, "left"), self.visit_all(parts_of(node, "right"), scope)):
            self.bind(node, name, scope, value)

    @on("range_clause receive_statement")
    def _range(self, node: Node, scope: int) -> None:
        self.visit_field(node, "right", scope)
        if any(child.type == ":=" for child in node.children):
            for name in parts_of(node, "left"):
                self.bind(node, name, scope, UNKNOWN)

    @on("type_switch_statement")
    def _type_switch(self, node: Node, scope: int) -> None:
        outer = self.enter()
        self.visit_field(node, "initializer", scope)
        self.visit_field(node, "value", scope)
        for name in parts_of(node, "alias"):
            self.bind(name, name, scope, UNKNOWN)
        self.visit_all([one for one in node.named_children if one.type.endswith("_case")], scope)
        self.bound = outer

    @on("""block if_statement for_statement expression_switch_statement
        expression_case type_case default_case communication_case""")
    def _block(self, node: Node, scope: int) -> None:
        self.visit_block(node, scope)

    @on("assignment_statement")
    def _assignment(self, node: Node, scope: int) -> None:
        for target in parts_of(node, "left"):
            if self.text(target) != "_":
                self.visit_as(target, scope, "writes")
        self.visit_field(node, "right", scope)

    @on("identifier")
    def _identifier(self, node: Node, scope: int) -> str:
        return self.name(node, scope)

    @on("type_identifier qualified_type")
    def _type_name(self, node: Node, scope: int) -> str:
        return self.named_type(node, scope, self.text(node))

    @on("generic_type")
    def _generic_type(self, node: Node, scope: int) -> str:
        self.visit_field(node, "type_arguments", scope)
        return self.visit_field(node, "type", scope)

    @on("slice_type array_type map_type channel_type function_type")
    def _container_type(self, node: Node, scope: int) -> str:
        self.visit_all(node.named_children, scope)
        return FOREIGN

    @on("parameter_declaration variadic_parameter_declaration")
    def _parameter_of_a_type(self, node: Node, scope: int) -> None:
        self.visit_field(node, "type", scope)

    @on("pointer_type parenthesized_type parenthesized_expression unary_expression literal_element")
    def _wrapper(self, node: Node, scope: int) -> str | None:
        inner = self.visit_all(parts(node), scope)
        return inner[0] if inner and not self.source.startswith(b"<-", node.start_byte) else None

    @on("type_assertion_expression type_conversion_expression")
    def _cast(self, node: Node, scope: int) -> str:
        self.visit_field(node, "operand", scope)
        return self.visit_field(node, "type", scope)

    @on("selector_expression")
    def _selector(self, node: Node, scope: int) -> str:
        operand = node.child_by_field_name("operand")
        owner = self.text(operand) if operand and operand.type == "identifier" else UNKNOWN
        if owner not in self._imported or owner in self.bound:
            owner = self.visit(operand, scope)
        return self.member(node, owner, node.child_by_field_name("field"), scope)

    @on("call_expression")
    def _call(self, node: Node, scope: int) -> str:
        self.visit_field(node, "type_arguments", scope)
        since, chain = len(self.references), self.visit_field(node, "function", scope)
        owner = chain.rpartition(".")[0]
        is_method = owner and owner not in self._imported
        result = self.call(node, chain, since, "method_call" if is_method else "calls")
        arguments = self.visit_all(parts_of(node, "arguments"), scope)
        return arguments[0] if chain in ("new", "make") and arguments else result

    @on("composite_literal")
    def _composite(self, node: Node, scope: int) -> str:
        since, chain = len(self.references), self.visit_field(node, "type", scope)
        self.call(node, chain, since, "instantiates")
        if body := node.child_by_field_name("body"):
            self._elements(body, scope, chain)
        return chain

    @on("literal_value")
    def _elements(self, node: Node, scope: int, owner: str = UNKNOWN) -> None:
        """Read the elements of a composite literal.

        A key that is a bare name is a field, unless the literal is a map or a slice.
        """
        for element in node.named_children:
            key = next(iter(parts_of(element, "key")), None)
            if key and key.type == "identifier" and owner != FOREIGN:
                self.member(element, owner, key, scope, "writes")
                self.visit_field(element, "value", scope)
            else:
                self.visit(element, scope)


def _paired(names: list[Node], values: list[str]) -> Iterator[tuple[Node, str]]:
    """Pair the names on the left of an assignment with their values.

    In `a, b := f()` only the first result is known.
    """
    return ((name, value or UNKNOWN) for name, value in zip_longest(names, values) if name)


def _visibility(name: str) -> str:
    return "public" if name[:1].isupper() else "module"
