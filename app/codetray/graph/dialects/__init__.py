"""What differs by language once a file has been read: how things are named, and how modules are found."""

from importlib import import_module
from typing import cast

from codetray.graph.dialects import by_name
from codetray.graph.dialects.base import Resolver
from codetray.languages.registry import READERS

# Each reader has a dialect in a module of the same name.
DIALECTS = {language: f"{__name__}.{reader.rpartition('.')[2]}" for language, reader in READERS.items()}


def dialect_of(language: str) -> type[Resolver]:
    if language not in DIALECTS:
        return by_name.dialect_for(language)
    return cast(type[Resolver], import_module(DIALECTS[language]).DIALECT)
