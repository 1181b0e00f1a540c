"""The names that a rule file may use."""

from typing import NamedTuple

from codetray.graph.facts import MINOR_KINDS, SHAPES


class Table(NamedTuple):
    """A language as rule files know it: its `tag` in monikers, and the parser's `language` that gives it."""

    tag: str
    language: str
    kinds: frozenset[str]


def _table(tag: str, language: str, kinds: str) -> Table:
    return Table(tag, language, frozenset({"module", *MINOR_KINDS, *kinds.split()}))


_SCRIPT = "namespace class interface enum type function method constructor field const enum_constant"
_MEMBERS = "method constructor field enum_constant"

TABLES = {
    "python": _table("python", "python", "class type function async_function method path"),
    "ts": _table("ts", "typescript", _SCRIPT),
    "tsx": _table("tsx", "tsx", _SCRIPT),
    "js": _table("js", "javascript", _SCRIPT),
    "jsx": _table("jsx", "javascript", _SCRIPT),
    "rust": _table(
        "rs", "rust", "struct enum trait type impl fn method test macro field const static enum_constant path"
    ),
    "go": _table("go", "go", "struct interface type func method field const var"),
    "java": _table("java", "java", f"class interface enum record annotation_type {_MEMBERS}"),
    "cs": _table("cs", "csharp", f"class interface struct record enum delegate property event {_MEMBERS}"),
}

_KINDS_OF_OTHER_LANGUAGES = frozenset({"constant", "extension", "prototype"})
DEFINITION_KINDS = _KINDS_OF_OTHER_LANGUAGES.union(*(table.kinds for table in TABLES.values()))
SHAPE_NAMES = frozenset({*SHAPES.values(), "value"})
REFERENCE_KINDS = frozenset(
    {"imports_module", "imports_symbol", "reexports", "calls", "method_call", "instantiates"}
    | {"uses_type", "returns_type", "typed_as", "extends", "implements", "annotates"}
    | {"reads", "writes", "references", "di_register", "di_require"}
)
CONFIDENCES = frozenset({"resolved", "local", "imported", "external", "name_match", "unresolved"})

EXTERNAL_KINDS = frozenset({"sdk", "external_pkg"})
FIRST_KINDS = EXTERNAL_KINDS | {"srcset", "lang"}
SEGMENT_KINDS = DEFINITION_KINDS | FIRST_KINDS | {"package", "dir"}

# What code-moniker has beyond its core. Each is refused by name, so that none is taken for a typo or a word.
EXTENDED_TABLES = frozenset({"workspace", "rules", "telemetry", "c", "sql", "markdown", "json", "yaml"})
EXTENDED_KEYS = frozenset({"require_doc_comment"})
EXTENDED_OPERATORS = ("<@", "@>", "?=", "subset", "intersect", "union", "diff")
EXTENDED_FUNCTIONS = frozenset(
    {"sum", "min", "max", "avg", "median", "percentile", "stddev", "var", "cv", "gini", "entropy", "mode"}
    | {"size", "unique", "intersect", "union", "diff", "subset", "require", "vertical_layout"}
    | {"fan_in", "fan_out", "wmc", "rfc", "cbo", "lcom4", "dit", "noc"}
)
EXTENDED_WORDS = frozenset({"current", "start_byte", "end_byte"})
