"""Zig, linked by name."""

from codetray.languages.spec import Language

LANGUAGE = Language("zig", extensions="zig", grammar="tree_sitter_zig:language", version=1)
