"""The methods that Lombok's annotations generate, as hidden definitions that lead to their fields."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from codetray.graph.facts import INSTANCE, OBJECT, SELF, Symbol
from codetray.languages.common.jvm_marks import STANDS_FOR
from codetray.languages.common.jvm_names import capitalised, parameter_types

_IS_PREFIX = re.compile(r"is(?=[A-Z])")
_PREFIXES = re.compile(r'prefix=\{?((?:"\w*",?)+)')
_PLURAL_ENDINGS = (("ies", "y"), ("sses", "ss"), ("uses", "us"), ("xes", "x"), ("hes", "h"), ("s", ""))

Annotations = Mapping[str, str]  # The text of each one's arguments without whitespace, by its simple name.


class AnnotatedField(NamedTuple):
    """A field, with what decides which accessors it gets."""

    number: int
    symbol: Symbol
    type: str
    keywords: set[str]
    annotations: Annotations


def generate(
    symbols: list[Symbol],
    owner: int,
    annotations: Annotations,
    fields: list[AnnotatedField],
    callables: Mapping[int, Annotations],
) -> None:
    """Add to `symbols` what Lombok generates in the class `owner`, which has these fields and callables."""
    written = {one.name for one in symbols[owner:] if one.parent == owner and one.kind == "method"}
    for field in fields:
        # A class's annotations say nothing of its static fields.
        wishes = {**({} if "static" in field.keywords else annotations), **field.annotations}
        symbols += (one for one in _accessors(field, wishes) if one.name not in written)
    fields = [one for one in fields if "static" not in one.keywords]
    builders = {number: one["Builder"] for number, one in callables.items() if "Builder" in one}
    if (options := annotations.get("Builder", annotations.get("SuperBuilder"))) is not None:
        constructors = (one for one in callables if symbols[one].kind == "constructor")
        complete = (one for one in constructors if len(parameter_types(symbols[one])) == len(fields))
        builders.setdefault(next(complete, owner), options)
    for called, options in builders.items():
        _builder(symbols, owner, called, options, fields)


def _accessors(field: AnnotatedField, wishes: Annotations) -> Iterator[Symbol]:
    def is_wanted(own: str, *wider: str) -> bool:
        return "NONE" not in wishes[own] if own in wishes else any(one in wishes for one in wider)

    options, is_flag = wishes.get("Accessors", ""), field.type == "boolean"
    name = _without_prefix(field.symbol.name, options)
    stem, is_fluent = capitalised(_IS_PREFIX.sub("", name, 1) if is_flag else name), "fluent=true" in options
    # Spring's `@Value("...")` on a field is not Lombok's.
    is_value_class = "Value" in wishes and "Value" not in field.annotations
    if is_wanted("Getter", "Data", *["Value"] * is_value_class):
        getter = name if is_fluent else f"is{stem}" if is_flag else f"get{stem}"
        yield _method(field, getter, "", field.symbol.value)
    # A setter that returns nothing cannot be chained, so each may as well return its object.
    if is_wanted("Setter", "Data") and "final" not in field.keywords:
        yield _method(field, name if is_fluent else f"set{stem}", field.type, SELF)
    if is_wanted("With", "Wither"):
        yield _method(field, f"with{stem}", field.type, SELF)


def _builder(
    symbols: list[Symbol], owner: int, called: int, options: str, fields: list[AnnotatedField]
) -> None:
    """Add a builder that ends in `called`, which is the class itself if no constructor is written for it."""

    def option(name: str, default: str) -> str:
        return found[1] if (found := re.search(rf'\b{name}="(\w+)"', options)) else default

    builder, chain = _builder_class(
        symbols, owner, option("builderClassName", f"{symbols[owner].name}Builder")
    )
    method = replace(symbols[owner], kind="method", parent=owner, parameters="()", hidden=True, marks="")
    marks = "" if called == owner else f"{STANDS_FOR}={called}"
    symbols.append(replace(method, name=option("builderMethodName", "builder"), value=chain, marks=marks))
    symbols.append(replace(method, name="toBuilder", value=chain))
    built = symbols[called].value if symbols[called].kind == "method" else f"{symbols[owner].name}.{INSTANCE}"
    generated = [replace(method, name=option("buildMethodName", "build"), value=built)]
    prefix = option("setterPrefix", "")
    for field in fields:
        name = field.symbol.name
        methods = {prefix + capitalised(name) if prefix else name: field.type}
        if (singular := field.annotations.get("Singular")) is not None:
            methods |= {_singular(name, singular): "T...", f"clear{capitalised(name)}": ""}
        generated += (_method(field, *one, chain) for one in methods.items())
    written = {one.name for one in symbols[builder:] if one.parent == builder and one.kind == "method"}
    symbols += (replace(one, parent=builder) for one in generated if one.name not in written)


def _builder_class(symbols: list[Symbol], owner: int, name: str) -> tuple[int, str]:
    """Return the index and the chain of a builder's class. Lombok fills in one that is written by hand."""
    for number, symbol in enumerate(symbols[owner:], owner):
        if (symbol.parent, symbol.name, symbol.kind) == (owner, name, "class"):
            return number, f"{name}.{INSTANCE}"
    chain = f"<builder{len(symbols)}>"
    symbols.append(replace(symbols[owner], kind="field", name=chain, parent=owner, value=OBJECT, hidden=True))
    return len(symbols) - 1, chain


def _method(field: AnnotatedField, name: str, parameter: str, result: str) -> Symbol:
    method = replace(field.symbol, kind="method", name=name, visibility="public", value=result)
    return replace(method, parameters=f"({parameter})", hidden=True, marks=f"{STANDS_FOR}={field.number}")


def _without_prefix(name: str, options: str) -> str:
    listed = _PREFIXES.search(options)
    for prefix in re.findall(r"\w+", listed[1]) if listed else ():
        rest = name.removeprefix(prefix)
        if rest != name and (rest[:1].isupper() or not prefix[-1].isalpha()):
            return rest[:1].lower() + rest[1:]
    return name


def _singular(name: str, options: str) -> str:
    if given := re.search(r'"(\w+)"', options):
        return given[1]
    plural, ending = next((pair for pair in _PLURAL_ENDINGS if name.endswith(pair[0])), ("", ""))
    return name.removesuffix(plural) + ending
