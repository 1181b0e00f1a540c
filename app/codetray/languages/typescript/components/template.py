"""A component file's markup, as far as it bears on code. All positions are offsets in the UTF-8 text."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

ROOT = 0  # The index of the scope that holds the whole template.

Extent = tuple[int, int]


class Purpose(Enum):
    """What a bit of a template is."""

    EXPRESSION = auto()
    HANDLER = auto()  # Statements, or the name of a function to call.
    PARAMETERS = auto()  # Patterns that bind names in the bit's scope.
    NAME = auto()  # A name that may be written with hyphens.
    REF = auto()  # A name that is a use only if the script declares it.
    TAG = auto()
    CLOSING_TAG = auto()
    DIRECTIVE = auto()
    PROP = auto()  # An attribute of the latest tag.
    ACTION = auto()  # The name of a function on the server.
    MODULE = auto()  # The `src` of a script.


class Bit(NamedTuple):
    """A piece of code in a template."""

    purpose: Purpose
    start: int
    end: int
    scope: int


@dataclass(slots=True)
class TemplateScope:
    """A part of a template that binds names. One with a `name` is a function, as Svelte's snippets are."""

    parent: int
    start: int
    end: int
    name: str = ""
    is_passed: bool = False  # The component around it calls it, so no name leads to it.


@dataclass(slots=True)
class MarkupAttribute:
    """An attribute. `holes` are the expressions in braces in its value, or in place of it."""

    name: str
    start: int
    value: Extent | None = None
    holes: list[Extent] = field(default_factory=list)

    @property
    def end(self) -> int:
        """Where its name ends."""
        return self.start + len(self.name)


@dataclass(slots=True)
class StartTag:
    """An opening tag. Its names are read as Latin-1, so that a character stands for each byte."""

    name: str
    start: int  # Where its name is.
    end: int = 0
    attributes: list[MarkupAttribute] = field(default_factory=list)
    is_closed: bool = False

    def attribute(self, *names: str) -> MarkupAttribute | None:
        return next((one for one in self.attributes if one.name in names), None)
