"""The names that a rule file may use."""

from collections.abc import Mapping
from typing import NamedTuple

from codetray.graph.facts import MINOR_KINDS, SHAPES
from codetray.languages.kinds import LINKED_KINDS, QUERY_KINDS
from codetray.languages.registry import LANGUAGES
from codetray.languages.spec import Language


class LanguageTable(NamedTuple):
    """A language as rule files know it: its tag in monikers, its name, its kinds, and their synonyms."""

    tag: str
    language: str
    kinds: frozenset[str]
    synonyms: Mapping[str, str]


_KINDS_OF_EVERY_LANGUAGE = MINOR_KINDS | {"module"}


def _kinds_of(language: Language) -> frozenset[str]:
    """Return the kinds that a language's definitions can have. Only one that is linked has variables."""
    common = _KINDS_OF_EVERY_LANGUAGE if language.linking else _KINDS_OF_EVERY_LANGUAGE - {"param", "local"}
    return common | language.definition_kinds


TABLES = {
    name: LanguageTable(tag, language.name, _kinds_of(language), language.rule_kinds)
    for language in LANGUAGES
    for name, tag in language.rule_tables.items()
}
TABLE_OF_TAG = {table.tag: name for name, table in TABLES.items()}

# Rules apply only to code, which has no sections.
DEFINITION_KINDS = (_KINDS_OF_EVERY_LANGUAGE | LINKED_KINDS | QUERY_KINDS) - {"section"}
# A word that is no kind of any language can mean the same in every table.
_SYNONYMS = {
    word: kind
    for one in TABLES.values()
    for word, kind in one.synonyms.items()
    if word not in DEFINITION_KINDS
}
SHAPE_NAMES = frozenset({*SHAPES.values(), "value"})
REFERENCE_KINDS = frozenset(
    {"imports_module", "imports_symbol", "reexports", "calls", "method_call", "instantiates"}
    | {"uses_type", "returns_type", "typed_as", "extends", "implements", "annotates"}
    | {"reads", "writes", "references", "di_register", "di_require"}
)
VISIBILITIES = ("public", "protected", "package", "module", "private")
CONFIDENCES = frozenset({"resolved", "local", "imported", "external", "name_match", "unresolved"})

EXTERNAL_KINDS = frozenset({"sdk", "external_pkg"})
FIRST_KINDS = EXTERNAL_KINDS | {"srcset", "lang"}
SEGMENT_KINDS = DEFINITION_KINDS | FIRST_KINDS | {"package", "dir"}

METRICS = frozenset({"fan_in", "fan_out", "wmc", "rfc", "cbo", "lcom4", "dit", "noc"})
NUMERIC_AGGREGATES = frozenset(
    {"sum", "min", "max", "avg", "median", "percentile", "stddev", "var", "cv", "gini"}
)
AGGREGATES = NUMERIC_AGGREGATES | {"entropy", "mode"}
FUNCTIONS = METRICS | AGGREGATES | {"count", "size"}
# The tests that take no arguments, each with the subject that it can be asked of.
FLAGS = {"type_only": "reference", "documented": "definition"}
TEST_FUNCTIONS = frozenset(
    {"any", "all", "none", "has_segment", "acyclic", "require", "vertical_layout", *FLAGS}
)
LAYOUT_POLICIES = ("public_first", "private_after_first_use")

# These are refused by name, so that none is taken for a typo.
UNSUPPORTED_TABLES = frozenset({"markdown", "json", "yaml"})


class Dialect(NamedTuple):
    """How the expressions of one table are read.

    `subject` is definition, reference or group. `kinds` are the words that a domain may be named by, and
    `synonyms` has Codetray's kind for each of those that is code-moniker's own.
    """

    subject: str = "definition"
    kinds: frozenset[str] = DEFINITION_KINDS.union(_SYNONYMS)
    synonyms: Mapping[str, str] = _SYNONYMS
    is_workspace: bool = False

    def kind(self, word: str) -> str:
        return self.synonyms.get(word, word)


def dialect_of(table: str | None) -> Dialect:
    """Return the dialect of a language's table, or of the tables that name no language."""
    if table is None:
        return Dialect()
    _, _, kinds, synonyms = TABLES[table]
    return Dialect(kinds=kinds.union(synonyms), synonyms=synonyms)
