"""Tests of how a file is laid out: the order of its definitions, and the comments before them."""

from collections.abc import Sequence
from typing import NamedTuple

from codetray.graph.units import Definition
from codetray.rules.evaluation.subjects import FileSubjects
from codetray.rules.language.expressions import Layout


class Misplaced(NamedTuple):
    definition: Definition
    reason: str


def misplaced(test: Layout, file: FileSubjects, members: Sequence[Definition]) -> Misplaced | None:
    """Return the first private member that is out of place."""
    ordered = sorted(members, key=lambda one: one.symbol.start_line)
    offered = [one for one in ordered if one.symbol.visibility != "private"]
    by_number = {one.number: one for one in ordered}
    for one in (one for one in ordered if one.symbol.visibility == "private"):
        line = one.symbol.start_line
        if "public_first" in test.policies and offered and line < offered[-1].symbol.start_line:
            return Misplaced(one, f"private `{one.name}` comes before `{offered[-1].name}`")
        if "private_after_first_use" in test.policies and (user := _first_user(file, one, by_number)):
            if line < user.symbol.start_line:
                return Misplaced(one, f"private `{one.name}` comes before its first user, `{user.name}`")
            if (gap := line - user.symbol.end_line) > test.max_gap:
                return Misplaced(
                    one, f"private `{one.name}` is {gap} lines after its first user, `{user.name}`"
                )
    return None


def is_documented(file: FileSubjects, one: Definition) -> bool | None:
    """Return whether a definition has a docstring, or a comment just above it and its attributes."""
    if not file.has_comments:
        return None
    inner = (child for child in file.children(one.number) if child.symbol.kind == "comment")
    if any(file.text_of(child.symbol).lstrip("rRuU").startswith(("'", '"')) for child in inner):
        return True
    if not one.number:
        return None
    above = one.symbol.start_line - 1
    while above in file.annotation_lines and above not in file.comment_ends:
        above -= 1
    return above in file.comment_ends


def _first_user(file: FileSubjects, one: Definition, members: dict[int, Definition]) -> Definition | None:
    sources = (use.reference.source for use in file.incoming.get(one.moniker, ()))
    users = (members[at] for source in sources for at in file.unit.outwards(source) if at in members)
    return min((user for user in users if user != one), key=lambda user: user.symbol.start_line, default=None)
