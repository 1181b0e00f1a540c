"""Tells which namespace or type a declaration of C or C++ belongs to, from its own file alone.

A file lists among its packages the namespaces that it opens, and a key for each name that it declares in one.
That finds the few files that declare a name without unpacking the many that use it.
"""

from collections.abc import Iterator, Sequence

from codetray.graph.facts import BLOCK, MINOR_KINDS, MODULE, Facts, Symbol
from codetray.languages.c import marks

GLOBAL = ""  # The name of the global namespace. Any other is like `::shop::detail`.


def keys_of(facts: Facts) -> Iterator[str]:
    """Yield what a file lists among its packages."""
    symbols = facts.symbols
    yield from (declaration_key(one.local) for one in facts.imports if one.local)
    for index, one in enumerate(symbols[1:], 1):
        if one.kind == BLOCK:
            yield from filter(None, [namespace_at(symbols, index)])
        elif is_qualifier(owner := symbols[one.parent]):
            yield declaration_key(one.name, owner.name)
        elif is_declaration(one) and (owner.shape != "type" or one.kind not in ("field", "method")):
            yield declaration_key(one.name)


def declaration_key(name: str, qualifier: str = "") -> str:
    """Return the key of a name that is declared plainly, or as `qualifier::name`."""
    return f"{qualifier}@{name}"


def is_qualifier(symbol: Symbol) -> bool:
    """Return whether a symbol is the `Cart` of `void Cart::add() {}`."""
    return symbol.hidden and symbol.kind == "class" and bool(symbol.value)


def is_declaration(symbol: Symbol) -> bool:
    """Return whether a symbol declares its name."""
    if symbol.hidden:
        return marks.has(symbol, marks.FORWARD)
    return symbol.kind not in MINOR_KINDS and marks.EXPANSION not in symbol.marks


def home_of(symbols: Sequence[Symbol], index: int, language: str) -> int:
    """Return the index of the scope in which a symbol's name is looked up, which may not be its parent."""
    symbol = symbols[index]
    if marks.has(symbol, marks.MACRO):
        return MODULE
    # C has no nested types, and the constants of its enums belong to no type.
    leaves_types = language == "c" and (symbol.shape == "type" or symbol.kind == "enum_constant")
    home = symbol.parent
    while home != MODULE:
        around = symbols[home]
        is_variable = around.shape == "value" and around.kind != BLOCK
        if not (
            is_variable or marks.TRANSPARENT in around.marks or (leaves_types and around.shape == "type")
        ):
            break
        home = around.parent
    return home


def namespace_at(symbols: Sequence[Symbol], index: int) -> str | None:
    """Return the name of the namespace that a scope is, or None if it is a type or a function's body."""
    name = GLOBAL
    while index != MODULE:
        scope = symbols[index]
        if scope.kind != BLOCK or not (scope.name or scope.marks == marks.STATIC):
            return None
        name, index = f"::{scope.name}{name}" if scope.name else name, scope.parent
    return name


def outwards_from(namespace: str) -> Iterator[str]:
    """Yield a namespace and those around it."""
    while namespace:
        yield namespace
        namespace = namespace.rpartition("::")[0]
    yield GLOBAL
