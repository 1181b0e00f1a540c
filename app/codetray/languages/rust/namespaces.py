"""Which definitions a reference can name. Rust keeps macros, fields and modules apart from the rest."""

from codetray.graph.facts import NONE, Reference
from codetray.graph.units import Definition
from codetray.languages.rust.marks import DERIVE, FIELD, MACRO, PREFIX


def is_macro(one: Definition) -> bool:
    return one.symbol.kind == "macro" or one.symbol.marks == MACRO


def can_name(reference: Reference, one: Definition) -> bool:
    """Return whether a definition is the sort of thing that a reference asks for."""
    marks, symbol = reference.marks.split(), one.symbol
    if reference.kind in ("imports_symbol", "reexports"):
        return symbol.kind != "field"
    if MACRO in marks:
        return is_macro(one)
    if FIELD in marks:
        return symbol.kind == "field"
    if DERIVE in marks:
        return is_macro(one) or symbol.kind == "trait"
    if PREFIX in marks:
        # A file's users are its importers, so only an inline module needs the paths that go through it.
        return symbol.shape == "type" or (symbol.kind == "module" and one.number > 0)
    if reference.kind == "method_call":
        return symbol.kind == "method"
    if reference.kind in ("uses_type", "typed_as", "returns_type", "extends", "implements"):
        return symbol.shape == "type" or symbol.kind == "enum_constant"
    return symbol.kind not in ("field", "macro")


def can_stand_there(reference: Reference, one: Definition) -> bool:
    """Return whether a definition lies where a chain that could not be followed would lead."""
    *before, _ = reference.chain.split(".")
    if one.symbol.kind == "field" or reference.kind == "method_call":
        return True
    if not before:
        # A glob can bring in a variant, and a macro can be given a member's name.
        inner = ("enum_constant",) if reference.imported != NONE else ("enum_constant", "method", "const")
        return one.unit.symbols[one.symbol.parent].kind == "module" or one.symbol.kind in inner
    is_in_module = before[-1].isidentifier() and before[-1].islower()
    return one.is_member != is_in_module
