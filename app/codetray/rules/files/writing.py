"""Writing rules, for people who would rather not."""

import json
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

# These would be read as a wildcard, an alias, an escape or the end of the glob. A `?` matches them too.
_AWKWARD = re.compile("[*$'\\\\\x00-\x1f\x7f\ud800-\udfff]")
_LONGEST_ID = 60


class RuleSide(NamedTuple):
    """Some code as a rule speaks of it: by a name in its id and message, and by globs."""

    name: str
    globs: Sequence[str]


def as_glob(path: str) -> str:
    return _AWKWARD.sub("?", path)


def ban_text(source: RuleSide, target: RuleSide, taken: Collection[str]) -> str:
    """Return as TOML the rule that one side may not use the other, with an id that is not `taken`."""
    words = re.findall("[A-Za-z0-9]+", f"{source.name} does not use {target.name}")
    rule_id = stem = "-".join(words).lower()[:_LONGEST_ID].strip("-")
    number = 1
    while rule_id in taken:
        rule_id = f"{stem}-{(number := number + 1)}"
    values = {
        "id": rule_id,
        "expr": ban_expression(source, target),
        "message": f"{source.name} must not use {target.name}.",
    }
    # A JSON string is a TOML string too.
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
    return "".join(["[[refs.where]]\n", *lines])


def ban_expression(source: RuleSide, target: RuleSide) -> str:
    return f"{_any_of('source', source.globs)} => NOT {_any_of('target', target.globs)}"


def _any_of(end: str, globs: Sequence[str]) -> str:
    tests = " OR ".join(f"{end}.path ~ '{glob}'" for glob in globs)
    return f"({tests})" if len(globs) > 1 else tests
