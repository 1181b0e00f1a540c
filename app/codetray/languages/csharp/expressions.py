"""C#'s types, expressions and statements."""

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, UNKNOWN
from codetray.languages.common.class_walker import ClassWalker, count
from codetray.languages.common.typed_walker import child_of_type, first_of, on, parts
from codetray.languages.csharp.marks import ATTRIBUTE

_NAMES = ("identifier", "generic_name", "qualified_name", "alias_qualified_name")


class CSharpExpressions(ClassWalker):
    """The handlers for C#'s types, expressions and statements.

    The grammar has one node for the names of types and of values, so types are read by `type_of`.
    """

    literals = """string_literal verbatim_string_literal raw_string_literal character_literal integer_literal
        real_literal boolean_literal predefined_type comment documentation_comment goto_statement preproc_if
        preproc_elif preproc_region preproc_pragma preproc_define"""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._expected = UNKNOWN  # The type that a bare `new()` makes.
        self._tested = UNKNOWN  # What stands before the latest `?.`.

    def type_of(self, node: Node | None, scope: int, kind: str = "uses_type") -> str:
        while node is not None and node.type in ("nullable_type", "ref_type", "pointer_type", "scoped_type"):
            node = node.child_by_field_name("type")
        if node is None or node.type not in _NAMES:
            return self.visit(node, scope)
        name = self.dotted(node, scope)
        since, chain = len(self.references), self.named_type(node, scope, "" if name == "dynamic" else name)
        if reference := self.reference_to(chain, since):
            reference.kind = kind
        return chain

    def type_field(self, node: Node, scope: int) -> str:
        return self.type_of(node.child_by_field_name("type"), scope)

    def dotted(self, node: Node | None, scope: int) -> str:
        """Return a name without its type arguments, and refer to those."""
        steps: list[str] = []
        while node is not None and len(steps) < 16:
            if name := self._plain(node.child_by_field_name("name") or node, scope):
                steps.append(self.text(name))
            node = node.child_by_field_name("qualifier")
        return ".".join(reversed(steps))

    def _plain(self, name: Node | None, scope: int) -> Node | None:
        if name is None or name.type != "generic_name":
            return name
        self.visit(child_of_type(name, "type_argument_list"), scope)
        return first_of(name)

    def initialize(self, values: list[Node], scope: int, declared: str) -> str:
        self._expected = declared if values and values[0].type.startswith("implicit_object") else UNKNOWN
        return next(iter(self.visit_all(values, scope)), UNKNOWN)

    @on("type_argument_list")
    def _type_arguments(self, node: Node, scope: int) -> None:
        for one in parts(node):
            self.type_of(one, scope)

    @on("array_type tuple_element typeof_expression sizeof_expression type_pattern")
    def _holds_type(self, node: Node, scope: int) -> str:
        self.type_field(node, scope)
        return FOREIGN

    @on("default_expression type_parameter_constraint")
    def _is_of_type(self, node: Node, scope: int) -> str:
        return self.type_field(node, scope)

    @on("generic_name")
    def _generic_name(self, node: Node, scope: int) -> str:
        return self.visit(self._plain(node, scope), scope)

    @on("qualified_name alias_qualified_name")
    def _qualified_name(self, node: Node, scope: int) -> str:
        return self.type_of(node, scope)

    @on("member_access_expression")
    def _member_access(self, node: Node, scope: int) -> str:
        owner = self.visit_field(node, "expression", scope)
        return self.member(node, owner, self._plain(node.child_by_field_name("name"), scope), scope)

    @on("conditional_access_expression")
    def _conditional_access(self, node: Node, scope: int) -> str:
        self._tested = self.visit_field(node, "condition", scope)
        return next(iter(self.visit_all(parts(node)[1:], scope)), UNKNOWN)

    @on("member_binding_expression")
    def _member_binding(self, node: Node, scope: int) -> str:
        owner, self._tested = self._tested, UNKNOWN
        return self.member(node, owner, self._plain(node.child_by_field_name("name"), scope), scope)

    @on("invocation_expression")
    def _call(self, node: Node, scope: int) -> str:
        since, chain = len(self.references), self.visit_field(node, "function", scope)
        arguments = node.child_by_field_name("arguments")
        result = self.call(node, chain, since, "method_call" if "." in chain else "calls", count(arguments))
        self.visit(arguments, scope)
        return result

    @on("argument attribute_argument")
    def _argument(self, node: Node, scope: int) -> None:
        self.visit_all(node.named_children[-1:], scope)

    @on("object_creation_expression implicit_object_creation_expression")
    def _new(self, node: Node, scope: int) -> str:
        since, arguments = len(self.references), child_of_type(node, "argument_list")
        if node.type == "object_creation_expression":
            chain = self.type_field(node, scope)
        else:
            chain, self._expected = self._expected, UNKNOWN
            self.note_type(first_of(node), scope, chain, "instantiates")
        self.call(node, chain, since, "instantiates", count(arguments))
        self.visit(arguments, scope)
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
                self.visit(one, scope)

    @on("anonymous_object_creation_expression with_initializer subpattern")
    def _named_values(self, node: Node, scope: int) -> None:
        """Read the values in `new { Name = value }`, where the name refers to nothing in scope."""
        children = node.children
        for one, following in zip(children, [*children[1:], node], strict=False):
            if following.type not in ("=", ":"):
                self.visit(one, scope)

    @on("cast_expression")
    def _cast(self, node: Node, scope: int) -> str:
        self.visit_field(node, "value", scope)
        return self.type_field(node, scope)

    @on("as_expression is_expression")
    def _as(self, node: Node, scope: int) -> str:
        self.visit_field(node, "left", scope)
        return self.type_of(node.child_by_field_name("right"), scope)

    @on("variable_declaration")
    def _locals(self, node: Node, scope: int) -> None:
        declared, is_inferred = self.type_field(node, scope), self.field_text(node, "type") == "var"
        for one in parts(node)[1:]:
            first, *values = parts(one) or [one]
            value = self.initialize(values, scope, declared)
            if first.type == "identifier":
                self.bind(one, first, scope, value if is_inferred else declared)
            else:
                self.visit(first, scope)

    @on("tuple_pattern parenthesized_variable_designation")
    def _unpacking(self, node: Node, scope: int) -> None:
        for one in parts(node):
            if one.type == "identifier":
                self.bind(one, one, scope, UNKNOWN)
            else:
                self.visit(one, scope)

    @on("parameter declaration_expression declaration_pattern var_pattern catch_declaration")
    def variable(self, node: Node, scope: int, kind: str = "local") -> None:
        self.bind(node, node.child_by_field_name("name"), scope, self.type_field(node, scope), kind)

    @on("implicit_parameter")
    def _implicit_parameter(self, node: Node, scope: int) -> None:
        self.bind(node, node, scope, UNKNOWN)

    @on("from_clause let_clause join_clause")
    def _range_variable(self, node: Node, scope: int) -> None:
        name = node.child_by_field_name("name") or child_of_type(node, "identifier")
        self.bind(node, name, scope, UNKNOWN)
        self.visit_all(parts(node), scope)

    @on("lambda_expression anonymous_method_expression query_expression switch_expression_arm")
    def _lambda(self, node: Node, scope: int) -> None:
        self.visit_block(node, scope)

    @on("foreach_statement")
    def _for_each(self, node: Node, scope: int) -> None:
        self.visit_field(node, "right", scope)
        outer, name = self.enter(), node.child_by_field_name("left")
        if name and name.type == "identifier":
            self.bind(name, name, scope, self.type_field(node, scope))
        else:
            self.visit(name, scope)
        self.visit_field(node, "body", scope)
        self.bound = outer

    @on("attribute")
    def _attribute(self, node: Node, scope: int) -> None:
        if name := node.child_by_field_name("name"):
            self.refer(
                node, name, "annotates", scope, self.dotted(name, scope).removesuffix(ATTRIBUTE) + ATTRIBUTE
            )
        self.visit(child_of_type(node, "attribute_argument_list"), scope)
