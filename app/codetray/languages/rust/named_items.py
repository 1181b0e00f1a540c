"""The items that a macro names after one of its arguments, as `route!(get, GET)` may define `fn get`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from codetray.languages.common.typed_walker import parts

_KEYWORDS = ("fn", "struct", "enum", "trait", "type", "const", "static")


class NamedItem(NamedTuple):
    """An item of a macro's rule, which takes `arguments` and names the item after the one at `position`."""

    arguments: int
    position: int
    keyword: str
    is_public: bool

    def name_in(self, group: Node) -> Node | None:
        """Return the token that names the item, if an invocation's arguments fit the rule."""
        arguments = _arguments(group)
        name = arguments[self.position] if len(arguments) == self.arguments else None
        return name if name and name.type == "identifier" else None


def named_items(macro: Node, text: Callable[[Node], str]) -> Iterator[NamedItem]:
    """Yield what the rules of a `macro_rules!` define at their top level."""
    for rule in parts(macro):
        pattern, body = rule.child_by_field_name("left"), rule.child_by_field_name("right")
        if pattern is None or body is None:
            continue
        arguments = _arguments(pattern)
        positions = {text(one).replace(" ", ""): position for position, one in enumerate(arguments) if one}
        is_public = False
        for keyword, name in zip(body.children, body.children[1:], strict=False):
            is_public = is_public or (keyword.type == "pub" and name.type != "token_tree")
            if keyword.type in _KEYWORDS and name.type == "metavariable":
                if (position := positions.get(f"{text(name)}:ident")) is not None:
                    yield NamedItem(len(arguments), position, keyword.type, is_public)
                is_public = False


def _arguments(group: Node) -> list[Node | None]:
    """Return each argument that is a single token after its attributes, and None for each other one."""
    pieces: list[list[Node]] = [[]]
    for token in group.children[1:-1]:
        if token.type == ",":
            pieces.append([])
        elif pieces[-1] and pieces[-1][-1].type == "#":
            pieces[-1].pop()
        elif not token.is_extra and token.type != "token_repetition_pattern":
            pieces[-1].append(token)
    return [piece[0] if len(piece) == 1 else None for piece in pieces if piece]
