"""Astro's components, whose frontmatter and scripts are read as TypeScript."""

from dataclasses import replace

from codetray.languages import typescript
from codetray.languages.spec import Language

LANGUAGE = Language(
    "astro",
    extensions="astro",
    grammar="tree_sitter_typescript:language_typescript",
    prepare="codetray.languages.astro.markup:prepare",
    boundary=r"^(?=<(?:script|style)\b)|^</script>.*\n|\n---\s*?\n",
    version=1,
    builds_on=typescript.LANGUAGE,
    linking=replace(typescript.LINKING, extractor="codetray.languages.astro.extraction:extract"),
    family="javascript",
    rule_tables={"astro": "astro"},
)
