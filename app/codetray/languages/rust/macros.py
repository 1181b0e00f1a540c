"""Rust's macros. The grammar leaves their arguments as tokens, so these are parsed again as code."""

from functools import cache

import tree_sitter_rust
from tree_sitter import Language, Node, Parser, Range

from codetray.languages.common.bounded_parse import parse_bounded
from codetray.languages.common.facts_builder import last_line
from codetray.languages.common.typed_walker import BINDING, child_of_type, first_of, on, parts
from codetray.languages.rust.marks import MACRO, TEMPLATE, WORD
from codetray.languages.rust.named_items import NamedItem, named_items
from codetray.languages.rust.tokens import RustTokens
from codetray.languages.spec import word_set

# What these hold is code to be written somewhere else, so it defines nothing here.
_QUOTES = word_set("quote quote_spanned parse_quote parse_quote_spanned stringify")
_ITEM_OPENINGS = word_set("# const enum fn impl let mod pub static struct trait type use")
_HAVE_CODE_INSIDE = ("function_item", "impl_item", "mod_item", "trait_item", "macro_invocation")
# Each level of macros is parsed once more. Past this many times the file's size, the rest is read as tokens.
_MAX_PARSES = 6


@cache
def _grammar() -> Language:
    return Language(tree_sitter_rust.language())


class RustMacros(RustTokens):
    """The handlers for the definitions and the invocations of macros."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._parser = Parser(_grammar())
        self._named_items: dict[str, list[NamedItem]] = {}  # Those of the macros that this file defines.
        self._bytes_left = _MAX_PARSES * len(source)

    @on("macro_definition")
    def _macro_rules(self, node: Node, scope: int) -> None:
        index = self.declare(node, "macro", scope)
        self._named_items[self.field_text(node, "name")] = list(named_items(node, self.text))
        bodies = (rule.child_by_field_name("right") for rule in parts(node))
        self.read_tokens([body for body in bodies if body], index, TEMPLATE)

    @on("macro_invocation")
    def _invocation(self, node: Node, scope: int) -> None:
        chain = ""
        if name := node.child_by_field_name("macro"):
            self.refer(node, name, "calls", scope, chain := self.path(name, scope))
            self.mark(MACRO)
        if (group := child_of_type(node, "token_tree")) is None:
            return
        macro, first = chain.rpartition(".")[2], len(self.symbols)
        items = {name: item for item in self._named_items.get(chain, ()) if (name := item.name_in(group))}
        for name, item in items.items():
            self._define_named(node, name, item, scope)
        if items:
            self.read_tokens([one for one in group.children if one not in items], first)
        elif macro in _QUOTES:
            self.read_tokens([group], scope, TEMPLATE)
        elif not self._read_as_code(group, scope):
            self._read_own_syntax(group, scope)
        if macro in ("thread_local", "task_local"):
            for symbol in self.symbols[first:]:
                symbol.value = ""  # It is a key to a value of the type that is written.

    def _read_as_code(self, group: Node, scope: int) -> bool:
        """Read a group as statements or as a list of expressions, and return whether it is either."""
        inside = [one for one in group.children[1:-1] if not one.is_extra]
        if not inside:
            return True
        if first_of(group).type == "{" or inside[0].type in _ITEM_OPENINGS:
            root = self._parse(group, b" ", b";")
            is_code = root is not None and root.type == "source_file" and all(map(_is_sound, root.children))
            self.visit_all(parts(root) if is_code else (), scope)
            return is_code
        root = self._parse(group, b"[", b"];")
        if root is None or root.has_error:
            return False
        for argument in parts(first_of(first_of(root))):
            if argument.type.endswith("string_literal"):
                self.read_format(argument, scope)
            elif argument.type == "identifier" and (word := self.text(argument)) not in self.bound:
                self.hint(argument, scope, word, MACRO, WORD)  # One macro can be told to invoke another.
            is_named = argument.type == "assignment_expression" and first_of(argument).type == "identifier"
            self.visit(argument.child_by_field_name("right") if is_named else argument, scope)
        return True

    def _parse(self, group: Node, opening: bytes, closing: bytes) -> Node | None:
        """Return the tree of a group with other brackets. Its nodes have their positions in the file."""
        start = group.start_byte
        self._bytes_left -= group.end_byte - start
        if self._bytes_left < 0:
            return None
        text = opening + self.source[start + 1 : group.end_byte - 1] + closing
        end = group.end_point[0], group.end_point[1] + len(closing)
        self._parser.included_ranges = [Range(group.start_point, end, start, start + len(text))]
        tree = parse_bounded(self._parser, text, start)
        return tree.root_node if tree else None

    def _read_own_syntax(self, group: Node, scope: int) -> None:
        """Read what is Rust only in parts: the branches of `cfg_if!` and `select!`, or `bitflags!`."""
        outer, owner, has_arms = self.enter(), scope, child_of_type(group, "=>") is not None
        rest: list[Node] = []
        patterns: list[Node] = []
        for before, token, after in self.neighbours(group.children):
            is_block = token.type == "token_tree" and first_of(token).type == "{"
            if before in ("struct", "enum") and token.type == "identifier":
                owner = self._define_token(token, before, scope)
            elif owner != scope and (is_block or token.type == ";"):
                self._read_type_body(token, owner)
                owner = scope
            elif token.type == "=>":
                self.read_tokens([*rest, token], scope)
                for pattern in patterns:
                    self.bind_pattern(pattern, pattern, scope, kind=BINDING)
                rest, patterns = [], []
            elif is_block and _may_be_code(before, token) and self._read_as_code(token, scope):
                self.bound = outer.copy()
            else:
                (patterns if has_arms and after == "=" else rest).append(token)
        self.read_tokens([*rest, *patterns], scope)
        self.bound = outer

    def _read_type_body(self, body: Node, owner: int) -> None:
        self.symbols[owner].end, self.symbols[owner].end_line = body.end_byte, last_line(body)
        rest = []
        for before, token, _ in self.neighbours(body.children):
            if before == "const" and token.type == "identifier":
                self._define_token(token, "const", owner)
            else:
                rest.append(token)
        self.read_tokens(rest, owner)

    def _define_named(self, invocation: Node, name: Node, item: NamedItem, scope: int) -> None:
        kind = "method" if item.keyword == "fn" and self.symbols[scope].shape == "type" else item.keyword
        index = self.define(
            invocation, kind, self.text(name), scope, "public" if item.is_public else "private"
        )
        self.symbols[index].name_line = name.start_point[0] + 1

    def _define_token(self, name: Node, kind: str, scope: int) -> int:
        """Define the name that follows a keyword. A type's constants are as public as it is."""
        keyword = name.prev_sibling or name
        is_public = (keyword.prev_sibling or keyword).type == "pub"
        inherited = self.symbols[scope].visibility if kind == "const" else "private"
        return self.define(name, kind, self.text(name), scope, "public" if is_public else inherited)


def _may_be_code(before: str, block: Node) -> bool:
    """Return whether braces in a macro's own syntax are a branch, or hold items after a label."""
    first = next((one for one in block.children[1:] if not one.is_extra), block)
    return before in ("=>", "[", "else") or (before == ":" and first.type in _ITEM_OPENINGS)


def _is_sound(statement: Node) -> bool:
    """Return whether a statement is Rust. A function that is half typed still is."""
    return not statement.has_error or statement.type in _HAVE_CODE_INSIDE
