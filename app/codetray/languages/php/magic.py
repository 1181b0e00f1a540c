"""The names by which Laravel's models offer their methods, through `__call` and `__get`."""

import re

from codetray.graph.facts import INSTANCE, Symbol

_SCOPE = re.compile(r"scope([A-Z]\w*)")
_ACCESSOR = re.compile(r"[gs]et([A-Z]\w*)Attribute")
_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])")


def names_as_method(method: Symbol) -> list[str]:
    """Return the further names that call a method: `scopeOnSale` is `onSale()`."""
    found = _SCOPE.fullmatch(method.name)
    return [_camel_case(found[1])] if found else []


def names_as_property(method: Symbol) -> list[str]:
    """Return the further properties that run a method: `getFullNameAttribute` is `full_name`."""
    found = _ACCESSOR.fullmatch(method.name)
    name = found[1] if found else method.name if method.value.endswith(f"Attribute.{INSTANCE}") else ""
    return list({_WORD_START.sub("_", name).lower(), _camel_case(name)} - {"", method.name})


def _camel_case(name: str) -> str:
    return name[:1].lower() + name[1:]
