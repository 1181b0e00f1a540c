"""The handlers for `import`, `import()` and `require()`."""

from tree_sitter import Node

from codetray.graph.facts import Import
from codetray.languages.typescript.extraction.chains import first_child
from codetray.languages.typescript.extraction.walker import ScriptHandler, ScriptScope, ScriptWalker
from codetray.languages.typescript.marks import WHOLE


def loaded_module(walker: ScriptWalker, node: Node | None) -> str:
    """Return the module that a `require()` or an `import()` names, if the node is one."""
    if node and node.type == "await_expression":
        node = first_child(node)
    called = node.child_by_field_name("function") if node else None
    if not node or not called or called.type not in ("identifier", "import"):
        return ""
    arguments = (
        node.child_by_field_name("arguments") if walker.text(called) in ("require", "import") else None
    )
    first = first_child(arguments) if arguments else None
    return walker.key(first) if first and first.type == "string" else ""


def load_module(walker: ScriptWalker, node: Node, module: str, scope: ScriptScope) -> None:
    walker.bring_in(node, node, "imports_module", Import(scope.index, "", module))


def bind_loaded(walker: ScriptWalker, declarator: Node, scope: ScriptScope) -> bool:
    """Record a declaration as an import if it is one, and return whether it was.

    The forms are `x = require("m")`, `{a, b: c} = require("m")` and `y = require("m").a`.
    """
    target, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
    member = ""
    if value and value.type == "member_expression":
        member, value = walker.field_text(value, "property"), value.child_by_field_name("object")
    module = loaded_module(walker, value)
    if not module or target is None:
        return False
    if target.type == "identifier":
        kind = "imports_symbol" if member else "imports_module"
        walker.bring_in(
            declarator, target, kind, Import(scope.index, walker.text(target), module, member or WHOLE)
        )
        return True
    parts = [part for part in target.named_children if part.type != "comment"]
    names = [
        (part.child_by_field_name("key") or part, part.child_by_field_name("value") or part) for part in parts
    ]
    is_flat = all(local.type in ("identifier", "shorthand_property_identifier_pattern") for _, local in names)
    if member or target.type != "object_pattern" or not is_flat:
        return False
    for key, local in names:
        imported = Import(scope.index, walker.text(local), module, walker.key(key))
        walker.bring_in(declarator, key, "imports_symbol", imported)
    return True


def _import(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    clause = first_child(node)
    source = node.child_by_field_name("source") or (clause and clause.child_by_field_name("source"))
    if clause is None or source is None or not (module := walker.key(source)):
        return

    def bring_in(name: Node, kind: str, local: Node, member: str) -> None:
        walker.bring_in(node, name, kind, Import(scope.index, walker.text(local), module, member))

    if clause == source:
        load_module(walker, node, module, scope)
    for part in clause.named_children:
        if part.type == "identifier" and clause.type == "import_require_clause":
            bring_in(part, "imports_module", part, WHOLE)
        elif part.type == "identifier":
            bring_in(part, "imports_symbol", part, "default")
        elif part.type == "namespace_import":
            bring_in(part, "imports_module", first_child(part) or part, "")
        elif part.type == "named_imports":
            for one in part.named_children:
                if name := one.child_by_field_name("name"):
                    bring_in(
                        name, "imports_symbol", one.child_by_field_name("alias") or name, walker.key(name)
                    )


HANDLERS: dict[str, ScriptHandler] = {"import_statement": _import}
