"""The lines that still spell a name that a change took away, where no compiler would notice."""

import re
from collections.abc import Container

from codetray.analysis.comparison import SnapshotComparison
from codetray.analysis.mentions import MentionedAt
from codetray.analysis.roles import role_of
from codetray.analysis.uses import as_mention
from codetray.contract.budget import checkpoint
from codetray.contract.symbols import Mention
from codetray.features.review_changes.matching import Matching
from codetray.parsing.words import parts

_MOST_NAMES = 20
_CHANGELOG = re.compile(r"(?i)(?:^|/)(?:change|history|news|release)[^/]*(?:/|$)")


def leftover_mentions(
    comparison: SnapshotComparison, matching: Matching, broken: Container[tuple[str, int]]
) -> list[Mention]:
    """Return the lines that spell a name which is now defined nowhere, code first. `broken` are left out.

    A name of one word, such as `send`, is passed over, because prose is full of those. So is a changelog,
    which is right to keep the old name.
    """
    after = comparison.after
    lost = (one.old for one in matching.edits if one.kind in ("renamed", "removed"))
    names = dict.fromkeys(one.short_name for one in lost if one and one.definition)
    gone = [name for name in names if len(parts(name)) > 1 and name not in after.definitions.sources.names]
    found: dict[tuple[str, int], MentionedAt] = {}
    for name in gone[:_MOST_NAMES]:
        word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        for file in after.may_spell(name):
            checkpoint()
            role = role_of(file.path, file.language)
            if role and _CHANGELOG.search(file.path):
                continue
            for number, line in enumerate(after.lines(file.path), 1):
                if name in line and (match := word.search(line)) and (file.path, number) not in broken:
                    found.setdefault((file.path, number), MentionedAt(file.path, number, match.start()))
    by_path = after.stored.by_path
    ranked = sorted(found.values(), key=lambda one: (role_of(one.path, by_path[one.path].language), one))
    return [as_mention(one, after.lines) for one in ranked]
