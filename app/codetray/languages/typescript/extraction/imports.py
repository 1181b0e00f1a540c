"""The handlers for `import`, `import()` and `require()`."""

from tree_sitter import Node

from codetray.graph.facts import MODULE, Import
from codetray.languages.typescript.extraction.chains import first_child, loaded_module
from codetray.languages.typescript.extraction.walker import (
    ScriptHandler,
    ScriptScope,
    ScriptWalker,
    literal_name,
)
from codetray.languages.typescript.marks import LAZY, WHOLE

# The nodes that hold a type, besides the annotations and the types themselves.
_HOLD_TYPES = frozenset(
    {"type_alias_declaration", "type_arguments", "type_predicate", "type_query"}
    | {"constraint", "index_signature", "mapped_type_clause"}
)


def load_module(walker: ScriptWalker, node: Node, module: str, scope: ScriptScope) -> None:
    """Record a `require()` or an `import()` in an expression, under the name that its chain starts with."""
    is_dynamic = walker.source.startswith(b"import", node.start_byte)
    name = literal_name(node)
    imported = Import(MODULE, name, module, "" if is_dynamic else WHOLE)
    imported.type_only = is_dynamic and _is_in_type(node)
    walker.load(node, node, "imports_module", imported, scope)
    if is_dynamic and node.parent and node.parent.type == "arrow_function":
        walker.use_tentatively(node, f"{name}.default", scope, LAZY)


def says_type(node: Node) -> bool:
    """Return whether an import, an export or one of their specifiers has the keyword `type`."""
    # The grammar lacks `export type *`, and puts that keyword into an error.
    tokens = (one.children[0] if one.is_error and one.child_count == 1 else one for one in node.children)
    return any(one.type in ("type", "typeof") for one in tokens)


def _is_in_type(load: Node) -> bool:
    """Return whether an `import()` stands in a type, as in `let cart: import("./cart").Cart`."""
    while (outer := load.parent) and outer.type in ("member_expression", "instantiation_expression"):
        load = outer
    if outer is None:
        return False
    if outer.type in ("as_expression", "satisfies_expression"):
        return load != first_child(outer)
    return outer.type in _HOLD_TYPES or outer.type.endswith(("_type", "type_annotation"))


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
        imported = Import(scope.index, walker.text(target), module, member or WHOLE)
        walker.load(declarator, target, kind, imported, scope)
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
        walker.load(declarator, key, "imports_symbol", imported, scope)
    return True


def _import(walker: ScriptWalker, node: Node, scope: ScriptScope) -> None:
    clause = first_child(node)
    source = node.child_by_field_name("source") or (clause and clause.child_by_field_name("source"))
    if clause is None or source is None or not (module := walker.key(source)):
        return

    is_erased = scope.is_ambient or says_type(node)

    def bring_in(name: Node, kind: str, local: Node, member: str, *, is_type: bool = False) -> None:
        imported = Import(scope.index, walker.text(local), module, member, type_only=is_erased or is_type)
        walker.bring_in(node, name, kind, imported)

    if clause == source:
        walker.bring_in(node, node, "imports_module", Import(scope.index, "", module, type_only=is_erased))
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
                    local = one.child_by_field_name("alias") or name
                    bring_in(name, "imports_symbol", local, walker.key(name), is_type=says_type(one))


HANDLERS: dict[str, ScriptHandler] = {"import_statement": _import}
