"""C, linked by name with C++."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "c",
    extensions="c h",
    grammar="tree_sitter_c:language",
    version=0,
    family="c",
    has_one_namespace=True,
)
