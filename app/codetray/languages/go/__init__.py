"""Go, linked through packages and types."""

import re

from codetray.languages.spec import Language, Linking


def as_dotted(typed: str) -> str:
    """Return a method such as `(*Cart).Add` as `Cart.Add`."""
    return re.sub(r"\(\*?([\w.]+)\)\.", r"\1.", typed)


LANGUAGE = Language(
    "go",
    extensions="go",
    aliases="golang",
    grammar="tree_sitter_go:language",
    version=2,
    linking=Linking(
        extractor="codetray.languages.go.extraction:extract",
        resolver="codetray.languages.go.resolver:GoResolver",
        kinds="struct interface type func method field const var",
        kind_synonyms={"function": "func", "constant": "const", "variable": "var const"},
        layout_files="go.mod",
    ),
    as_dotted="codetray.languages.go:as_dotted",
    rule_tables={"go": "go"},
)
