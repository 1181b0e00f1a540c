"""Lua, linked by name."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "lua",
    extensions="lua rockspec luau nse wlua",
    file_names=".luacheckrc .busted",
    interpreters="lua luajit resty texlua",
    grammar="tree_sitter_lua:language",
    version=1,
    resolver="codetray.languages.lua.resolver:LuaResolver",
)
