"""Rust's attributes: derives, procedural macros, and the names in their arguments."""

import re

from tree_sitter import Node

from codetray.graph.facts import Import
from codetray.languages.common.typed_walker import first_of, on, parts, parts_of
from codetray.languages.rust.macros import RustMacros
from codetray.languages.rust.marks import DERIVE, MACRO, WORD
from codetray.languages.spec import word_set

# The compiler's own attributes, whose arguments name nothing in the code.
_BUILT_IN = word_set("allow cfg deny deprecated doc expect forbid inline link repr should_panic warn")
_DEFINE_MACROS = word_set("proc_macro proc_macro_attribute proc_macro_derive")
# After these, serde and its like take a path in a string.
_TAKE_PATHS = word_set(
    "default deserialize_with from function getter into serialize_with skip_serializing_if try_from with"
)
_PATH_IN_STRING = re.compile(r'"(\w+(?:::\w+)*)"')


class RustAttributes(RustMacros):
    """Keeps the attributes that it meets, until their item is read."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._attributes: dict[int, list[Node]] = {}  # The key is the offset of their item.

    @on("attribute_item")
    def _attribute(self, node: Node, scope: int) -> None:
        """Read an attribute.

        Attributes are handed down from one to the next, until they reach their item.
        """
        attributes = self._attributes.pop(node.start_byte, [])
        attributes += parts(node)
        following = node.next_named_sibling
        while following and following.is_extra:
            following = following.next_named_sibling
        if following:
            self._attributes[following.start_byte] = attributes

    def attributes_of(self, item: Node) -> list[Node]:
        return self._attributes.pop(item.start_byte, [])

    def annotate(self, item: Node, index: int, scope: int) -> None:
        """Read the attributes of an item in `scope`, which has been defined at `index`."""
        symbol = self.symbols[index]
        for attribute in self.attributes_of(item):
            chain = self.path(first_of(attribute), scope)
            if chain != "derive":
                self.refer(attribute, first_of(attribute), "annotates", index, chain)
                self.references[-1].marks, self.references[-1].scope = MACRO, scope
            if chain == "test" and symbol.kind == "fn" and index != scope:
                symbol.kind = "test"
            elif chain in _DEFINE_MACROS:
                symbol.marks = MACRO
                for name in parts_of(attribute, "arguments")[:1]:
                    self.facts.imports.append(Import(scope, self.text(name), "", symbol.name, exported=True))
            elif arguments := attribute.child_by_field_name("arguments"):
                self._read_arguments(attribute, chain, arguments, index)

    def _read_arguments(self, attribute: Node, name: str, arguments: Node, index: int) -> None:
        groups = [(name, arguments)]
        while groups:
            name, group = groups.pop()
            if name == "derive":
                self._derive(attribute, group, index)
            elif name == "cfg_attr":
                inner = self.neighbours(group.children)
                groups += [(before, one) for before, one, _ in inner if one.type == "token_tree"]
            elif name not in _BUILT_IN and name not in ("all", "any", "not"):
                self.read_tokens(group.children, index, WORD)
                self._read_quoted_paths(group, index)

    def _derive(self, attribute: Node, group: Node, index: int) -> None:
        steps: list[str] = []
        for _, token, after in self.neighbours(group.children):
            if token.type in ("identifier", "crate"):
                steps.append(self.text(token))
                if after != "::":
                    self.refer(attribute, token, "implements", index, ".".join(steps))
                    self.mark(DERIVE)
                    steps = []

    def _read_quoted_paths(self, group: Node, index: int) -> None:
        tokens = group.children
        for key, string in zip(tokens, tokens[2:], strict=False):
            if string.type != "string_literal" or self.text(key) not in _TAKE_PATHS:
                continue
            if path := _PATH_IN_STRING.fullmatch(self.text(string)):
                first, *rest = path[1].split("::")
                chain = ".".join([self.bound.get(first, first), *rest])
                self.hint(string, index, chain)
                for function in ("serialize", "deserialize") if self.text(key) == "with" else ():
                    self.hint(string, index, f"{chain}.{function}", WORD)
