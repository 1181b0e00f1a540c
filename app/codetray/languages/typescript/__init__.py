"""TypeScript, linked through imports and types together with JavaScript and TSX."""

from codetray.languages.spec import Language, Linking

LANGUAGE = Language(
    "typescript",
    extensions="ts mts cts",
    interpreters="deno bun ts-node tsx",
    grammar="tree_sitter_typescript:language_typescript",
    version=0,
    linking=Linking(
        extractor="codetray.languages.typescript.extraction:extract",
        resolver="codetray.languages.typescript.resolver:TypeScriptResolver",
        kinds="namespace class interface enum type function method constructor field const enum_constant",
        kind_synonyms={"constant": "const", "variable": "const"},
        layout_files=".json",  # A tsconfig.json can extend a file of any name.
        folder_stem="index",
    ),
    family="javascript",
    tag="ts",
    rule_tables={"ts": "ts"},
)
