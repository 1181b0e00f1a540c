"""Rust's `use`, `mod` and `extern crate` declarations."""

from collections.abc import Iterator

from tree_sitter import Node

from codetray.graph.facts import WILDCARD, Import
from codetray.languages.common.typed_walker import child_of_type, first_of, on, parts, parts_of
from codetray.languages.rust.attributes import RustAttributes
from codetray.languages.rust.marks import PLACED, USE
from codetray.languages.rust.type_names import MAX_PATH_STEPS


class RustImports(RustAttributes):
    """The handlers for all that brings in a name."""

    def declare_file(self, node: Node, scope: int) -> None:
        """Read a `mod name;`."""
        name = self.field_text(node, "name")
        kind = "reexports" if child_of_type(node, "visibility_modifier") else "imports_module"
        self.bring_in(node, node, kind, Import(scope, name, f"self::{name}", exported=True))
        for attribute in self.attributes_of(node):
            if self.text(first_of(attribute)) == "path":
                path = self.field_text(attribute, "value").strip('"')
                self.facts.imports.append(Import(scope, PLACED, path, marks=name))

    @on("extern_crate_declaration")
    def _extern_crate(self, node: Node, scope: int) -> None:
        name, alias = self.field_text(node, "name"), self.field_text(node, "alias")
        self.bring_in(node, node, "imports_module", Import(scope, alias, name, exported=True))

    @on("use_declaration")
    def _use(self, node: Node, scope: int) -> None:
        tree = node.child_by_field_name("argument") or node
        is_public = child_of_type(node, "visibility_modifier") is not None
        modules = set()
        for leaf, (*steps, last), alias in self._use_paths(tree, scope):
            if last == "self" and steps:
                *steps, last = steps
            module, local = "::".join(steps), alias or last
            # Even a private `use` is exported, since the modules below can import it.
            if last == WILDCARD or not module:
                imported = Import(scope, local, module or last, exported=True)
            else:
                imported = Import(scope, local, module, last, exported=True)
            if not is_public and imported.member and module != "crate" and module not in modules:
                modules.add(module)
                self.bring_in(tree, leaf, "imports_module", Import(scope, "", module))
            kind = "imports_module" if last == WILDCARD else "imports_symbol"
            self.bring_in(tree, leaf, "reexports" if is_public else kind, imported)
            self.mark(USE)
            if is_public and local not in (WILDCARD, "_"):
                self.define(node, "path", local, scope, "public")

    def _use_paths(self, tree: Node, scope: int) -> Iterator[tuple[Node, list[str], str]]:
        """Yield each leaf of a `use` tree with its whole path and its alias, and refer to the other steps."""
        branches: list[tuple[Node, list[str]]] = [(tree, [])]
        while branches:
            node, before = branches.pop()
            if node.type == "use_list":
                branches += [(one, before) for one in reversed(parts(node))]
                continue
            is_leaf = node.type not in ("scoped_use_list", "use_wildcard")
            has_more = not is_leaf or node.type == "use_as_clause"
            names = _names_in(first_of(node) if has_more else node)
            steps = [*before, *map(self.text, names)][-MAX_PATH_STEPS:]
            for count, name in enumerate(reversed(names)):
                if count or not is_leaf:
                    self.hint_prefix(name, scope, ".".join(steps[: len(steps) - count]))
            if node.type == "scoped_use_list":
                branches += [(one, steps) for one in reversed(parts_of(node, "list"))]
            elif node.type == "use_wildcard":
                yield node, [*steps, WILDCARD], ""
            elif names:
                yield node, steps, self.field_text(node, "alias")


def _names_in(path: Node | None) -> list[Node]:
    """Return the steps of a path, without the `::` between them."""
    names: list[Node | None] = []
    while path is not None and path.is_named and len(names) < MAX_PATH_STEPS:
        is_scoped = path.type == "scoped_identifier"
        names.append(path.child_by_field_name("name") if is_scoped else path)
        path = path.child_by_field_name("path") if is_scoped else None
    return [name for name in reversed(names) if name and name.end_byte > name.start_byte]
