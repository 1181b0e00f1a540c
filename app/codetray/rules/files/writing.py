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


def rule_text(table: str, **values: str) -> str:
    """Return one rule as TOML. Whatever the values hold, they stay text."""
    return "".join([f"[[{table}.where]]\n", *(f"{key} = {_string(text)}\n" for key, text in values.items())])


def free_id(phrase: str, taken: Collection[str]) -> str:
    """Return an id that is made of a phrase's words, and is not `taken`."""
    rule_id = stem = "-".join(re.findall("[A-Za-z0-9]+", phrase)).lower()[:_LONGEST_ID].strip("-")
    number = 1
    while rule_id in taken:
        rule_id = f"{stem}-{(number := number + 1)}"
    return rule_id


def ban_text(source: RuleSide, target: RuleSide, taken: Collection[str]) -> str:
    """Return as TOML the rule that one side may not use the other, with an id that is not `taken`."""
    return rule_text(
        "refs",
        id=free_id(f"{source.name} does not use {target.name}", taken),
        expr=ban_expression(source, target),
        message=f"{source.name} must not use {target.name}.",
    )


def ban_expression(source: RuleSide, target: RuleSide) -> str:
    return f"{any_path('source', source.globs)} => NOT {any_path('target', target.globs)}"


def any_path(end: str, globs: Sequence[str]) -> str:
    """Return the test that the path of a reference's `end` matches any of the globs."""
    tests = " OR ".join(f"{end}.path ~ '{glob}'" for glob in globs)
    return f"({tests})" if len(globs) > 1 else tests


def _string(text: str) -> str:
    # A JSON string is a TOML string too, but for one control character that only TOML wants escaped.
    lines = [
        json.dumps(line, ensure_ascii=False)[1:-1].replace("\x7f", r"\u007f") for line in text.split("\n")
    ]
    return f'"{lines[0]}"' if len(lines) == 1 else "\n".join(['"""', *lines, '"""'])
