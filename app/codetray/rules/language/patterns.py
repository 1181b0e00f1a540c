"""Path patterns, such as `**/package:db/**`."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import NamedTuple

import re2

from codetray.graph.monikers import Moniker, segment_text
from codetray.rules.language.errors import RuleFileError, quoted, unknown
from codetray.rules.language.regexes import searcher
from codetray.rules.language.vocabulary import DEFINITION_KINDS, EXTERNAL_KINDS

_MAX_STEPS = 64
_PLACEHOLDER = re.compile(r"\{([a-z][\w.]*)\}")
_TEMPLATE_NAMES = ("name", "name.snake")
# The slash that ends a regex may also be the one that ends its step, and the last regex needs none.
_STEP = re.compile(
    r"""(?: ([^:/]+): (?: /((?:\\.|[^\\/])*)(?:/(?=/|\Z)|(?=/)|(?<!/)\Z)
        | `((?:[^`]|``)*)` | ([^/]+) ) | \*\*? )
    (?=/|\Z)""",
    re.DOTALL | re.VERBOSE,
)


class PatternStep(NamedTuple):
    """One step of a pattern. A field that is None matches anything, and a step that `repeats` is `**`."""

    kind: str | None = None
    name: str | None = None
    regex: str | None = None
    repeats: bool = False

    def accepts(self, kind: str, name: str) -> bool:
        return (
            self.kind in (None, kind)
            and self.name in (None, name)
            and (self.regex is None or searcher(self.regex)(name))
        )

    @property
    def text(self) -> str:
        if self.regex is not None:
            return f"{self.kind or '*'}:/{self.regex}/"
        if self.name is not None:
            return segment_text(self.kind or "*", self.name)
        return f"{self.kind}:*" if self.kind else "**" if self.repeats else "*"


ANY_SEGMENTS = PatternStep(repeats=True)


class Pattern(NamedTuple):
    text: str
    steps: tuple[PatternStep, ...]

    @property
    def is_external(self) -> bool:
        """Whether it can match no definition."""
        return any(step.kind in EXTERNAL_KINDS for step in self.steps)

    def with_kinds(self, rename: Callable[[str], str]) -> "Pattern":
        return self._replace(
            steps=tuple(one._replace(kind=one.kind and rename(one.kind)) for one in self.steps)
        )

    def filled(self, values: Mapping[str, str]) -> "Pattern":
        """Return a template with values in place of its placeholders. A value is never read as a pattern."""

        def fill(text: str | None, escape: Callable[[str], str]) -> str | None:
            return text and _PLACEHOLDER.sub(lambda found: escape(values[found[1]]), text)

        return of_steps(
            one._replace(name=fill(one.name, str), regex=fill(one.regex, re2.escape)) for one in self.steps
        )


class Matcher:
    """Matches monikers against a pattern, and caches the results.

    It follows all the paths through the pattern at once, so nothing backtracks.
    """

    def __init__(self, pattern: Pattern) -> None:
        self._steps = pattern.steps
        self.last_kind = pattern.steps[-1].kind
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


def parse_template(text: str) -> Pattern:
    """Parse a pattern whose names may hold placeholders."""
    for name in _PLACEHOLDER.findall(text):
        if name not in _TEMPLATE_NAMES:
            raise unknown("placeholder", name, _TEMPLATE_NAMES)
    return parse_pattern(text)


def of_steps(steps: Iterable[PatternStep]) -> Pattern:
    steps = tuple(steps)
    return Pattern("/".join(one.text for one in steps), steps)


def containing(kind: str, name: str) -> Pattern:
    return of_steps([ANY_SEGMENTS, PatternStep(kind, name), ANY_SEGMENTS])


def beneath(moniker: Moniker) -> Pattern:
    """Return the pattern for a moniker and everything below it."""
    if len(moniker) > _MAX_STEPS:
        raise RuleFileError(f"A moniker may have at most {_MAX_STEPS} segments.")
    return of_steps([*(PatternStep(*segment) for segment in moniker), ANY_SEGMENTS])


def _step(found: re.Match[str]) -> PatternStep:
    kind, regex, in_backticks, name = found.groups()
    if kind is None:
        return PatternStep(repeats=found[0] == "**")
    kind = None if kind == "*" else kind
    if regex is not None:
        searcher(regex)  # This raises if it is invalid.
        return PatternStep(kind, regex=regex)
    if in_backticks is not None:
        return PatternStep(kind, in_backticks.replace("``", "`"))
    return PatternStep(kind, None if name == "*" else name)
