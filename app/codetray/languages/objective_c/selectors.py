"""How a selector is stored. The method `add:count:` has the name `add` and the parameters `(_:count:)`."""

import re

ONE_ARGUMENT = "(_:)"
ANY_SELECTOR = "*"  # Marks a name in a macro's body, which is not parsed, so it may start any selector.
INTERFACE = "@interface"  # Marks a class's declaration, as opposed to its @implementation.

_BRACKETED = re.compile(r"[-+]?\[(\w+)(?: ?\(\w*\))? ([\w:]+)]")
_WITH_KEYWORDS = re.compile(r"(?:\w+\.)?(?:\w+:)+")


def split_selector(selector: str) -> tuple[str, str]:
    """Return a selector's name and its parameters, which are empty if it takes no argument."""
    name, colon, rest = selector.partition(":")
    return name, f"(_:{rest})" if colon else ""


def setter_of(name: str) -> str:
    """Return the name of the method that sets a property."""
    return f"set{name[:1].upper()}{name[1:]}"


def as_dotted(typed: str) -> str:
    """Return `-[Cart add:count:]` or `Cart.add:count:` as `Cart.add(_:count:)`, and other text as it is."""
    if method := _BRACKETED.fullmatch(typed):
        typed = ".".join(method.groups())
    return "".join(split_selector(typed)) if _WITH_KEYWORDS.fullmatch(typed) else typed
