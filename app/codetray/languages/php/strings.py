"""The names and the paths that PHP's strings hold."""

import re

from tree_sitter import Node

from codetray.graph.facts import INSTANCE, NOTHING, SELF, UNKNOWN, Import
from codetray.languages.common.typed_walker import on, parts, parts_of
from codetray.languages.php.flow import PhpFlow
from codetray.languages.php.marks import CALLABLE, FILE, SEPARATOR, WORD
from codetray.languages.php.names import chain_of

STRINGS = ("string", "encapsed_string")

_NAME = re.compile(r"(\\?(?:[^\W\d]\w*\\)*[^\W\d]\w*)(?:(?:::|@)(\w+))?")
_SEVERAL_WORDS = re.compile(r"[^\W_]_+[^\W_]|[a-z\d][A-Z]")
_MAX_NAME_BYTES = 200
_MAX_PATH_PARTS = 12


class PhpStrings(PhpFlow):
    """The handlers for strings and arrays, in which PHP names callbacks, classes and files."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._string_end = 0

    def literal(self, node: Node | None) -> str:
        """Return the value of a short string without variables, or nothing for any other node.

        The string may be joined to `__NAMESPACE__`.
        """
        if node and self._starts_with_namespace(node):
            rest = self.literal(node.child_by_field_name("right"))
            return rest and self.namespace.name + rest
        if node is None or node.type not in STRINGS or node.end_byte - node.start_byte > _MAX_NAME_BYTES:
            return ""
        written = self.text(node)[1:-1]
        return "" if "$" in written else written.replace(SEPARATOR * 2, SEPARATOR)

    def _starts_with_namespace(self, node: Node) -> bool:
        left = node.child_by_field_name("left") if node.type == "binary_expression" else None
        if left is None or left.type != "name":
            return False
        return (self.text(left), self.field_text(node, "operator")) == ("__NAMESPACE__", ".")

    def named_by(self, node: Node, scope: int, kind: str, marks: str = "") -> None:
        """Read an argument that names something if it is a string, as `array_map`'s first does."""
        if (found := _NAME.fullmatch(self.literal(node))) and not found[2]:
            self.suggest(node, kind, scope, chain_of(found[1]), marks=marks)
        else:
            self.visit(node, scope)

    def method_named_by(self, node: Node, owner: str, scope: int) -> None:
        if (name := self.literal(node)).isidentifier():
            self.suggest(node, "references", scope, f"{owner}.{name}", marks=CALLABLE)
        else:
            self.visit(node, scope)

    @on("string encapsed_string heredoc shell_command_expression")
    def _string(self, node: Node, scope: int) -> str:
        found = _NAME.fullmatch(self.literal(node))
        if not found:
            self._string_end = max(self._string_end, node.end_byte)
            self.visit_all(node.named_children if node.type != "string" else (), scope)
        elif found[2] or SEPARATOR in found[1]:
            self.suggest(node, "uses_type", scope, chain := chain_of(found[1], is_sure=False))
            if found[2]:
                self.suggest(node, "references", scope, f"{chain}.{INSTANCE}.{found[2]}", marks=CALLABLE)
            elif chain.rpartition(".")[2].islower():
                self.suggest(node, "references", scope, chain, marks=CALLABLE)
        elif _SEVERAL_WORDS.search(found[1]):
            self.suggest(node, "references", scope, f"{UNKNOWN}.{found[1]}", marks=WORD)
        return NOTHING

    @on("binary_expression")
    def _joined(self, node: Node, scope: int) -> str:
        return self._string(node, scope) if self.literal(node) else self._binary(node, scope)

    @on("array_creation_expression")
    def _array(self, node: Node, scope: int) -> str:
        elements = [parts(one) for one in parts(node)]
        is_pair = [len(one) for one in elements] == [1, 1]
        if is_pair and self.literal(elements[1][0]).isidentifier():
            self._callable_pair(elements[0][0], elements[1][0], scope)
            return NOTHING
        for element in elements:
            # A key is seldom a name, and there are a great many of them.
            is_label = len(element) == 2 and self.literal(element[0]).isidentifier()
            self.visit_all(element[is_label:], scope)
        return NOTHING

    def _callable_pair(self, first: Node, second: Node, scope: int) -> None:
        """Read `[$object, 'method']` or `[Type::class, 'method']`, which may also be mere data."""
        owner, written = self.visit(first, scope), self.literal(first)
        if written[:1].isupper() or SEPARATOR in written:
            owner = f"{chain_of(written, is_sure=False)}.{INSTANCE}" if _NAME.fullmatch(written) else NOTHING
        if owner == NOTHING or (first.type == "name" and owner != SELF):
            self.visit(second, scope)
        else:
            self.method_named_by(second, owner, scope)

    @on("subscript_expression")
    def _subscript(self, node: Node, scope: int) -> None:
        for position, one in enumerate(parts(node)):
            # Within a string, a key needs no quotes.
            is_bare_key = one.type == "name" and node.end_byte <= self._string_end
            if not (position and (is_bare_key or self.literal(one).isidentifier())):
                self.visit(one, scope)

    @on("require_expression require_once_expression include_expression include_once_expression")
    def _require(self, node: Node, scope: int) -> None:
        for one in parts(node):
            if path := self._path(one):
                self.bring_in(node, one, "imports_module", Import(scope, "", path, marks=FILE))
            self.visit(one, scope)

    def _path(self, node: Node) -> str:
        """Return as much of the end of a path as is known. It starts with a dot if all of it is."""
        path, pending = "", [node]
        for _ in range(_MAX_PATH_PARTS):
            if not pending:
                break
            node = pending.pop()
            if (
                node.type == "parenthesized_expression"
                or self.field_text(node, "operator") == "."
                or node.type == "encapsed_string"
            ):
                pending += parts(node)
            elif piece := self.text(node) if node.type == "string_content" else self._path_piece(node):
                path = piece + path
            elif folder := self._own_folder(node):
                return f"{folder}/{path.lstrip('/')}" if path else ""
            else:
                # Where the unknown part ends within a name, as in `"class-$name.php"`, that name is unknown.
                is_whole = node.type != "variable_name" and path[:1].isalpha()
                return path if is_whole else path.partition("/")[2]
        return path

    def _path_piece(self, node: Node) -> str:
        return (
            "/"
            if node.type == "name" and self.text(node) in ("DIRECTORY_SEPARATOR", "DS")
            else self.literal(node)
        )

    def _own_folder(self, node: Node) -> str:
        """Return the relative path of `__DIR__` or of a `dirname` of it, or nothing for any other node."""
        levels = 0
        while self.field_text(node, "function").lstrip(SEPARATOR) in ("dirname", "plugin_dir_path"):
            arguments = [one for argument in parts_of(node, "arguments") for one in parts(argument)]
            count = self.text(arguments[1]) if len(arguments) > 1 else "1"
            if not arguments or count not in set("123456789"):
                return ""
            node, levels = arguments[0], levels + int(count)
        start = {"__DIR__": 0, "__FILE__": -1}.get(self.text(node)) if node.type == "name" else None
        return "" if start is None else "/".join([".", *[".."] * (start + levels)])
