"""TypeScript with JSX, which has a grammar of its own."""

from codetray.languages import typescript
from codetray.languages.spec import Language

LANGUAGE = Language(
    "tsx",
    extensions="tsx",
    aliases="typescriptreact",
    dialect_of="typescript",
    grammar="tree_sitter_typescript:language_tsx",
    version=1,
    builds_on=typescript.LANGUAGE,
    linking=typescript.LANGUAGE.linking,
    family="javascript",
    rule_tables={"tsx": "tsx"},
)
