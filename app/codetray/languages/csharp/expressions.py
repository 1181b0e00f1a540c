"""C#'s expressions."""

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, OF_TYPE, UNKNOWN, Reference
from codetray.languages.common.class_walker import count
from codetray.languages.common.evident_types import type_name
from codetray.languages.common.typed_walker import child_of_type, first_of, on, parts
from codetray.languages.csharp.marks import (
    ATTRIBUTE,
    IMPLIED,
    LABEL,
    NEW,
    TYPE_OR_VALUE,
    Slot,
    add_marks,
    arity_mark,
)
from codetray.languages.csharp.type_names import CSharpTypes, arity_of


class CSharpExpressions(CSharpTypes):
    """The handlers for C#'s expressions."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.aliases: set[str] = set()
        self._expected = UNKNOWN  # The type that a bare `new()` makes.
        self._tested = UNKNOWN  # What stands before the latest `?.`.

    def initialize(self, values: list[Node], scope: int, declared: str) -> str:
        self._expected = declared if values and values[0].type.startswith("implicit_object") else UNKNOWN
        return next(iter(self.visit_all(values, scope)), UNKNOWN)

    def pass_arguments(self, call: Reference | None, arguments: list[Node], scope: int) -> None:
        """Read a call's arguments, and note on it what is known of their names and types."""
        slots = []
        for one in arguments:
            label = one.child_by_field_name("name")
            values = [child for child in parts(one) if child != label]
            slots.append(
                Slot(self.field_text(one, "name"), type_name(self.initialize(values, scope, UNKNOWN)))
            )
            if label and call and call.kind == "instantiates" and call.chain != NEW:
                self.suggest(label, "writes", scope, f"{call.chain}{OF_TYPE}.{slots[-1].name}", marks=LABEL)
        if call:
            call.arguments = len(slots)
            call.marks = add_marks(call.marks, *slots) if any(map(any, slots)) else call.marks

    def imply(self, node: Node, receiver: str, method: str, scope: int, arguments: int) -> None:
        """Record a call that the compiler adds, if the receiver may turn out to be the repository's."""
        if not receiver.startswith((UNKNOWN, FOREIGN)):
            self.suggest(node, "method_call", scope, f"{receiver}.{method}", arguments, IMPLIED)

    def _mark(self, chain: str, since: int, mark: str) -> None:
        if mark and (reference := self.reference_to(chain, since)):
            reference.marks = add_marks(reference.marks, mark)

    @on("generic_name")
    def _generic_name(self, node: Node, scope: int) -> str:
        since, chain = len(self.references), self.visit(self.plain(node, scope), scope)
        self._mark(chain, since, arity_mark(arity_of(node)))
        return chain

    @on("member_access_expression")
    def _member_access(self, node: Node, scope: int) -> str:
        operand, since = node.child_by_field_name("expression"), len(self.references)
        owner = self.visit(operand, scope)
        if arity := arity_of(operand):
            owner += OF_TYPE * (arity + 1)
        elif owner[:1].isupper() and "." not in owner:
            self._mark(owner, since, f".{self.field_text(node, 'name').partition('<')[0]}")
        return self._member_of(owner, node, scope)

    @on("conditional_access_expression")
    def _conditional_access(self, node: Node, scope: int) -> str:
        self._tested = self.visit_field(node, "condition", scope)
        return next(iter(self.visit_all(parts(node)[1:], scope)), UNKNOWN)

    @on("member_binding_expression")
    def _member_binding(self, node: Node, scope: int) -> str:
        owner, self._tested = self._tested, UNKNOWN
        return self._member_of(owner, node, scope)

    def _member_of(self, owner: str, node: Node, scope: int) -> str:
        since = len(self.references)
        chain = self.member(node, owner, self.plain(node.child_by_field_name("name"), scope), scope)
        self._mark(chain, since, arity_mark(arity_of(node)))
        return chain

    @on("invocation_expression")
    def _call(self, node: Node, scope: int) -> str:
        since, chain = len(self.references), self.visit_field(node, "function", scope)
        result = self.call(node, chain, since, "method_call" if "." in chain else "calls")
        self.pass_arguments(
            self.reference_to(chain, since), parts(node.child_by_field_name("arguments")), scope
        )
        return result

    @on("argument")
    def _argument(self, node: Node, scope: int) -> None:
        self.visit_all(parts(node)[-1:], scope)

    @on("object_creation_expression implicit_object_creation_expression")
    def _new(self, node: Node, scope: int) -> str:
        since, arguments = len(self.references), child_of_type(node, "argument_list")
        if node.type == "object_creation_expression":
            chain = self.type_field(node, scope)
        else:
            chain, self._expected = self._expected, UNKNOWN
            self.note_type(first_of(node), scope, chain, "instantiates")
        self.call(node, chain, since, "instantiates", count(arguments))
        call = self.reference_to(chain, since)
        if chain == UNKNOWN and node.type.startswith("implicit"):
            self.suggest(first_of(node), "instantiates", scope, NEW)
            call = self.facts.tentative[-1]
        self.pass_arguments(call, parts(arguments), scope)
        self._initializer(child_of_type(node, "initializer_expression"), scope, chain)
        return chain

    @on("initializer_expression")
    def _initializer(self, node: Node | None, scope: int, owner: str = UNKNOWN) -> None:
        for one in parts(node):
            name = one.child_by_field_name("left") if one.type == "assignment_expression" else None
            if name and name.type == "identifier":
                self.member(one, owner, name, scope, "writes")
                self.visit_field(one, "right", scope)
            else:
                if name is None:
                    is_list = one.type == "initializer_expression"
                    self.imply(first_of(one), owner, "Add", scope, count(one) if is_list else 1)
                self.visit(one, scope)

    @on("assignment_expression")
    def _assignment(self, node: Node, scope: int) -> str:
        left = node.child_by_field_name("left")
        chain, value = self.visit_as(left, scope, "writes"), self.visit_field(node, "right", scope)
        targets = left and (child_of_type(left, "parenthesized_variable_designation") or left)
        if targets and targets.type in ("tuple_expression", "parenthesized_variable_designation"):
            self.imply(targets, value, "Deconstruct", scope, count(targets))
        return chain

    @on("with_expression")
    def _with(self, node: Node, scope: int) -> str:
        chain = self.visit(node.named_child(0), scope)
        for name, *values in filter(None, map(parts, parts(node)[1:])):
            self.member(name, chain, name, scope, "writes")
            self.visit_all(values, scope)
        return chain

    @on("anonymous_object_creation_expression")
    def _anonymous_object(self, node: Node, scope: int) -> None:
        """Read the values in `new { Name = value }`, where the name refers to nothing in scope."""
        children = node.children
        for one, following in zip(children, [*children[1:], node], strict=False):
            if following.type != "=":
                self.visit(one, scope)

    @on("cast_expression")
    def _cast(self, node: Node, scope: int) -> str:
        self.visit_field(node, "value", scope)
        return self.type_field(node, scope)

    @on("as_expression")
    def _as(self, node: Node, scope: int) -> str:
        self.visit_field(node, "left", scope)
        return self.type_of(node.child_by_field_name("right"), scope)

    @on("is_expression")
    def _is(self, node: Node, scope: int) -> str:
        since = len(self.references)
        self._mark(self._as(node, scope), since, TYPE_OR_VALUE)
        return FOREIGN

    @on("attribute")
    def _attribute(self, node: Node, scope: int) -> None:
        """Refer to an attribute's class, to its constructor, and to the properties that it sets."""
        if (name := node.child_by_field_name("name")) is None:
            return
        chain, arity = self.dotted(name, scope), arity_mark(arity_of(name))
        if chain not in self.aliases:
            chain = chain.removesuffix(ATTRIBUTE) + ATTRIBUTE
        self.refer(node, name, "annotates", scope, chain)
        self.references[-1].marks = arity
        self.suggest(name, "instantiates", scope, chain, marks=arity)
        arguments = parts(child_of_type(node, "attribute_argument_list"))
        settings = [one for one in arguments if child_of_type(one, "=")]
        self.pass_arguments(
            self.facts.tentative[-1], [one for one in arguments if one not in settings], scope
        )
        for setting, *values in filter(None, map(parts, settings)):
            self.member(setting, chain + OF_TYPE, setting, scope, "writes")
            self.visit_all(values, scope)
