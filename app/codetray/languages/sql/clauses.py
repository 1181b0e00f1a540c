"""Finds the places in SQL where a name is that of a table or a view."""

from collections.abc import Iterator, Sequence

from codetray.languages.spec import word_set

_BEFORE_A_NAME = frozenset({"if", "not", "exists", "concurrently", "only"})

_USES_AFTER = {
    **dict.fromkeys(("from", "join", "table", "view"), "reads"),
    **dict.fromkeys(("into", "update", "copy", "truncate", "merge"), "writes"),
    "references": "references",
}
_HAVE_FROM_INSIDE = word_set("extract overlay substring trim")  # In these functions, it starts no clause.
_ARE_ON_A_TABLE = word_set("trigger index policy")
_BEFORE_AN_EVENT = word_set("on for key after before or of")  # After these, UPDATE starts no statement.
_END_THE_TABLES = word_set(
    "create select where group order having limit window returning set values loop begin"
)


def table_places(words: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield where each name of a table may start among some words in lower case, and the kind of use."""
    clauses = [""]  # The keyword of the clause that each open bracket is in.
    for index, word in enumerate(words):
        use, before = _USES_AFTER.get(word, ""), words[index - 1]
        if word == "(":
            clauses.append(before if before in _HAVE_FROM_INSIDE else "")
        elif word == ")":
            del clauses[max(len(clauses) - 1, 1) :]
        elif word == ";":
            clauses = [""]
        elif word == "from" and (before == "distinct" or clauses[-1] in _HAVE_FROM_INSIDE):
            use = ""
        elif word == "from":
            clauses[-1], use = word, "writes" if before == "delete" else use
        elif word == "on" and clauses[-1] in _ARE_ON_A_TABLE:
            clauses[-1], use = "", "references"
        elif word in (",", "using") and clauses[-1] == "from":
            use = "reads"
        elif word == "update" and before in _BEFORE_AN_EVENT:
            use = ""
        elif word in _END_THE_TABLES or (word in _ARE_ON_A_TABLE and clauses[-1] == "create"):
            clauses[-1] = word
        if use and before != ".":
            yield name_at(words, index + 1), "writes" if before == "truncate" else use


def name_at(words: Sequence[str], index: int) -> int:
    """Return where a name starts, after words such as IF NOT EXISTS."""
    while words[index] in _BEFORE_A_NAME:
        index += 1
    return index
