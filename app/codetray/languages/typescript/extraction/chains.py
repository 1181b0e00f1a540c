"""ECMAScript expressions and TypeScript types, as chains."""

from tree_sitter import Node

from codetray.graph.facts import CALL, FOREIGN, INSTANCE, MAX_STEPS, NOTHING, SELF, SUPER, UNKNOWN
from codetray.languages.typescript.extraction.walker import ScriptScope, ScriptWalker, literal_name

NAMES = frozenset({"identifier", "type_identifier", "shorthand_property_identifier"})
KEYS = frozenset({"property_identifier", "shorthand_property_identifier", "string"})
FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})

# For each kind of dotted name, the fields before and after its last dot.
DOTTED = {
    "member_expression": ("object", "property"),
    "nested_identifier": ("object", "property"),
    "nested_type_identifier": ("module", "name"),
}
_CALLS = {"call_expression": "function", "new_expression": "constructor"}
_TRANSPARENT = frozenset(
    {"parenthesized_expression", "await_expression", "non_null_expression", "satisfies_expression"}
)
_CASTS = frozenset({*_TRANSPARENT, "as_expression"})
_LOADERS = (b"require", b"import", b"jest.requireActual", b"vi.importActual")
_FIRST_STEPS = {"super": SUPER, "null": NOTHING, "undefined": NOTHING} | dict.fromkeys(
    ("string", "template_string", "number", "true", "false", "array", "regex"), FOREIGN
)
_FOREIGN_TYPES = frozenset({"predefined_type", "array_type", "tuple_type", "literal_type"})
_TYPE_WRAPPERS = frozenset({"type_annotation", "parenthesized_type", "readonly_type", "constraint"})
# These have the members of their first argument, or give it when awaited.
_GENERIC_WRAPPERS = frozenset(
    {"Promise", "PromiseLike", "Awaited", "Readonly", "Partial", "Required", "NonNullable", "Pick", "Omit"}
)


def chain_of(walker: ScriptWalker, node: Node | None, scope: ScriptScope) -> str:
    steps: list[str] = []
    first = UNKNOWN
    while node is not None and len(steps) < MAX_STEPS:
        kind = node.type
        if kind in DOTTED:
            before, after = DOTTED[kind]
            steps.append(walker.field_text(node, after))
            node = node.child_by_field_name(before)
        elif kind in _CALLS:
            if given := literal_name(node) if loaded_module(walker, node) else walker.known.get(node.id):
                first = given
                break
            steps.append(CALL)
            node = node.child_by_field_name(_CALLS[kind])
        elif kind in _TRANSPARENT or (kind == "as_expression" and node.named_child_count == 1):
            node = first_child(node)
        elif kind == "assignment_expression":
            node = node.child_by_field_name("right")
        else:
            first = _first_step(walker, node, scope)
            break
    return ".".join((first, *reversed(steps)))


def value_of(walker: ScriptWalker, node: Node | None, scope: ScriptScope) -> str:
    """Return the chain of an expression's value, which is empty if it cannot be followed."""
    chain = chain_of(walker, node, scope)
    return "" if chain.startswith(UNKNOWN) else chain


def declared_value(walker: ScriptWalker, node: Node | None, scope: ScriptScope) -> str:
    """Return the chain of the one type that is left without `null`, `undefined` and wrappers."""
    found = set()
    pending = [node] if node else []
    while pending:
        node = pending.pop()
        arguments = node.child_by_field_name("type_arguments")
        if node.type in _TYPE_WRAPPERS or node.type == "union_type":
            pending += (child for child in node.named_children if child.type != "comment")
        elif arguments and walker.field_text(node, "name") in _GENERIC_WRAPPERS:
            pending += arguments.named_children[:1]
        elif node.type not in _FOREIGN_TYPES or walker.text(node) not in (
            "null",
            "undefined",
            "void",
            "never",
        ):
            found.add(_type_value(walker, node, scope))
    return found.pop() if len(found) == 1 else ""


