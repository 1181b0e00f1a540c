"""Vue's options API, in which the members of several literals meet on one `this`."""

from tree_sitter import Node

from codetray.graph.facts import CALL, MAX_STEPS, NONE, OBJECT, PART
from codetray.languages.typescript.extraction.chains import FUNCTIONS, key_of, members_of, result_of
from codetray.languages.typescript.extraction.walker import ScriptScope, ScriptWalker, literal_name
from codetray.languages.typescript.marks import PROP, camel_case

_FUNCTIONS = frozenset({*FUNCTIONS, "method_definition"})


def has_options(key: str) -> bool:
    """Return whether a literal under this key makes the one around it a component's options, or a mixin."""
    return key in ("methods", "computed")


def read_options(walker: ScriptWalker, literal: Node, scope: ScriptScope) -> str:
    """Define the instance that options describe, before they are walked, and return its name."""
    if known := walker.receivers.get(literal_name(literal)):
        return known
    instance = define_instance(walker, literal, scope)
    name = walker.receivers[literal_name(literal)] = walker.symbols[instance].name
    options = {key: value for key, (_, value) in members_of(walker, literal).items()}
    for key, value in options.items():
        if key in ("methods", "computed", "filters") and value.type == "object":
            _read_functions(walker, value, instance, scope)
        elif key in ("props", "inject"):
            define_fields(walker, value, instance, PROP if key == "props" else "")
        elif key in ("data", "asyncData") and (
            data := result_of(value) if value.type in _FUNCTIONS else value
        ):
            define_fields(walker, data, instance)
        elif key == "setup":
            _add_part(walker, value, instance, f"{literal_name(literal)}.setup.{CALL}", scope)
        elif key == "watch":
            _read_watchers(walker, value, name, scope)
    _add_part(walker, literal, instance, literal_name(literal), scope)
    return name


def define_instance(walker: ScriptWalker, node: Node, scope: ScriptScope) -> int:
    """Define the hidden symbol whose members a component has."""
    name = f"<this@{node.start_byte}>"
    return walker.variables.bind(node, "const", name, scope.index, OBJECT, NONE, hidden=True)


def define_fields(walker: ScriptWalker, listing: Node, instance: int, marks: str = "") -> None:
    """Define a field for each key of an object or string of an array. A function is defined anyway."""
    members = [(one, value) for one, value in members_of(walker, listing).values()]
    members += [
        (one, one) for one in listing.named_children if (listing.type, one.type) == ("array", "string")
    ]
    for one, value in members:
        if marks == PROP and value.type == "object" and walker.is_component:
            walker.shown[value.id] = False  # Nobody looks for a prop's `default` or `validator`.
        if value.type not in _FUNCTIONS:
            symbol = walker.symbols[walker.declare(one, "field", key_of(one), instance, "public")]
            symbol.name, symbol.marks = camel_case(symbol.name), marks


def _read_functions(walker: ScriptWalker, literal: Node, instance: int, scope: ScriptScope) -> None:
    """Read `methods` or the like. One that is wrapped, or has a getter and a setter, is a field."""
    name = walker.receivers[literal_name(literal)] = walker.symbols[instance].name
    walker.hold(literal, scope)
    _add_part(walker, literal, instance, literal_name(literal), scope)
    for one, value in members_of(walker, literal).values():
        if value.type in ("object", "call_expression"):
            walker.declare(one, "field", key_of(one), instance, "public")
            walker.receivers[literal_name(value)] = name
            walker.shown[value.id] = not walker.is_component


def _read_watchers(walker: ScriptWalker, literal: Node, instance: str, scope: ScriptScope) -> None:
    """Read `watch`, whose keys use what they watch and define nothing."""
    for key, (one, value) in members_of(walker, literal).items():
        for watcher in (literal, value):
            walker.receivers[literal_name(watcher)] = instance
            walker.shown[watcher.id] = not walker.is_component
        steps = [instance, *key.split(".")[:MAX_STEPS]]
        for length in range(2, len(steps) + 1):
            walker.use(key_of(one), key_of(one), "reads", ".".join(steps[:length]), scope)
        handler = members_of(walker, value).get("handler", (one, value))[1]
        if handler.type == "string":
            walker.use(handler, handler, "calls", f"{instance}.{walker.key(handler)}", scope)


def _add_part(walker: ScriptWalker, node: Node, instance: int, chain: str, scope: ScriptScope) -> None:
    symbol = walker.symbols[walker.define(node, "field", PART, instance, value=chain)]
    symbol.hidden, symbol.value_scope = True, scope.index
