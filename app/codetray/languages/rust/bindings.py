"""Rust's patterns, and the blocks in which the names that they bind are in reach."""

from tree_sitter import Node

from codetray.graph.facts import BLOCK, UNKNOWN
from codetray.languages.common.typed_walker import BINDING, first_of, on, parts, parts_of
from codetray.languages.rust.marks import FIELD
from codetray.languages.rust.type_names import GENERICS, PATHS, RustTypeNames

_SAME_VALUE = ("mut_pattern", "ref_pattern", "reference_pattern", "captured_pattern")


class RustBindings(RustTypeNames):
    """The handlers for all that binds a local."""

    def field(self, node: Node, owner: str, name: Node | None, scope: int, kind: str = "reads") -> str:
        """Refer to a field of the chain `owner`, and return the longer chain."""
        if name is None or not name.type.endswith("identifier"):
            return UNKNOWN
        chain = self.member(node, owner, name, scope, kind)
        self.mark(FIELD)
        return chain

    def bind_parameter(self, node: Node, scope: int, kind: str) -> None:
        value = self.held_by(node.child_by_field_name("type"), scope)
        self.bind_pattern(node, node.child_by_field_name("pattern"), scope, value, kind)

    def bind_pattern(
        self, node: Node, whole: Node | None, scope: int, value: str = UNKNOWN, kind: str = "local"
    ) -> None:
        patterns = [(whole, value)] if whole else []
        while patterns:
            pattern, value = patterns.pop()
            if pattern.type in ("identifier", "shorthand_field_identifier"):
                if self.text(pattern)[:1].isupper():
                    self.name(pattern, scope)
                else:
                    self.bind(node, pattern, scope, value, kind)
            elif pattern.type in (*PATHS, *GENERICS, "type_identifier", "macro_invocation"):
                self.visit(pattern, scope)
            elif pattern.type == "struct_pattern":
                patterns += reversed(self._fields_in(pattern, scope))
            else:
                value = value if pattern.type in _SAME_VALUE else UNKNOWN
                patterns += ((one, value) for one in reversed(pattern.named_children))

    def _fields_in(self, pattern: Node, scope: int) -> list[tuple[Node, str]]:
        """Refer to the fields of a struct pattern, and return the pattern and the chain of each."""
        owner = self.visit_field(pattern, "type", scope)
        return [
            (one.child_by_field_name("pattern") or name, self.field(one, owner, name, scope))
            for one in parts(pattern)
            if one.type == "field_pattern" and (name := one.child_by_field_name("name"))
        ]

    @on("block")
    def _block(self, node: Node, scope: int) -> None:
        """Read a block. An inner one that holds items is a scope for them."""
        is_body = node.end_byte == self.symbols[scope].end
        if not is_body and any(_is_item(one) for one in node.named_children):
            scope = self.declare_hidden(node, BLOCK, "", scope)
        self.visit_block(node, scope)

    @on("while_expression match_arm")
    def _branch(self, node: Node, scope: int) -> None:
        self.visit_block(node, scope)

    @on("if_expression")
    def _if(self, node: Node, scope: int) -> None:
        outer = self.enter()
        self.visit_field(node, "condition", scope)
        self.visit_field(node, "consequence", scope)
        self.bound = outer
        self.visit_field(node, "alternative", scope)

    @on("let_declaration let_condition")
    def _let(self, node: Node, scope: int) -> None:
        value = self.visit_field(node, "value", scope)
        if declared := node.child_by_field_name("type"):
            value = self.held_by(declared, scope)
        self.visit_field(node, "alternative", scope)
        kind = "local" if node.type == "let_declaration" else BINDING
        self.bind_pattern(node, node.child_by_field_name("pattern"), scope, value, kind)

    @on("for_expression")
    def _for(self, node: Node, scope: int) -> None:
        self.visit_field(node, "value", scope)
        outer = self.enter()
        self.bind_pattern(node, node.child_by_field_name("pattern"), scope)
        self.visit_field(node, "body", scope)
        self.bound = outer

    @on("match_pattern")
    def _match_pattern(self, node: Node, scope: int) -> None:
        self.bind_pattern(node, first_of(node), scope, kind=BINDING)
        self.visit_field(node, "condition", scope)

    @on("closure_expression")
    def _closure(self, node: Node, scope: int) -> None:
        outer = self.enter()
        for one in parts_of(node, "parameters"):
            if one.type == "parameter":
                self.bind_parameter(one, scope, BINDING)
            else:
                self.bind_pattern(one, one, scope, kind=BINDING)
        self.visit_field(node, "return_type", scope)
        self.visit_field(node, "body", scope)
        self.bound = outer


def _is_item(node: Node) -> bool:
    return node.type == "use_declaration" or (node.type.endswith("_item") and "attribute" not in node.type)