def first_child(node: Node) -> Node | None:
    return next((child for child in node.named_children if child.type != "comment"), None)


def unwrapped(node: Node) -> Node:
    """Return an expression without its brackets, casts and `await`."""
    while node.type in _CASTS and (inner := first_child(node)):
        node = inner
    return node


def arguments_of(call: Node) -> list[Node]:
    listed = call.child_by_field_name("arguments")
    is_list = listed is not None and listed.type == "arguments"
    return [one for one in listed.named_children if one.type != "comment"] if listed and is_list else []


def called_name(walker: ScriptWalker, call: Node) -> str:
    """Return the last name of what a call or a `new` calls, or nothing if that is no name."""
    called = call.child_by_field_name(_CALLS[call.type]) if call.type in _CALLS else None
    if called and called.type == "identifier":
        return walker.text(called)
    return walker.field_text(called, "property") if called else ""


def members_of(walker: ScriptWalker, literal: Node | None) -> dict[str, tuple[Node, Node]]:
    """Return by name the node and the value of each member, if an expression is an object literal."""
    found = {}
    for one in literal.named_children if literal and literal.type == "object" else ():
        if (key := key_of(one)).type in KEYS:
            found[walker.key(key)] = one, one.child_by_field_name("value") or one
    return found


def key_of(member: Node) -> Node:
    return member.child_by_field_name("key") or member.child_by_field_name("name") or member


def result_of(function: Node) -> Node | None:
    """Return the expression that a function ends by returning."""
    body = function.child_by_field_name("body")
    if body and body.type == "statement_block":
        last = next((one for one in reversed(body.named_children) if one.type == "return_statement"), None)
        body = first_child(last) if last else None
    return unwrapped(body) if body else None


def function_target(node: Node) -> Node | None:
    """Return `b` of an expression such as `a = b = function () {}`, if it is one."""
    target = None
    while node.type == "assignment_expression" and (value := node.child_by_field_name("right")):
        target, node = node.child_by_field_name("left"), value
    return target if node.type in FUNCTIONS else None


def loaded_module(walker: ScriptWalker, node: Node | None) -> str:
    """Return the module that a `require()` or an `import()` names, if the node is one."""
    if node and node.type == "await_expression":
        node = first_child(node)
    if not node or not walker.source.startswith(_LOADERS, node.start_byte):
        return ""
    called = node.child_by_field_name("function")
    if not called or walker.source[called.start_byte : called.end_byte] not in _LOADERS:
        return ""
    first = next(iter(arguments_of(node)), None)
    written = walker.text(first) if first and first.type in ("string", "template_string") else ""
    return "" if "${" in written else written.strip("'\"`")


def _first_step(walker: ScriptWalker, node: Node, scope: ScriptScope) -> str:
    kind = node.type
    if kind in NAMES:
        return walker.text(node)
    if kind == "this":
        return scope.this
    if kind == "object":
        return literal_name(node)
    if kind == "as_expression" and node.named_children[-1].type != "type_query":
        return declared_value(walker, node.named_children[-1], scope) or UNKNOWN
    return _FIRST_STEPS.get(kind, UNKNOWN)


def _type_value(walker: ScriptWalker, node: Node, scope: ScriptScope) -> str:
    kind = node.type
    if kind == "type_identifier" and walker.text(node) in scope.generics:
        return scope.generics[walker.text(node)]
    if kind in _FOREIGN_TYPES:
        chain = "" if walker.text(node) in ("any", "unknown", "object") else FOREIGN
    elif kind in ("object_type", "intersection_type"):
        chain = literal_name(node)
    elif kind == "this_type":
        chain = SELF
    elif kind == "type_query":
        named = first_child(node)
        return value_of(walker, named, scope) if named and named.type in (*NAMES, *DOTTED) else ""
    else:
        named = node.child_by_field_name("name") if kind == "generic_type" else node
        is_name = named is not None and named.type in ("type_identifier", "nested_type_identifier")
        chain = value_of(walker, named, scope) if is_name else ""
    return chain and f"{chain}.{INSTANCE}"
