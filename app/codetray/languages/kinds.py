"""The kinds of definition that the languages have, and the words that people ask for them by."""

from codetray.graph.facts import MINOR_KINDS, SHAPES
from codetray.languages.registry import LINKINGS
from codetray.languages.spec import word_set

# These are the kinds that a query file may capture, or a reader may give.
FUNCTION_KINDS = word_set("function method constructor macro test procedure trigger")
TYPE_KINDS = word_set("class struct enum interface trait module type extension message table view")
VALUE_KINDS = word_set("constant property field variable output column")
_OTHER_KINDS = word_set("prototype section resource data index sequence fragment directive")
QUERY_KINDS = FUNCTION_KINDS | TYPE_KINDS | VALUE_KINDS | _OTHER_KINDS

LINKED_KINDS = frozenset(kind for linking in LINKINGS.values() for kind in linking.kinds.split())

_COMMON_SYNONYMS = {
    "function": "function procedure",
    "constant": "constant enum_constant",
    "variable": "constant field property variable",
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
