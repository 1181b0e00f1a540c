"""Python's imports, and the names that a file offers in `__all__`."""

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from codetray.graph.facts import MODULE, WILDCARD, Import
from codetray.languages.python.extraction.arguments import strings
from codetray.languages.python.extraction.type_checking import is_for_type_checker
from codetray.languages.python.extraction.walker import PythonHandler, PythonScope, PythonWalker


def offer(walker: PythonWalker, names: Node | None) -> None:
    """Record each string in the value of `__all__` as a re-export."""
    for node in strings(names):
        if (name := walker.text(node)).isidentifier():
            walker.refer(node, node, "reexports", MODULE, name)


def _import(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    new_import = _imports_of(walker, node, scope)
    for part in node.children_by_field_name("name"):
        module, alias = _name_and_alias(walker, part)
        top, dot, _ = module.partition(".")
        local = alias or ("" if dot else module)
        walker.bring_in(node, part, "imports_module", new_import(local, module))
        if not local:
            walker.facts.imports.append(new_import(top, top))
        _bind_in_class(scope, local or top, node)


def _import_from(walker: PythonWalker, node: Node, scope: PythonScope) -> None:
    new_import = _imports_of(walker, node, scope)
    origin = node.child_by_field_name("module_name")
    module = "".join(walker.text(origin).split()) if origin else "__future__"
    parts = node.children_by_field_name("name")
    if not parts:
        walker.bring_in(node, node, "imports_module", new_import(WILDCARD, module))
    for part in parts:
        member, alias = _name_and_alias(walker, part)
        imported = new_import(alias or member, module, member)
        walker.bring_in(node, part, "imports_symbol", imported)
        _bind_in_class(scope, imported.local, node)


def _imports_of(walker: PythonWalker, statement: Node, scope: PythonScope) -> Callable[..., Import]:
    """Return a function that makes the imports of one statement, which differ only in their names."""
    type_only = is_for_type_checker(walker, statement)
    return partial(Import, scope.index, exported=scope.index == MODULE, type_only=type_only)


def _name_and_alias(walker: PythonWalker, part: Node) -> tuple[str, str]:
    alias = part.child_by_field_name("alias")
    return walker.text(part.child_by_field_name("name") or part), walker.text(alias) if alias else ""


def _bind_in_class(scope: PythonScope, name: str, statement: Node) -> None:
    """Mark an imported name as bound, if the import is in a class body.

    That is not done in a function, where reads of a bound name are left out.
    """
    if scope.kind == "class":
        scope.bound.setdefault(name, statement.end_byte)


HANDLERS: dict[str, PythonHandler] = {
    "import_statement": _import,
    "import_from_statement": _import_from,
    "future_import_statement": _import_from,
}
