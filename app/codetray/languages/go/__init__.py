"""Go, linked through packages and types."""

from codetray.languages.spec import Language, Linking

LANGUAGE = Language(
    "go",
    extensions="go",
    aliases="golang",
    grammar="tree_sitter_go:language",
    version=1,
    linking=Linking(
        extractor="codetray.languages.go.extraction:extract",
        resolver="codetray.languages.go.resolver:GoResolver",
        kinds="struct interface type func method field const var",
        kind_synonyms={"function": "func", "constant": "const", "variable": "var const"},
        layout_files="go.mod",
    ),
    rule_tables={"go": "go"},
)
