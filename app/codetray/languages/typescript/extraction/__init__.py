"""The extractor for TypeScript and JavaScript, with or without JSX.

Plain reads and writes of a function's own params and locals are left out.
"""

from tree_sitter import Node

from codetray.graph.facts import MODULE, Facts
from codetray.languages.typescript.extraction import (
    assignments,
    blocks,
    calls,
    classes,
    exports,
    functions,
    imports,
    objects,
    statements,
    strings,
    types,
    uses,
)
from codetray.languages.typescript.extraction.walker import ScriptScope, ScriptWalker

_DEFINING = (assignments, blocks, classes, exports, functions, imports, objects, statements, types)
_USING = (calls, strings, uses)
HANDLERS = {kind: handler for part in (*_DEFINING, *_USING) for kind, handler in part.HANDLERS.items()}


def extract(root: Node, source: bytes) -> Facts:
    walker = ScriptWalker(source)
    walker.run(root, ScriptScope(MODULE, MODULE), HANDLERS)
    return walker.facts
