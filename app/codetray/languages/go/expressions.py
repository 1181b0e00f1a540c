"""Go's types, expressions and statements."""

from collections.abc import Iterator
from itertools import zip_longest

from tree_sitter import Node

from codetray.graph.facts import BLOCK, FOREIGN, OF_TYPE, UNKNOWN, Reference
from codetray.languages.common.typed_walker import BINDING, TypedWalker, child_of_type, on, parts, parts_of
from codetray.languages.go.marks import CONCRETE, KEY
from codetray.languages.go.standard import BUILT_IN_TYPES, MAKERS

CONTAINERS = ("slice_type", "array_type", "implicit_length_array_type", "map_type")
_MAX_LITERAL_DEPTH = 8


class GoExpressions(TypedWalker):
    """The handlers for Go's types, expressions and statements."""

    literals = "interpreted_string_literal raw_string_literal int_literal float_literal rune_literal comment"

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.bound = dict.fromkeys(BUILT_IN_TYPES, FOREIGN) | {"error": f"error{OF_TYPE}"}
        self.imported: dict[str, str] = {}  # Each import's path, by the name that it gives.

    def reference_to(self, chain: str, since: int) -> Reference | None:
        return super().reference_to(chain.removesuffix(OF_TYPE) if chain.endswith(CONCRETE) else chain, since)

    @on("short_var_declaration")
    def _short_variables(self, node: Node, scope: int) -> None:
        for name, value in paired(parts_of(node, "left"), self.visit_all(parts_of(node, "right"), scope)):
            self.bind(node, name, scope, value)

    @on("range_clause receive_statement")
    def _range(self, node: Node, scope: int) -> None:
        self.visit_field(node, "right", scope)
        if any(child.type == ":=" for child in node.children):
            for name in parts_of(node, "left"):
                self.bind(node, name, scope, UNKNOWN)
        else:
            self._assign(node, scope)

    @on("type_switch_statement")
    def _type_switch(self, node: Node, scope: int) -> None:
        outer = self.enter()
        self.visit_field(node, "initializer", scope)
        self.visit_field(node, "value", scope)
        aliases = parts_of(node, "alias")
        for name in aliases:
            self.bind(name, name, scope, UNKNOWN, BINDING)
        for case in (one for one in node.named_children if one.type.endswith("_case")):
            around, types = self.enter(), self.visit_all(case.children_by_field_name("type"), scope)
            if len(types) == 1 and self.field_text(case, "type") != "nil":
                self.bound.update((self.text(name), types[0]) for name in aliases)
            self.visit(child_of_type(case, "statement_list"), self._scope_of(case, scope))
            self.bound = around
        self.bound = outer

    @on("if_statement for_statement expression_switch_statement")
    def _statement(self, node: Node, scope: int) -> None:
        self.visit_block(node, scope)

    @on("block expression_case default_case communication_case")
    def _block(self, node: Node, scope: int) -> None:
        self.visit_block(node, self._scope_of(node, scope))

    def _scope_of(self, block: Node, scope: int) -> int:
        """Return the scope of a block's statements, which is a new one only if they declare a type."""
        statements = child_of_type(block, "statement_list")
        has_type = statements and child_of_type(statements, "type_declaration")
        return self.declare_hidden(block, BLOCK, "", scope) if has_type else scope

    @on("assignment_statement")
    def _assignment(self, node: Node, scope: int) -> None:
        self._assign(node, scope)
        self.visit_field(node, "right", scope)

    def _assign(self, node: Node, scope: int) -> None:
        for target in parts_of(node, "left"):
            if self.text(target) != "_":
                self.visit_as(target, scope, "writes")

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

    @on("slice_type array_type implicit_length_array_type map_type channel_type")
    def _container_type(self, node: Node, scope: int) -> str:
        self.visit_all(node.named_children, scope)
        return FOREIGN

    @on("parameter_declaration variadic_parameter_declaration")
    def _parameter_of_a_type(self, node: Node, scope: int) -> None:
        self.visit_field(node, "type", scope)

    @on("pointer_type")
    def _pointer(self, node: Node, scope: int) -> str:
        return self._concrete(self._wrapper(node, scope) or UNKNOWN)

    def _concrete(self, chain: str) -> str:
        """Return the chain of a type that is known to be no interface."""
        is_imported = chain.partition(".")[0] in self.imported and chain.count(".") == 2
        return chain + OF_TYPE if is_imported and chain.endswith(OF_TYPE) else chain

    @on("parenthesized_type parenthesized_expression unary_expression literal_element")
    def _wrapper(self, node: Node, scope: int) -> str | None:
        inner = self.visit_all(parts(node), scope)
        return inner[0] if inner and not self.source.startswith(b"<-", node.start_byte) else None

    @on("type_assertion_expression type_conversion_expression")
    def _cast(self, node: Node, scope: int) -> str:
        self.visit_field(node, "operand", scope)
        since, kind = len(self.references), node.child_by_field_name("type")
        chain = self.visit(kind, scope)
        # The grammar takes the call `Map[int](rows)` for a conversion.
        if kind and kind.type == "generic_type" and node.type == "type_conversion_expression":
            return self.call(node, chain.removesuffix(OF_TYPE), since, "calls")
        return chain

    @on("selector_expression")
    def _selector(self, node: Node, scope: int) -> str:
        operand = node.child_by_field_name("operand")
        owner = self.text(operand) if operand and operand.type == "identifier" else UNKNOWN
        if owner not in self.imported or owner in self.bound:
            owner = self.visit(operand, scope)
        return self.member(node, owner, node.child_by_field_name("field"), scope)

    @on("call_expression")
    def _call(self, node: Node, scope: int) -> str:
        self.visit_field(node, "type_arguments", scope)
        since, chain = len(self.references), self.visit_field(node, "function", scope)
        owner = chain.rpartition(".")[0]
        is_method = owner and owner not in self.imported
        result = self.call(node, chain, since, "method_call" if is_method else "calls")
        arguments = self.visit_all(parts_of(node, "arguments"), scope)
        if self.imported.get(owner) in MAKERS:
            return FOREIGN
        return self._concrete(arguments[0]) if chain in ("new", "make") and arguments else result

    @on("composite_literal")
    def _composite(self, node: Node, scope: int) -> str:
        since, kind = len(self.references), node.child_by_field_name("type")
        chain = self.visit(kind, scope)
        self.call(node, chain, since, "instantiates")
        if body := node.child_by_field_name("body"):
            self._elements(body, scope, kind)
        return self._concrete(chain)

    @on("literal_value")
    def _elements(self, node: Node, scope: int, kind: Node | None = None, depth: int = 0) -> None:
        """Read the elements of a literal of the type `kind`, which is None if it is not written here."""
        while kind and kind.type in ("pointer_type", "generic_type"):
            kind = kind.named_child(0)
        is_container = kind is not None and kind.type in CONTAINERS
        for element in parts(node):
            key = next(iter(parts_of(element, "key")), None)
            if key and key.type == "identifier" and not is_container:
                self._field_key(element, key, scope, kind)
            elif key:
                self._element(key, scope, kind and kind.child_by_field_name("key"), depth)
            held = kind and (kind.child_by_field_name("element") or kind.child_by_field_name("value"))
            for value in parts_of(element, "value") if key else parts(element):
                self._element(value, scope, held, depth)

    def _element(self, node: Node, scope: int, kind: Node | None, depth: int) -> None:
        if node.type == "literal_value" and depth < _MAX_LITERAL_DEPTH:
            self._elements(node, scope, kind, depth + 1)
        else:
            self.visit(node, scope)

    def _field_key(self, element: Node, key: Node, scope: int, kind: Node | None) -> None:
        if kind is None or kind.type != "struct_type":
            written = self.text(kind) if kind else UNKNOWN
            owner = self.bound.get(written, written + OF_TYPE) if kind else UNKNOWN
            self.member(element, owner, key, scope, "writes")
            self.references[-1].marks = "" if self.text(key) in self.bound else KEY


def paired(names: list[Node], values: list[str]) -> Iterator[tuple[Node, str]]:
    """Pair the names on the left of an assignment with their values.

    In `a, b := f()` only the first result is known.
    """
    return ((name, value or UNKNOWN) for name, value in zip_longest(names, values) if name)
