"""The placeholders that a rule's message may hold."""

import re
from collections.abc import Iterator

from codetray.rules.files.rulebook import Subjects
from codetray.rules.language.errors import RuleFileError, unknown

PLACEHOLDER = re.compile(r"\{([A-Za-z_][\w.]*)\}")

_OF_A_MONIKER = ("name", "kind", "shape", "moniker")
_OF_A_DEFINITION = (*_OF_A_MONIKER, "name.snake", "path", "expr")
_OF_A_TEST = ("value", "lines", "count", "expected", "pattern", "limit")
_OF_AN_END = tuple(f"{end}.{one}" for end in ("source", "target") for one in (*_OF_A_MONIKER, "path"))
_OF_A_REFERENCE = ("kind", "atom", "actual", "expected", *_OF_AN_END)
_OF_A_WORKSPACE = {
    "group": ("group", "members", "expr", "observations", "evaluation_error"),
    "path": ("path", "from", "to"),
}


def placeholders(subjects: Subjects) -> tuple[str, ...]:
    if subjects.are_references:
        return _OF_A_REFERENCE
    return _OF_A_WORKSPACE.get(subjects.workspace or "", (*_OF_A_DEFINITION, *_OF_A_TEST))


def unknown_placeholders(message: str, subjects: Subjects) -> Iterator[RuleFileError]:
    known = [f"{{{name}}}" for name in placeholders(subjects)]
    written = dict.fromkeys(found[0] for found in PLACEHOLDER.finditer(message))
    return (unknown("placeholder", one, known) for one in written if one not in known)
