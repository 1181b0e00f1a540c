"""The methods that Lombok's annotations generate, as hidden definitions that lead to their fields."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from codetray.graph.facts import OBJECT, SELF, Symbol
from codetray.languages.common.jvm_marks import FIELD
from codetray.languages.common.jvm_names import capitalised

_BUILDER = "<builder>"
_BUILDER_ANNOTATIONS = frozenset({"Builder", "SuperBuilder"})
_IS_PREFIX = re.compile(r"is(?=[A-Z])")
_PREFIXES = re.compile(r'prefix=\{?((?:"\w*",?)+)')
_PLURAL_ENDINGS = (("ies", "y"), ("sses", "ss"), ("uses", "us"), ("xes", "x"), ("hes", "h"), ("s", ""))

Annotations = Mapping[str, str]  # The text of each one's arguments without whitespace, by its simple name.


class AnnotatedField(NamedTuple):
    """A field, with what decides which accessors it gets."""

    symbol: Symbol
    type: str
    keywords: set[str]
    annotations: Annotations


def generate(
    symbols: list[Symbol], owner: int, annotations: Annotations, fields: list[AnnotatedField]
) -> None:
    """Add to `symbols` what Lombok generates in the class `owner`."""
    written = {one.name for one in symbols[owner:] if one.parent == owner and one.kind == "method"}
    for field in fields:
        # A class's annotations say nothing of its static fields.
        wishes = {**({} if "static" in field.keywords else annotations), **field.annotations}
        symbols += (one for one in _accessors(field, wishes) if one.name not in written)
    if _BUILDER_ANNOTATIONS & annotations.keys():
        _builder(symbols, owner, annotations.get("Builder") or annotations.get("SuperBuilder", ""), fields)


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
        yield _method(field.symbol, getter, "", field.symbol.value)
    # A setter that returns nothing cannot be chained, so each may as well return its object.
    if is_wanted("Setter", "Data") and "final" not in field.keywords:
        yield _method(field.symbol, name if is_fluent else f"set{stem}", field.type, SELF)
    if is_wanted("With", "Wither"):
        yield _method(field.symbol, f"with{stem}", field.type, SELF)


def _builder(symbols: list[Symbol], owner: int, options: str, fields: list[AnnotatedField]) -> None:
    def option(name: str, default: str) -> str:
        return found[1] if (found := re.search(rf'\b{name}="(\w+)"', options)) else default

    builder, prefix = len(symbols), option("setterPrefix", "")
    inside = replace(symbols[owner], parent=owner, hidden=True, marks="")
    symbols.append(replace(inside, kind="field", name=_BUILDER, value=OBJECT))
    for name in (option("builderMethodName", "builder"), "toBuilder"):
        symbols.append(replace(inside, kind="method", name=name, parameters="()", value=_BUILDER))
    build = option("buildMethodName", "build")
    symbols.append(replace(inside, kind="method", name=build, parent=builder, parameters="()", value=SELF))
    for field in (one for one in fields if "static" not in one.keywords):
        name = field.symbol.name
        methods = {prefix + capitalised(name) if prefix else name: field.type}
        if (singular := field.annotations.get("Singular")) is not None:
            methods |= {_singular(name, singular): "T...", f"clear{capitalised(name)}": ""}
        symbols += (replace(_method(field.symbol, *one, _BUILDER), parent=builder) for one in methods.items())


def _method(field: Symbol, name: str, parameter: str, result: str) -> Symbol:
    method = replace(field, kind="method", name=name, visibility="public", value=result)
    return replace(method, parameters=f"({parameter})", hidden=True, marks=f"{FIELD}={field.name}")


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
