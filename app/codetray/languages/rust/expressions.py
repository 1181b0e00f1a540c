"""Rust's expressions."""

from tree_sitter import Node

from codetray.graph.facts import SELF, UNKNOWN
from codetray.languages.common.typed_walker import first_of, on, parts_of
from codetray.languages.rust.bindings import RustBindings
from codetray.languages.spec import word_set

PINNED_SELF = "Pin<self>"  # This is bound in a method that takes `self` in a `Pin`.
_METHODS_OF_PIN = word_set("as_mut as_ref get_mut get_ref get_unchecked_mut")


class RustExpressions(RustBindings):
    """The handlers for Rust's expressions."""

    @on("reference_expression")
    def _borrow(self, node: Node, scope: int) -> str:
        return self.visit_field(node, "value", scope)

    @on("type_cast_expression")
    def _cast(self, node: Node, scope: int) -> str:
        self.visit_field(node, "value", scope)
        return self.visit_field(node, "type", scope)

    @on("identifier")
    def _identifier(self, node: Node, scope: int) -> str:
        return self.name(node, scope)

    @on("self")
    def _self(self, node: Node, scope: int) -> str:
        return SELF

    @on("scoped_identifier")
    def _value_path(self, node: Node, scope: int) -> str:
        path, name = node.child_by_field_name("path"), node.child_by_field_name("name")
        owner = self.path(path, scope, goes_on=True)
        if path and owner.rpartition(".")[2][:1].isupper():
            is_new = name and self.text(name) == "new"
            self.refer(path, path, "instantiates" if is_new else "references", scope, owner)
        return self.member(node, owner, name, scope)

    @on("field_expression")
    def _field(self, node: Node, scope: int) -> str:
        owner = self.visit_field(node, "value", scope)
        is_stray = owner.isidentifier() and owner.islower()  # It is a local that a macro has bound.
        return self.field(node, UNKNOWN if is_stray else owner, node.child_by_field_name("field"), scope)

    @on("generic_function")
    def _turbofish(self, node: Node, scope: int) -> str:
        self.visit_field(node, "type_arguments", scope)
        return self.visit_field(node, "function", scope)

    @on("call_expression")
    def _call(self, node: Node, scope: int) -> str:
        since, function = len(self.references), node.child_by_field_name("function")
        if function and self._unwraps_pin(function):
            return SELF
        chain = self.visit(function, scope)
        if function and function.type == "generic_function":
            function = function.child_by_field_name("function")
        kind = "method_call" if function and function.type == "field_expression" else call_kind(chain)
        if kind == "method_call" and self.reference_to(chain, since):
            self.mark()
        result = self.call(node, chain, since, kind)
        self.visit_field(node, "arguments", scope)
        # These are nearly always derived, so there is no definition to tell what they give.
        owner, _, name = chain.rpartition(".")
        is_derived = name == "clone" if kind == "method_call" else name == "default" and owner != "Default"
        return owner if is_derived else result

    def _unwraps_pin(self, function: Node) -> bool:
        """Return whether a call is of `Pin`'s own method, which hides a namesake of the type in it."""
        is_pinned = PINNED_SELF in self.bound and self.field_text(function, "value") == "self"
        return is_pinned and self.field_text(function, "field") in _METHODS_OF_PIN

    @on("struct_expression")
    def _struct(self, node: Node, scope: int) -> str:
        since, chain = len(self.references), self.visit_field(node, "name", scope)
        if chain == SELF:  # `Self` is bound like a local, so reading it has added no reference.
            self.refer(node, first_of(node), "instantiates", scope, SELF)
        self.call(node, chain, since, "instantiates")
        for field in parts_of(node, "body"):
            self.visit(field, scope)
            self.field(field, chain, field.child_by_field_name("field") or _shorthand(field), scope, "writes")
        return chain

    @on("assignment_expression compound_assignment_expr")
    def _assignment(self, node: Node, scope: int) -> None:
        self.visit_as(node.child_by_field_name("left"), scope, "writes")
        self.visit_field(node, "right", scope)


def call_kind(chain: str) -> str:
    """Return the kind of reference that a call makes.

    Tuple structs and enum variants are called like functions.
    """
    return "instantiates" if chain.rpartition(".")[2][:1].isupper() else "calls"


def _shorthand(field: Node) -> Node | None:
    return field.named_children[-1] if field.type == "shorthand_field_initializer" else None
