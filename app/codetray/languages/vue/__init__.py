"""Vue's single-file components, whose scripts are read as TSX."""

from dataclasses import replace

from codetray.languages import typescript
from codetray.languages.spec import Language

LANGUAGE = Language(
    "vue",
    extensions="vue",
    grammar="tree_sitter_typescript:language_tsx",
    prepare="codetray.languages.vue.markup:prepare",
    boundary=r"^(?=<(?:script|style|template)\b)",
    version=1,
    builds_on=typescript.LANGUAGE,
    linking=replace(typescript.LINKING, extractor="codetray.languages.vue.extraction:extract"),
    family="javascript",
    rule_tables={"vue": "vue"},
)
