"""Reads the expressions and the types of C."""

import re
from functools import lru_cache
from typing import ClassVar

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, INSTANCE, UNKNOWN
from codetray.languages.c.marks import LOOSE, MEMBER
from codetray.languages.c.tokens import C_KEYWORDS
from codetray.languages.common.typed_walker import TypedWalker, on, parts

# The last two arguments of these macros are a type and one of its fields.
_TAKES_FIELD = re.compile(
    r"\w*(?:container_of|CONTAINING_RECORD|offsetof\w*|sizeof_field|(?:list|rb)(?:_first|_last)?_entry)"
)
_TYPE_AND_FIELD = re.compile(rb"[(,\s](\w{1,200})\s*,\s*(\w{1,200})\s*\)$")
_MAX_TAIL_BYTES = 300


@lru_cache(maxsize=4096)
def _takes_field(macro: str) -> bool:
    return _TAKES_FIELD.fullmatch(macro) is not None


class ExpressionWalker(TypedWalker):
    """A walker in which a pointer and an array stand for their element. It notes which names it has read."""

    literals = "number_literal string_literal char_literal raw_string_literal comment null true false"
    keywords: ClassVar[frozenset[bytes]] = C_KEYWORDS

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.seen: set[int] = set()  # The offsets of the names that are accounted for.

    def take(self, name: Node) -> str:
        """Return a name's text, and note that it is accounted for."""
        self.seen.add(name.start_byte)
        return self.text(name)

    def access(self, node: Node, owner: str, name: Node, scope: int) -> str:
        """Refer to what follows `.` or `->`."""
        if name.is_missing:
            return UNKNOWN
        self.seen.add(name.start_byte)
        chain = self.member(node, UNKNOWN if owner == FOREIGN else owner, name, scope)
        self.references[-1].marks = MEMBER
        return chain

    def through(self, owner: str, operator: str) -> str:
        """Return the chain of what `->`, `*` or `[]` leads to."""
        return owner

    def initialize(self, value: Node | None, chain: str, scope: int) -> str:
        """Read the value of something whose type is `chain`, which its designators name the fields of."""
        if value is None or value.type != "initializer_list":
            return self.visit(value, scope)
        pending = [(value, chain)]
        while pending:
            node, owner = pending.pop()
            if node.type == "initializer_pair":
                *designators, node = node.named_children
                for one in designators:
                    owner = self._designated(one, owner, scope)
                pending.append((node, owner))
            elif node.type == "initializer_list":
                # The braces inside may be those of an array's element, or of some field.
                items = node.named_children
                inner = UNKNOWN if any(one.type == "initializer_pair" for one in items) else owner
                pending += ((one, inner if one.type == "initializer_list" else owner) for one in items[::-1])
            else:
                self.visit(node, scope)
        return chain

    def _designated(self, designator: Node, owner: str, scope: int) -> str:
        name = designator.named_child(0) if designator.type == "field_designator" else designator
        if name is None or name.type != "field_identifier":
            self.visit(designator, scope)
            return owner
        since, chain = len(self.references), self.access(designator, owner, name, scope)
        if reference := self.reference_to(chain, since):
            reference.kind = "writes"
        return chain

    @on("identifier")
    def _identifier(self, node: Node, scope: int) -> str:
        name = self.take(node)
        if name in self.bound:
            return self.bound[name]
        if not name or name.encode() in self.keywords:
            return UNKNOWN
        self.refer(node, node, "reads", scope, name)
        return name

    @on("type_identifier")
    def _type(self, node: Node, scope: int) -> str:
        name = self.take(node)
        return UNKNOWN if name.encode() in self.keywords else self.named_type(node, scope, name)

    @on("primitive_type")
    def _primitive_type(self, node: Node, scope: int) -> str:
        # The grammars have `uint8_t` and its kin built in, but a repository may well define them.
        name = self.take(node)
        return self.named_type(node, scope, name) if name.endswith("_t") else FOREIGN

    @on("statement_identifier")
    def _label(self, node: Node, scope: int) -> None:
        if not self.text(node).isupper():  # Or it is a macro that stands for a label.
            self.take(node)

    @on("ERROR preproc_def preproc_function_def preproc_include preproc_call")
    def _unparsed(self, node: Node, scope: int) -> None:
        """Read the whole pieces among an error's children. The names between them are read from the text."""
        for child in node.named_children if node.is_error else ():
            if child.child_count:
                self.visit(child, scope)

    @on("type_descriptor")
    def _type_descriptor(self, node: Node, scope: int) -> str:
        self.visit_field(node, "declarator", scope)
        return self.visit_field(node, "type", scope)

    @on("field_expression")
    def _field(self, node: Node, scope: int) -> str:
        operand, name = node.child_by_field_name("argument"), node.child_by_field_name("field")
        owner = self.visit(operand, scope)
        return self.access(node, owner, name, scope) if name else UNKNOWN

    @on("call_expression")
    def _call(self, node: Node, scope: int) -> str:
        function, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        since, chain = len(self.references), self.visit(function, scope)
        kind = "method_call" if function and function.type == "field_expression" else "calls"
        result = self.call(node, chain, since, kind, len(parts(arguments)))
        if arguments is None:
            return result
        if _takes_field(chain):
            return self._field_arguments(arguments, scope)
        since = len(self.references)
        for argument in arguments.named_children:
            chain = self.visit(argument, scope)
            # The callee may be a macro, which can be given the name of a field.
            if argument.type == "identifier" and (reference := self.reference_to(chain, since)):
                reference.marks = reference.marks or LOOSE
        return result

    def _field_arguments(self, arguments: Node, scope: int) -> str:
        """Read the arguments of `container_of` or the like, and return the type among them."""
        end = arguments.end_byte
        found = _TYPE_AND_FIELD.search(self.source, max(arguments.start_byte, end - _MAX_TAIL_BYTES), end)
        field = arguments.named_descendant_for_byte_range(*found.span(2)) if found else None
        if found is None or field is None or field.type != "identifier":
            return self.visit(arguments, scope)
        for argument in arguments.named_children:
            if argument.end_byte < found.start(1):
                self.visit(argument, scope)
        kind = UNKNOWN if found[1].decode() in self.bound else f"{found[1].decode()}.{INSTANCE}"
        self.access(field, kind, field, scope)
        return kind

    @on("offsetof_expression")
    def _offsetof(self, node: Node, scope: int) -> None:
        owner = self.visit_field(node, "type", scope)
        if name := node.child_by_field_name("member"):
            self.access(node, owner, name, scope)

    @on("assignment_expression")
    def _assignment(self, node: Node, scope: int) -> str:
        chain = self.visit_as(node.child_by_field_name("left"), scope, "writes")
        self.initialize(node.child_by_field_name("right"), chain, scope)
        return chain

    @on("parenthesized_expression")
    def _parenthesized(self, node: Node, scope: int) -> str:
        chains = self.visit_all(parts(node), scope)
        return chains[0] if chains else UNKNOWN

    @on("pointer_expression")
    def _pointer(self, node: Node, scope: int) -> str:
        chain = self.visit_field(node, "argument", scope)
        return self.through(chain, "operator*") if self.source[node.start_byte] == ord("*") else chain

    @on("subscript_expression")
    def _subscript(self, node: Node, scope: int) -> str:
        self.visit_all(node.named_children[1:], scope)
        return self.through(self.visit_field(node, "argument", scope), "operator[]")

    @on("cast_expression compound_literal_expression")
    def _cast(self, node: Node, scope: int) -> str:
        chain = self.visit_field(node, "type", scope)
        self.initialize(node.child_by_field_name("value"), chain, scope)
        return chain

    @on("initializer_list")
    def _initializer(self, node: Node, scope: int) -> str:
        return self.initialize(node, UNKNOWN, scope)
