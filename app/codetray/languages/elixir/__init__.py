"""Elixir, linked by name."""

import re

from codetray.languages.spec import Language


def as_dotted(typed: str) -> str:
    """Return a function such as `Cart.add/2` without its arity."""
    return re.sub(r"^([\w.]+[?!]?)/\d+$", r"\1", typed)


LANGUAGE = Language(
    "elixir",
    extensions="ex exs",
    interpreters="elixir",
    grammar="tree_sitter_elixir:language",
    version=1,
    resolver="codetray.languages.elixir.resolver:ElixirResolver",
    as_dotted="codetray.languages.elixir:as_dotted",
)
