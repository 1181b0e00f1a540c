"""Elixir, linked by name."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "elixir",
    extensions="ex exs",
    interpreters="elixir",
    grammar="tree_sitter_elixir:language",
    version=1,
    resolver="codetray.languages.elixir.resolver:ElixirResolver",
)
