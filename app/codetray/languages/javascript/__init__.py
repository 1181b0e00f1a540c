"""JavaScript, with or without JSX. TypeScript's extractor and resolver serve it too."""

from codetray.languages import typescript
from codetray.languages.spec import Language

LANGUAGE = Language(
    "javascript",
    extensions="js jsx mjs cjs",
    interpreters="node nodejs",
    aliases="node nodejs ecmascript javascriptreact",
    grammar="tree_sitter_javascript:language",
    version=1,
    builds_on=typescript.LANGUAGE,
    linking=typescript.LANGUAGE.linking,
    family="javascript",
    tag="js",
    rule_tables={"js": "js", "jsx": "jsx"},
)
