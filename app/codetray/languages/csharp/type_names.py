"""C#'s types and literals."""

import re

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, OF_TYPE, Reference
from codetray.languages.common.class_walker import ClassWalker
from codetray.languages.common.evident_types import predefined
from codetray.languages.common.typed_walker import child_of_type, first_of, on, parts
from codetray.languages.csharp.marks import arity_mark, without_arguments

NAMES = ("identifier", "generic_name", "qualified_name", "alias_qualified_name")

_MAX_QUALIFIERS = 16
_LITERAL_TYPES = {
    "string": r'@?".*"',
    "char": r"'.*",
    "bool": "true|false",
    "int": r"\d{1,9}",
    "long": r"\d{1,18}L",
    "double": r"\d*\.\d+D?",
    "float": r"[\d.]+F",
    "decimal": r"[\d.]+M",
}
_LITERAL = re.compile("|".join(f"(?P<{name}>{one})" for name, one in _LITERAL_TYPES.items()), re.I | re.S)


class CSharpTypes(ClassWalker):
    """The handlers for C#'s types and literals.

    The grammar has one node for the names of types and of values, so types are read by `type_of`.
    """

    literals = """comment documentation_comment preproc_if preproc_elif preproc_region preproc_pragma
        preproc_define preproc_undef"""

    def reference_to(self, chain: str, since: int) -> Reference | None:
        return super().reference_to(without_arguments(chain)[0], since)

    def note_type(self, node: Node | None, source: int, chain: str, kind: str) -> None:
        since, (plain, arity) = len(self.references), without_arguments(chain)
        super().note_type(node, source, plain, kind)
        if reference := self.reference_to(plain, since):
            reference.marks = arity_mark(arity)

    def type_of(self, node: Node | None, scope: int, kind: str = "uses_type") -> str:
        while node is not None and node.type in ("nullable_type", "ref_type", "pointer_type", "scoped_type"):
            written, node = self.text(node), node.child_by_field_name("type")
            if node and node.type == "predefined_type" and written not in ("string?", "object?"):
                return predefined("".join(written.split()))
        if node is None or node.type not in NAMES:
            return self.visit(node, scope)
        name = self.dotted(node, scope)
        since, chain = len(self.references), self.named_type(node, scope, "" if name == "dynamic" else name)
        if reference := self.reference_to(chain, since):
            reference.kind, reference.marks = kind, arity_mark(arity_of(node))
            return chain + OF_TYPE * arity_of(node)
        return chain

    def type_field(self, node: Node, scope: int) -> str:
        return self.type_of(node.child_by_field_name("type"), scope)

    def dotted(self, node: Node | None, scope: int, *, may_be_nested: bool = True) -> str:
        """Return a name without its type arguments, and refer to those and to the types around it."""
        steps: list[tuple[Node, str]] = []
        while node is not None and len(steps) < _MAX_QUALIFIERS:
            if name := self.plain(node.child_by_field_name("name") or node, scope):
                steps.append((node, self.text(name)))
            node = node.child_by_field_name("qualifier")
        chain = ""
        for position, (step, text) in enumerate(reversed(steps), 1):
            chain = f"{chain}.{text}" if chain else text
            if may_be_nested and position < len(steps):
                self.suggest(step, "uses_type", scope, chain, marks=arity_mark(arity_of(step)))
        return chain

    def plain(self, name: Node | None, scope: int) -> Node | None:
        """Return a name's identifier, and refer to its type arguments."""
        if name is None or name.type != "generic_name":
            return name
        self.visit(child_of_type(name, "type_argument_list"), scope)
        return first_of(name)

    @on("predefined_type")
    def _predefined_type(self, node: Node, scope: int) -> str:
        return predefined(self.text(node))

    @on("""string_literal verbatim_string_literal raw_string_literal character_literal integer_literal
        real_literal boolean_literal""")
    def _literal(self, node: Node, scope: int) -> str:
        found = _LITERAL.fullmatch(self.text(node))
        return predefined(found.lastgroup) if found and found.lastgroup else FOREIGN

    @on("type_argument_list explicit_interface_specifier")
    def _types(self, node: Node, scope: int) -> None:
        for one in parts(node):
            self.type_of(one, scope)

    @on("array_type tuple_element typeof_expression sizeof_expression type_pattern")
    def _holds_type(self, node: Node, scope: int) -> str:
        self.type_field(node, scope)
        self.visit_field(node, "rank", scope)
        return FOREIGN

    @on("default_expression type_parameter_constraint")
    def _is_of_type(self, node: Node, scope: int) -> str:
        return self.type_field(node, scope)

    @on("qualified_name alias_qualified_name")
    def _qualified_name(self, node: Node, scope: int) -> str:
        return self.type_of(node, scope)


def arity_of(name: Node | None) -> int:
    """Return how many type arguments the last part of a name has."""
    last = name and (name.child_by_field_name("name") or name)
    if last is None or last.type != "generic_name":
        return 0
    arguments = child_of_type(last, "type_argument_list")
    # The commas tell, because `typeof(Map<,>)` leaves the types out.
    return 1 + sum(one.type == "," for one in arguments.children) if arguments else 0
