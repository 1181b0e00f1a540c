"""Svelte's components, whose scripts are read as TypeScript."""

from dataclasses import replace

from codetray.languages import typescript
from codetray.languages.spec import Language

LANGUAGE = Language(
    "svelte",
    extensions="svelte",
    grammar="tree_sitter_typescript:language_typescript",
    prepare="codetray.languages.svelte.markup:prepare",
    boundary=r"^(?=<(?:script|style)\b)|^</script>.*\n",
    version=1,
    builds_on=typescript.LANGUAGE,
    linking=replace(typescript.LINKING, extractor="codetray.languages.svelte.extraction:extract"),
    family="javascript",
    rule_tables={"svelte": "svelte"},
)
