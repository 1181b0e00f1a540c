"""Path patterns, such as `**/package:db/**`."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from codetray.graph.monikers import Moniker
from codetray.rules.language.errors import RuleFileError, quoted
from codetray.rules.language.regexes import TextPredicate, searcher
from codetray.rules.language.vocabulary import DEFINITION_KINDS, EXTERNAL_KINDS

_MAX_STEPS = 64
# The slash that ends a regex may also be the one that ends its step.
_STEP = re.compile(
    r"""(?: ([^:/]+): (?: /((?:\\.|[^\\/])*)(?:/(?=/|\Z)|(?=/)) | `((?:[^`]|``)*)` | ([^/]+) ) | \*\*? )
    (?=/|\Z)""",
    re.DOTALL | re.VERBOSE,
)


class PatternStep(NamedTuple):
    """One step of a pattern. A field that is None matches anything, and a step that `repeats` is `**`."""

    kind: str | None = None
    name: str | None = None
    search: TextPredicate | None = None
    repeats: bool = False

    def accepts(self, kind: str, name: str) -> bool:
        return (
            self.kind in (None, kind) and self.name in (None, name) and (not self.search or self.search(name))
        )


class Pattern(NamedTuple):
    text: str
    steps: tuple[PatternStep, ...]

    @property
    def is_external(self) -> bool:
        """Whether it can match no definition."""
        return any(step.kind in EXTERNAL_KINDS for step in self.steps)


class Matcher:
    """Matches monikers against a pattern, and caches the results.

    It follows all the paths through the pattern at once, so nothing backtracks.
    """

    def __init__(self, pattern: Pattern) -> None:
        self._steps = pattern.steps
        self._start = self._with_skips({0})
        self._next: Callable[[frozenset[int], tuple[str, str]], frozenset[int]] = cache(self._advance)
        self._after_parent: Callable[[Moniker], frozenset[int]] = cache(self._after)
        self.matches: Callable[[Moniker], bool] = cache(self._matches)
        self.throughout: Callable[[Moniker], bool | None] = cache(self._throughout)

    def _throughout(self, module: Moniker) -> bool | None:
        """Return the result for a module and every definition in it, or None if they may differ."""
        states = self._after(module)
        if len(self._steps) - 1 in states and self._steps[-1].repeats:
            return True
        rests = (self._steps[state:] for state in states)
        is_open = any(all(not step.kind or step.kind in DEFINITION_KINDS for step in rest) for rest in rests)
        return None if is_open else False

    def _matches(self, moniker: Moniker) -> bool:
        states = self._after_parent(moniker[:-1])
        return len(self._steps) in (self._next(states, moniker[-1]) if moniker else states)

    def _after(self, moniker: Moniker) -> frozenset[int]:
        states = self._start
        for segment in moniker:
            states = self._next(states, segment)
        return states

    def _advance(self, states: frozenset[int], segment: tuple[str, str]) -> frozenset[int]:
        steps = ((state, self._steps[state]) for state in states if state < len(self._steps))
        return self._with_skips(
            {state + (not step.repeats) for state, step in steps if step.accepts(*segment)}
        )

    def _with_skips(self, states: set[int]) -> frozenset[int]:
        for state, step in enumerate(self._steps):
            if step.repeats and state in states:
                states.add(state + 1)
        return frozenset(states)


def parse_pattern(text: str) -> Pattern:
    steps, position = [], 0
    while position <= len(text):
        if (found := _STEP.match(text, position)) is None:
            step = text[position:].partition("/")[0]
            advice = "A step is `kind:name`, `kind:*`, `kind:/regex/`, `*` or `**`."
            raise RuleFileError(f"The pattern {quoted(text)} has the bad step {quoted(step)}.", advice, text)
        steps.append(_step(found))
        if len(steps) > _MAX_STEPS:
            raise RuleFileError(f"The pattern {quoted(text)} has more than {_MAX_STEPS} steps.", near=text)
        position = found.end() + 1
    return Pattern(text, tuple(steps))


def containing(kind: str, name: str) -> Pattern:
    return Pattern(
        f"**/{kind}:{name}/**",
        (PatternStep(repeats=True), PatternStep(kind, name), PatternStep(repeats=True)),
    )


def _step(found: re.Match[str]) -> PatternStep:
    kind, regex, in_backticks, name = found.groups()
    if kind is None:
        return PatternStep(repeats=found[0] == "**")
    kind = None if kind == "*" else kind
    if regex is not None:
        return PatternStep(kind, search=searcher(regex))
    if in_backticks is not None:
        return PatternStep(kind, in_backticks.replace("``", "`"))
    return PatternStep(kind, None if name == "*" else name)
