"""The words of a query that may be names from the code, and how strongly it points at each."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from codetray.parsing.words import parts
from codetray.search.query.report import BugReport
from codetray.search.query.vocabulary import CHATTER

_MOST_NAMES = 256
_TITLE_WORDS = 30
_NAME = re.compile(r"[\w$]+")
_USED_AS_CODE = re.compile(r"`[^`\n]+`|\b\w++(?=\()|(?<=\w\.)\w+")
# These are the chances that a word which is not written as code is a name all the same.
_IF_CAPITALIZED, _IF_PLAIN = 0.5, 0.25
# A sample has many names that only set the scene. One that the writer picks out in a sentence is the subject.
_PICKED_OUT = 0.8
_SPELLED_OTHERWISE = 0.6


def names_in(report: BugReport) -> dict[str, float]:
    sentences = f"{report.title}\n{report.prose}"
    marked = {
        *_NAME.findall(" ".join(_USED_AS_CODE.findall(sentences))),
        *filter(_has_parts, _NAME.findall(sentences)),
    }
    as_code = marked.union(_NAME.findall(report.code))
    title = _NAME.findall(report.title)[:_TITLE_WORDS]
    names = dict.fromkeys(_spellings(title), _SPELLED_OTHERWISE)
    for name, times in Counter(_NAME.findall(report.said)).most_common(_MOST_NAMES):
        if len(name) > 1 and (name in as_code or name.lower() not in CHATTER):
            chance = 1 if name in as_code else _IF_CAPITALIZED if name[0].isupper() else _IF_PLAIN
            stress = _PICKED_OUT * math.sqrt(chance) if name in marked or name in title else 0
            names[name] = chance * (1 + math.log(times)) / 2 + stress
    return names


def _has_parts(name: str) -> bool:
    return "_" in name or len(parts(name)) > 1


def _spellings(title: list[str]) -> Iterator[str]:
    """Yield the names that plain words may stand for, as "line formatters" does for `LineFormatter`."""
    words = [word.lower() if len(word) > 1 and word.lower() not in CHATTER else "" for word in title]
    for before, word in pairwise(["", *words]):
        for form in dict.fromkeys([word, word.removesuffix("s")]) if word else ():
            yield from (form, form.capitalize())
            if before:
                yield from (
                    f"{before}_{form}",
                    before.capitalize() + form.capitalize(),
                    before + form.capitalize(),
                )
