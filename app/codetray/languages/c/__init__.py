"""C, linked with C++ through includes and types."""

from codetray.languages.c.dialects import C_FRAGMENT, FRAGMENT_EXTENSIONS
from codetray.languages.spec import Language, Linking

KINDS = "struct enum enum_constant type function prototype macro constant variable field"

LANGUAGE = Language(
    "c",
    extensions="c h",
    shared_extensions=dict.fromkeys(FRAGMENT_EXTENSIONS, C_FRAGMENT),
    grammar="tree_sitter_c:language",
    prepare="codetray.languages.c.preparation:prepare",
    version=2,
    linking=Linking(
        extractor="codetray.languages.c.extraction:extract",
        resolver="codetray.languages.c.resolver:CResolver",
        kinds=KINDS,
    ),
    family="c",
    rule_tables={"c": "c"},
    rule_kinds={"func": "function", "const": "constant", "var": "variable"},
)
