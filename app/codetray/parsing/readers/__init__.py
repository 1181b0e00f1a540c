"""From a syntax tree to its facts. A language with no reader of its own is read by name."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, cast

from tree_sitter import Node

from codetray.graph.facts import Facts
from codetray.languages.registry import READERS
from codetray.parsing.readers import by_name

if TYPE_CHECKING:
    from codetray.parsing.syntax import Definition


def read_facts(language: str, root: Node, source: bytes, definitions: "Sequence[Definition]") -> Facts:
    if language in READERS:
        return cast(Facts, import_module(READERS[language]).read(language, root, source))
    return by_name.read(language, root, source, definitions)
