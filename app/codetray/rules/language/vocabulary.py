"""The names that a rule file may use."""

from typing import NamedTuple

from codetray.graph.facts import MINOR_KINDS, SHAPES
from codetray.languages.kinds import LINKED_KINDS, QUERY_KINDS
from codetray.languages.registry import LANGUAGES


class LanguageTable(NamedTuple):
    """A language as rule files know it: its tag in monikers, its name, and its kinds of definition."""

    tag: str
    language: str
    kinds: frozenset[str]


_KINDS_OF_EVERY_LANGUAGE = MINOR_KINDS | {"module"}

TABLES = {
    name: LanguageTable(tag, language.name, _KINDS_OF_EVERY_LANGUAGE.union(language.linking.kinds.split()))
    for language in LANGUAGES
    if language.linking
    for name, tag in language.rule_tables.items()
}

# Rules apply only to code, which has no sections.
DEFINITION_KINDS = (_KINDS_OF_EVERY_LANGUAGE | LINKED_KINDS | QUERY_KINDS) - {"section"}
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
EXTENDED_TABLES = {"workspace", "rules", "telemetry", "c", "sql", "markdown", "json", "yaml"} - TABLES.keys()
EXTENDED_KEYS = frozenset({"require_doc_comment"})
EXTENDED_OPERATORS = ("<@", "@>", "?=", "subset", "intersect", "union", "diff")
EXTENDED_FUNCTIONS = frozenset(
    {"sum", "min", "max", "avg", "median", "percentile", "stddev", "var", "cv", "gini", "entropy", "mode"}
    | {"size", "unique", "intersect", "union", "diff", "subset", "require", "vertical_layout"}
    | {"fan_in", "fan_out", "wmc", "rfc", "cbo", "lcom4", "dit", "noc"}
)
EXTENDED_WORDS = frozenset({"current", "start_byte", "end_byte"})
