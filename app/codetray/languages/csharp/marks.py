"""What the C# extractor tells the resolver beyond the common facts.

A symbol's marks are its modifiers, its number of type parameters and its parameters, and a reference's are
its number of type arguments and its arguments. Each is a word, as in `static <1> level:int:optional`.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from codetray.graph.facts import OF_TYPE

MODIFIERS = frozenset({"const", "override", "partial", "static"})  # Those that matter for linking.
EXPLICIT = "explicit"  # A member that is reached only through the interface that it implements.
NOT_INFERRED = "not-inferred"  # A generic method whose calls must spell the type arguments.
POSITIONAL = "positional"  # A property that a record's parameter declares.
LABEL = "label"  # The name of a constructor's argument, which may be such a property.
IMPLIED = "implied"  # A call that the compiler adds, such as that of `GetEnumerator` for a `foreach`.
TYPE_OR_VALUE = "type-or-value"  # What follows `is`.

# How a parameter is passed, if not just by an argument of its own.
RECEIVER, OPTIONAL, VARIADIC = "this", "optional", "params"

ATTRIBUTE = "Attribute"  # `[Route]` means `RouteAttribute`, even where there is a `Route`.
NEW = "<new>"  # The chain of a `new()` whose type is not written beside it.


class Slot(NamedTuple):
    """A parameter or an argument. What is not known is empty."""

    name: str
    type: str
    passing: str = ""

    def __str__(self) -> str:
        return ":".join(self)


class Marks(NamedTuple):
    """The marks of a symbol or a reference, taken apart."""

    words: frozenset[str]
    arity: int
    slots: tuple[Slot, ...]
    receiver: Slot | None  # What an extension member extends. It is not among the slots.
    following: str  # The member that is asked of a bare name.


@lru_cache(4096)
def read_marks(marks: str) -> Marks:
    words = marks.split()
    slots = [Slot(*word.split(":")) for word in words if word.count(":") == 2]
    return Marks(
        frozenset(words),
        next((int(word[1:-1]) for word in words if re.fullmatch(r"<\d+>", word)), 0),
        tuple(one for one in slots if one.passing != RECEIVER),
        next((one for one in slots if one.passing == RECEIVER), None),
        next((word[1:] for word in words if word[0] == "."), ""),
    )


def add_marks(marks: str, *more: str | Slot) -> str:
    return " ".join(filter(None, (marks, *map(str, more))))


def arity_mark(arity: int) -> str:
    return f"<{arity}>" if arity else ""


def without_arguments(chain: str) -> tuple[str, int]:
    """Return a type's chain without its type arguments, and their number. Each adds an `OF_TYPE`."""
    arity = 0
    while chain.endswith(OF_TYPE * 2):
        chain, arity = chain.removesuffix(OF_TYPE), arity + 1
    return chain, arity
