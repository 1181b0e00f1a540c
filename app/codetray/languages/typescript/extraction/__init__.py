"""The extractor for TypeScript and JavaScript, with or without JSX.

A block is no scope of its own: its variables count as the function's. Plain reads and writes of a function's
own params and locals are left out.
"""

from tree_sitter import Node

from codetray.graph.facts import MODULE, Facts
from codetray.languages.typescript.extraction import (
    classes,
    exports,
    functions,
    imports,
    statements,
    types,
    uses,
)
from codetray.languages.typescript.extraction.walker import ScriptScope, ScriptWalker

_HANDLERS = {
    kind: handler
    for part in (classes, exports, functions, imports, statements, types, uses)
    for kind, handler in part.HANDLERS.items()
}


def extract(root: Node, source: bytes) -> Facts:
    walker = ScriptWalker(source)
    walker.run(root, ScriptScope(MODULE, MODULE), _HANDLERS)
    return walker.facts
