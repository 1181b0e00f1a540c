"""The extractor for Astro."""

from tree_sitter import Node

from codetray.graph.facts import Facts
from codetray.languages.astro.markup import AstroScanner
from codetray.languages.typescript.components.reader import ComponentReader


def extract(root: Node, source: bytes) -> Facts:
    return ComponentReader(root, AstroScanner(source)).read()
