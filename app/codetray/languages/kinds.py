"""The kinds of definition that the languages have, and the words that people ask for them by."""

from codetray.graph.facts import MINOR_KINDS, SHAPES
from codetray.languages.registry import LINKINGS

# These are the kinds that a query file may capture.
FUNCTION_KINDS = frozenset({"function", "method", "constructor", "macro", "test"})
TYPE_KINDS = frozenset({"class", "struct", "enum", "interface", "trait", "module", "type", "extension"})
VALUE_KINDS = frozenset({"constant", "property", "variable", "output"})
QUERY_KINDS = FUNCTION_KINDS | TYPE_KINDS | VALUE_KINDS | {"prototype", "section", "resource", "data"}

LINKED_KINDS = frozenset(kind for linking in LINKINGS.values() for kind in linking.kinds.split())

_COMMON_SYNONYMS = {
    "function": "function",
    "constant": "constant enum_constant",
    "variable": "constant field property",
}
_SYNONYM_TABLES = (_COMMON_SYNONYMS, *(linking.kind_synonyms for linking in LINKINGS.values()))

# For each general word, the kinds that it covers in any language.
KIND_SYNONYMS = {
    word: frozenset(kind for table in _SYNONYM_TABLES for kind in table.get(word, "").split())
    for words in _SYNONYM_TABLES
    for word in words
}

# Every word that a filter by kind takes. An extension is stored as a hidden class, so none can be found.
KIND_NAMES = sorted(
    {*QUERY_KINDS, *LINKED_KINDS, *MINOR_KINDS, *KIND_SYNONYMS, *SHAPES.values(), "value"} - {"extension"}
)
