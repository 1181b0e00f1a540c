"""Swift, linked by name."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "swift",
    extensions="swift",
    interpreters="swift",
    grammar="tree_sitter_swift:language",
    version=0,
)
