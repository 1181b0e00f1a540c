"""The extractor for Python.

Plain reads and writes of a function's own params and locals are left out: they link to nothing that anyone
looks for, and would nearly double the references.
"""

from tree_sitter import Node

from codetray.graph.facts import MODULE, Facts
from codetray.languages.python.extraction import calls, definitions, imports, statements, uses
from codetray.languages.python.extraction.walker import PythonScope, PythonWalker

_HANDLERS = calls.HANDLERS | definitions.HANDLERS | imports.HANDLERS | statements.HANDLERS | uses.HANDLERS


def extract(root: Node, source: bytes) -> Facts:
    walker = PythonWalker(source)
    walker.run(root, PythonScope(MODULE, MODULE, "module"), _HANDLERS)
    walker.hide_namesakes_in_blocks()
    # A call looks like any other until the file's classes and imports are known.
    imported = {one.local for one in walker.facts.imports}
    classes = {symbol.name for symbol in walker.symbols if symbol.kind == "class"}
    for reference in walker.facts.references:
        if reference.kind == "calls" and reference.chain in classes:
            reference.kind = "instantiates"
        elif reference.kind == "method_call" and reference.chain.rpartition(".")[0] in imported:
            reference.kind = "calls"
    return walker.facts
