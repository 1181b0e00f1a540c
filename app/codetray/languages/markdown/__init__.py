"""Markdown, which is cut at its headings."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "markdown",
    extensions="md markdown mdx mdc",
    is_code=False,
    grammar="tree_sitter_markdown:language",
    version=0,
)
