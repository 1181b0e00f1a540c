"""Lua, linked by name."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "lua",
    extensions="lua rockspec",
    interpreters="lua luajit",
    grammar="tree_sitter_lua:language",
    version=0,
)
