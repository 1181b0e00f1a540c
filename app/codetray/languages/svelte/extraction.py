"""The extractor for Svelte."""

import re

from tree_sitter import Node

from codetray.graph.facts import MODULE, Facts
from codetray.languages.svelte.markup import SvelteScanner
from codetray.languages.typescript.components.reader import ComponentReader
from codetray.languages.typescript.extraction.chains import first_child, unwrapped, value_of
from codetray.languages.typescript.extraction.patterns import bind
from codetray.languages.typescript.extraction.walker import ScriptScope
from codetray.languages.typescript.marks import PROP

_RUNE = re.compile(
    rb"\$(state|derived|effect|props|bindable|inspect|host)(\.(raw|by|pre|id|snapshot))?\s*[(<]"
)


def extract(root: Node, source: bytes) -> Facts:
    return _SvelteReader(root, SvelteScanner(source)).read()


class _SvelteReader(ComponentReader):
    def before_walk(self, template: ScriptScope) -> None:
        """Define what `$: total = ...` assigns to, unless a declaration does."""
        walker, statements = self.walker, self.root.named_children
        declarations = (one.child_by_field_name("declaration") or one for one in statements)
        declared = {walker.field_text(one, "name") for parts in declarations for one in parts.named_children}
        for statement in statements:
            body = (
                statement.child_by_field_name("body")
                if walker.field_text(statement, "label") == "$"
                else None
            )
            inner = first_child(body) if body and body.type == "expression_statement" else None
            if inner and (assignment := unwrapped(inner)).type == "assignment_expression":
                target = assignment.child_by_field_name("left")
                if target and target.type in ("identifier", "object_pattern", "array_pattern"):
                    name = walker.text(target)
                    if name not in declared and not name.startswith("$"):
                        value = value_of(walker, assignment.child_by_field_name("right"), self.module)
                        bind(walker, target, statement, "const", value, self.module)

    def after_walk(self) -> None:
        """Take `$cart` for a use of the store `cart`, and mark the variables that are props."""
        source = self.walker.source
        for reference in self.walker.facts.references:
            name = reference.chain
            is_store = name.startswith("$") and name[1:] in self.declared and name not in self.declared
            if is_store and not _RUNE.match(source, reference.start):
                reference.chain = name[1:]
        for symbol in self.walker.symbols:
            is_given = symbol.visibility == "public" or symbol.value.startswith("$props.")
            if is_given and symbol.parent == MODULE and symbol.kind == "const":
                symbol.marks = PROP
