"""The part of Kotlin's walker that reads types, annotations, strings and broken syntax."""

import re

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, INSTANCE, NONE, OF_TYPE, UNKNOWN, Reference
from codetray.languages.common.class_walker import ClassWalker
from codetray.languages.common.jvm_marks import LABEL, UNSURE
from codetray.languages.common.typed_walker import child_of_type, on, parts

STRING = f"String.{INSTANCE}"

_TYPE_NODES = frozenset(
    {"user_type", "nullable_type", "function_type", "non_nullable_type", "parenthesized_type"}
)
_NAME = re.compile(rb'(?<!["\w\x80-\xff])[A-Za-z_\x80-\xff][\w\x80-\xff]*')
_ANNOTATION_NAME = re.compile(rb"@(?:\w+:)?([\w.\x80-\xff]+)")


class KotlinNameWalker(ClassWalker):
    """A walker that also finds the names that the grammar gives no node of their own."""

    literals = "line_comment block_comment shebang package_header label"

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._searched: set[int] = set()  # The nodes whose errors have been read.

    def visit(self, node: Node | None, scope: int) -> str:
        """Read a node, and then the errors in it that its handler passed over."""
        chain = super().visit(node, scope)
        pending = [node] if node and node.has_error else []
        while pending:
            if (broken := pending.pop()).id not in self._searched:
                if broken.is_error:
                    super().visit(broken, scope)
                else:
                    self._searched.add(broken.id)
                    pending += (child for child in broken.children if child.has_error)
        return chain

    @on("ERROR")
    def _error(self, node: Node, scope: int) -> None:
        if node.id not in self._searched:
            self._searched.add(node.id)
            self.visit_all((one for one in node.named_children if one.type != "identifier"), scope)
            self.loose_names(node, scope)

    def loose_names(self, error: Node, scope: int) -> None:
        """Refer to each name in an error that is no part of a phrase. The parser skips some altogether."""
        position, line = error.start_byte, error.start_point[0] + 1
        for child in (one for one in error.named_children if one.type != "identifier"):
            self._names_between(position, child.start_byte, line, scope)
            position, line = child.end_byte, child.end_point[0] + 1
        self._names_between(position, error.end_byte, line, scope)

    def blanked_names(self, node: Node, scope: int) -> None:
        """Refer to the names in the annotations that `prepare` has blanked out before a node."""
        before = node.prev_sibling
        start, row = (before.end_byte, before.end_point[0]) if before else (0, 0)
        if before or (node.parent and not node.parent.parent):
            self._names_between(start, node.start_byte, row + 1, scope)

    def _names_between(self, start: int, end: int, line: int, scope: int) -> None:
        for name in _NAME.finditer(self.source, start, end):
            start, line = name.start(), line + self.source.count(b"\n", start, name.start())
            chain = f"{UNKNOWN}.{name[0].decode(errors='replace')}"
            reference = Reference("references", scope, chain, line, line, line, *name.span(), marks=UNSURE)
            self.facts.tentative.append(reference)

    @on("user_type")
    def _user_type(self, node: Node, scope: int) -> str:
        names = [one for one in parts(node) if one.type == "identifier"]
        self.visit_all((one for one in parts(node) if one.type != "identifier"), scope)
        chain = instances = UNKNOWN
        for position, name in enumerate(names):
            chain = f"{chain}.{self.text(name)}" if position else self.text(name)
            if name == names[-1] or self.text(name)[:1].isupper():
                instances = self.named_type(name, scope, chain)
        return UNKNOWN if chain == "Any" else instances

    @on("nullable_type non_nullable_type parenthesized_type")
    def _wrapped_type(self, node: Node, scope: int) -> str:
        chains = {one.id: self.visit(one, scope) for one in reversed(parts(node))}
        return chains[inner.id] if (inner := type_in(node)) else UNKNOWN

    @on("function_type")
    def _function_type(self, node: Node, scope: int) -> str:
        for part in parts(node):
            for one in parts(part) if part.type == "function_type_parameters" else [part]:
                self.visit(type_in(one) if one.type == "parameter" else one, scope)
        return FOREIGN

    @on("modifiers parameter_modifiers type_modifiers")
    def _modifiers(self, node: Node, scope: int) -> None:
        # `prepare` may have written a modifier over the start of an annotation, so the text is what counts.
        name = ""
        for one in parts(node):
            name = self._annotation_name(one, scope) or name
            self._annotation_arguments(one, name, scope)

    @on("annotation file_annotation")
    def _annotation(self, node: Node, scope: int) -> None:
        self._annotation_arguments(node, self._annotation_name(node, scope), scope)

    def _annotation_name(self, node: Node, scope: int) -> str:
        if (written := _ANNOTATION_NAME.match(self.source, node.start_byte)) is None:
            return ""
        name = written[1].decode(errors="replace")
        self.refer(node, node.children[0] if node.children else node, "annotates", scope, name)
        return name

    def _annotation_arguments(self, node: Node, name: str, scope: int) -> None:
        is_list = child_of_type(node, "[") is not None
        for one in parts(node):
            if is_list and (listed := one if one.type in _TYPE_NODES else type_in(one)):
                name = self.visit_as(listed, scope, "annotates").removesuffix(OF_TYPE)
            self.arguments(child_of_type(one, "value_arguments"), name, scope)

    def arguments(self, node: Node | None, callee: str, scope: int) -> list[str]:
        """Read a call's arguments and return their chains. The name of one may be that of a property."""
        name = callee.rpartition(".")[2]
        chains = []
        for argument in parts(node):
            *labels, value = parts(argument) or [argument]
            if labels and (name[:1].isupper() or name == "copy"):
                self.suggest(labels[0], "writes", scope, f"{callee}.{self.text(labels[0])}", NONE, LABEL)
            chains.append(self.visit(value, scope))
        return chains

    @on("string_literal multiline_string_literal")
    def _string(self, node: Node, scope: int) -> str:
        for part in node.named_children:
            if part.type == "interpolation":
                self.visit(part, scope)
            elif part.end_byte == part.start_byte + 1 and part.text == b"$":
                # The grammar reads `$name` as a dollar sign and some text.
                found = _NAME.match(self.source, part.end_byte)
                if found and (name := found[0].decode(errors="replace")) not in self.bound:
                    self.refer(part, part, "reads", scope, name)
        return STRING


def type_in(node: Node | None) -> Node | None:
    """Return the first of a node's children that is a type."""
    return next(iter(types_in(node)), None)


def types_in(node: Node | None) -> list[Node]:
    return [child for child in parts(node) if child.type in _TYPE_NODES]
