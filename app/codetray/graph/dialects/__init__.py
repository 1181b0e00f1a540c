"""What differs by language, once a file has been read: how things are named, and how modules are found."""

from importlib import import_module
from importlib.util import find_spec
from typing import cast

from codetray.graph.dialects.base import Dialect
from codetray.parsing.languages import READERS


def dialect_of(language: str) -> type[Dialect]:
    """Each reader has a dialect in a module of the same name."""
    name = f"{__name__}.{READERS.get(language, 'base').rpartition('.')[2]}"
    return (
        cast(type[Dialect], getattr(import_module(name), "DIALECT", Dialect)) if find_spec(name) else Dialect
    )
