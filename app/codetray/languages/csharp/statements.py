"""C#'s statements, patterns and whatever else binds a local."""

from tree_sitter import Node

from codetray.graph.facts import UNKNOWN
from codetray.languages.common.typed_walker import BINDING, child_of_type, first_of, on, parts
from codetray.languages.csharp.expressions import CSharpExpressions


class CSharpStatements(CSharpExpressions):
    """The handlers for C#'s statements and patterns."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._subjects: dict[Node, str] = {}  # What each pattern is matched against, where that is known.

    @on("block")
    def _braces(self, node: Node, scope: int) -> None:
        """Read a block. A local function in it is a scope's child, so that the linker keeps it in there."""
        is_inner = child_of_type(node, "local_function_statement") and node.end_byte < self.symbols[scope].end
        self.visit_block(node, self.declare_block(node, scope) if is_inner else scope)

    @on("""lambda_expression anonymous_method_expression switch_expression_arm switch_body while_statement
        do_statement fixed_statement accessor_declaration""")
    def _scope(self, node: Node, scope: int) -> None:
        self.visit_block(node, scope)

    @on("switch_section")
    def _section(self, node: Node, scope: int) -> None:
        """Read a section. Its pattern's variables end with it, but those that it declares do not."""
        if child_of_type(node, "local_declaration_statement"):
            self.visit_all(parts(node), scope)
        else:
            self.visit_block(node, scope)

    @on("labeled_statement goto_statement")
    def _label(self, node: Node, scope: int) -> None:
        self.visit_all(parts(node)[0 if child_of_type(node, "case") else 1 :], scope)

    @on("variable_declaration")
    def _locals(self, node: Node, scope: int) -> None:
        declared, is_inferred = self.type_field(node, scope), self.field_text(node, "type") == "var"
        for one in parts(node)[1:]:
            first, *values = parts(one) or [one]
            value = self.initialize(values, scope, declared)
            if first.type == "identifier":
                self.bind(one, first, scope, held := value if is_inferred else declared)
                if node.parent and child_of_type(node.parent, "using"):
                    is_awaited = child_of_type(node.parent, "await")
                    self.imply(first, held, "DisposeAsync" if is_awaited else "Dispose", scope, 0)
            else:
                self.imply(first, value, "Deconstruct", scope, len(parts(first)))
                self.visit(first, scope)

    @on("tuple_pattern parenthesized_variable_designation join_into_clause")
    def _unpacking(self, node: Node, scope: int) -> None:
        for one in parts(node):
            if one.type == "identifier":
                self.bind(one, one, scope, UNKNOWN)
            else:
                self.visit(one, scope)

    @on("declaration_expression")
    def _out_variable(self, node: Node, scope: int) -> str:
        return self.variable(node, scope, "local")

    @on("parameter declaration_pattern var_pattern catch_declaration")
    def variable(self, node: Node, scope: int, kind: str = BINDING) -> str:
        """Bind a variable that is declared with a type, and read its attributes and its default value."""
        written, name = node.child_by_field_name("type"), node.child_by_field_name("name")
        declared = self.type_of(written, scope)
        rest = [one for one in parts(node) if one not in (written, name) and one.type != "parameter"]
        attributes = [one for one in rest if one.type == "attribute_list"]
        self.visit_all([one for one in rest if one not in attributes], scope)
        self.bind_annotated(node, name, scope, declared, kind, attributes)
        return declared

    @on("implicit_parameter")
    def _implicit_parameter(self, node: Node, scope: int) -> None:
        self.bind(node, node, scope, UNKNOWN, BINDING)

    @on("query_expression")
    def _query(self, node: Node, scope: int) -> None:
        outer = self.enter()
        self._unpacking(node, scope)  # Its own identifiers are those after `into`.
        self.bound = outer

    @on("from_clause let_clause join_clause")
    def _range_variable(self, node: Node, scope: int) -> None:
        name = node.child_by_field_name("name") or child_of_type(node, "identifier")
        self.bind(node, name, scope, UNKNOWN)
        self.visit_all(parts(node), scope)

    @on("foreach_statement")
    def _for_each(self, node: Node, scope: int) -> None:
        method = "GetAsyncEnumerator" if child_of_type(node, "await") else "GetEnumerator"
        self.imply(first_of(node), self.visit_field(node, "right", scope), method, scope, 0)
        outer, name = self.enter(), node.child_by_field_name("left")
        if name and name.type == "identifier":
            self.bind(name, name, scope, self.type_field(node, scope))
        else:
            self.visit(name, scope)
        self.visit_field(node, "body", scope)
        self.bound = outer

    @on("is_pattern_expression")
    def _matches(self, node: Node, scope: int) -> None:
        self._match(node.child_by_field_name("pattern"), self.visit_field(node, "expression", scope), scope)

    def _match(self, pattern: Node | None, subject: str, scope: int) -> None:
        if pattern is not None:
            self._subjects[pattern] = subject
            self.visit(pattern, scope)

    @on("recursive_pattern")
    def _recursive_pattern(self, node: Node, scope: int) -> None:
        """Read a pattern such as `Point { X: 0, Next.Y: 1 } found`."""
        has_type = node.child_by_field_name("type") is not None
        subject = self.type_field(node, scope) if has_type else self._subjects.get(node, UNKNOWN)
        if positions := child_of_type(node, "positional_pattern_clause"):
            self.imply(positions, subject, "Deconstruct", scope, len(parts(positions)))
        for one in parts(positions):
            self.visit_all(parts(one)[-1:], scope)
        for one in parts(child_of_type(node, "property_pattern_clause")):
            *path, pattern = parts(one) or [one]
            self._match(pattern, self._path(path[0], subject, scope) if path else UNKNOWN, scope)
        self.bind(node, node.child_by_field_name("name"), scope, subject, BINDING)

    def _path(self, node: Node, owner: str, scope: int) -> str:
        names: list[Node | None] = []
        while inner := node.child_by_field_name("expression"):
            names.append(node.child_by_field_name("name"))
            node = inner
        for name in filter(None, (node, *reversed(names))):
            owner = self.member(name, owner, name, scope)
        return owner
