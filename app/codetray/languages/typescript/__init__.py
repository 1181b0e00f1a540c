"""TypeScript, linked through imports and types together with JavaScript and TSX."""

from codetray.languages.spec import Language, Linking

# How the names of the files end that may give a bundler its aliases.
BUNDLER_FILES = tuple(
    f"{stem}.{extension}"
    for stem in (".config", ".conf", "webpack.base", "webpack.common", "webpack.dev", "webpack.prod")
    for extension in ("js", "cjs", "mjs", "ts", "mts")
)

LINKING = Linking(
    extractor="codetray.languages.typescript.extraction:extract",
    resolver="codetray.languages.typescript.resolver:TypeScriptResolver",
    kinds="namespace class interface enum type function method constructor field const enum_constant",
    kind_synonyms={"constant": "const", "variable": "const"},
    layout_files=" ".join((".json", *BUNDLER_FILES)),  # A tsconfig can extend a file of any name.
    folder_stem="index",
)
LANGUAGE = Language(
    "typescript",
    extensions="ts mts cts",
    interpreters="deno bun ts-node tsx",
    grammar="tree_sitter_typescript:language_typescript",
    version=4,
    linking=LINKING,
    family="javascript",
    tag="ts",
    rule_tables={"ts": "ts"},
)
