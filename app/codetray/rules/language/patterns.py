"""Path patterns, such as `**/package:db/**`."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from codetray.graph.monikers import Moniker
from codetray.rules.language.mistakes import MistakeError, quoted
from codetray.rules.language.regexes import Search, searcher
from codetray.rules.language.vocabulary import DEFINITION_KINDS, EXTERNAL_KINDS

_MAX_STEPS = 64
# The slash that ends a regex may also be the one that ends its step.
_STEP = re.compile(
    r"""(?: ([^:/]+): (?: /((?:\\.|[^\\/])*)(?:/(?=/|\Z)|(?=/)) | `((?:[^`]|``)*)` | ([^/]+) ) | \*\*? )
    (?=/|\Z)""",
    re.DOTALL | re.VERBOSE,
)


class Step(NamedTuple):
    """What is None is free. A step that `repeats` is `**`."""

    kind: str | None = None
    name: str | None = None
    search: Search | None = None
    repeats: bool = False

    def takes(self, kind: str, name: str) -> bool:
        return (
            self.kind in (None, kind) and self.name in (None, name) and (not self.search or self.search(name))
        )


class Pattern(NamedTuple):
    text: str
    steps: tuple[Step, ...]

    @property
    def is_external(self) -> bool:
        """Whether it can match no definition."""
        return any(step.kind in EXTERNAL_KINDS for step in self.steps)


class Matcher:
    """Follows all the ways through a pattern at once, so nothing backtracks. It remembers its answers."""

    def __init__(self, pattern: Pattern) -> None:
        self._steps = pattern.steps
        self._start = self._with_skips({0})
        self._next: Callable[[frozenset[int], tuple[str, str]], frozenset[int]] = cache(self._advance)
        self.matches: Callable[[Moniker], bool] = cache(self._matches)
        self.throughout: Callable[[Moniker], bool | None] = cache(self._throughout)

    def _throughout(self, module: Moniker) -> bool | None:
        """The answer for a module and every definition in it, or None if they may differ."""
        places = self._after(module)
        if len(self._steps) - 1 in places and self._steps[-1].repeats:
            return True
        rests = (self._steps[place:] for place in places)
        is_open = any(all(not step.kind or step.kind in DEFINITION_KINDS for step in rest) for rest in rests)
        return None if is_open else False

    def _matches(self, moniker: Moniker) -> bool:
        return len(self._steps) in self._after(moniker)

    def _after(self, moniker: Moniker) -> frozenset[int]:
        places = self._start
        for segment in moniker:
            places = self._next(places, segment)
        return places

    def _advance(self, places: frozenset[int], segment: tuple[str, str]) -> frozenset[int]:
        steps = ((place, self._steps[place]) for place in places if place < len(self._steps))
        return self._with_skips({place + (not step.repeats) for place, step in steps if step.takes(*segment)})

    def _with_skips(self, places: set[int]) -> frozenset[int]:
        for place, step in enumerate(self._steps):
            if step.repeats and place in places:
                places.add(place + 1)
        return frozenset(places)


def parse_pattern(text: str) -> Pattern:
    steps, position = [], 0
    while position <= len(text):
        if (found := _STEP.match(text, position)) is None:
            step = text[position:].partition("/")[0]
            advice = "A step is `kind:name`, `kind:*`, `kind:/regex/`, `*` or `**`."
            raise MistakeError(f"The pattern {quoted(text)} has the bad step {quoted(step)}.", advice, text)
        steps.append(_step(found))
        if len(steps) > _MAX_STEPS:
            raise MistakeError(f"The pattern {quoted(text)} has more than {_MAX_STEPS} steps.", near=text)
        position = found.end() + 1
    return Pattern(text, tuple(steps))


def containing(kind: str, name: str) -> Pattern:
    return Pattern(f"**/{kind}:{name}/**", (Step(repeats=True), Step(kind, name), Step(repeats=True)))


def _step(found: re.Match[str]) -> Step:
    kind, regex, in_backticks, name = found.groups()
    if kind is None:
        return Step(repeats=found[0] == "**")
    kind = None if kind == "*" else kind
    if regex is not None:
        return Step(kind, search=searcher(regex))
    if in_backticks is not None:
        return Step(kind, in_backticks.replace("``", "`"))
    return Step(kind, None if name == "*" else name)
