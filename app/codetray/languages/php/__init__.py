"""PHP, linked by name."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "php",
    extensions="php phtml",
    interpreters="php",
    grammar="tree_sitter_php:language_php",
    version=0,
)
