"""Finding the pattern that was probably meant, in place of one that matches nothing."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import islice, product

import re2

from codetray.graph.monikers import bare
from codetray.rules.language.patterns import ANY_SEGMENTS, Pattern, PatternStep, of_steps
from codetray.rules.matches.search import PatternSearch

_MOST_TRIED = 8
_CHOICES_FOR_A_STEP = 3
_LEAST_LIKENESS = 0.75


def near_pattern(pattern: Pattern, search: PatternSearch) -> str | None:
    """Return a pattern that does match, and differs only in kinds, in spelling or in what it skips."""
    tried = (of_steps(steps) for steps in _variants(pattern, search) if steps != pattern.steps)
    return next((one.text for one in islice(tried, _MOST_TRIED) if search.defining_or_importing(one)), None)


def _variants(pattern: Pattern, search: PatternSearch) -> Iterator[tuple[PatternStep, ...]]:
    choices = [_choices(step, search) for step in pattern.steps]
    if all(choices):
        yield from islice(product(*choices), _MOST_TRIED - 2)
        best = [some[0] for some in choices]
        yield _with_gaps(best, everywhere=False)
        yield _with_gaps(best, everywhere=True)


def _choices(step: PatternStep, search: PatternSearch) -> list[PatternStep]:
    """Return the steps that are like this one and accept some segment, the likeliest first."""
    if step.name is None and step.regex is None:
        return [step]
    any_kind = step._replace(kind=None)
    segments = [segment for segment, _ in search.segments.most_common()]
    kinds = list(dict.fromkeys(kind for kind, name in segments if any_kind.accepts(kind, name)))
    if kinds and step.kind is None:
        return [step]
    if kinds or step.name is None:
        kinds.sort(key=lambda kind: (kind != step.kind, kind not in ("dir", "package", "module")))
        return [step._replace(kind=kind) for kind in kinds[:_CHOICES_FOR_A_STEP]]
    names = get_close_matches(bare(step.name), {bare(name) for _, name in segments}, cutoff=_LEAST_LIKENESS)
    alike = sorted(
        (segment for name in names for segment in segments if bare(segment[1]) == name),
        key=lambda segment: segment[0] != step.kind,
    )
    return list(dict.fromkeys(_step_for(*segment) for segment in alike))[:_CHOICES_FOR_A_STEP]


def _step_for(kind: str, name: str) -> PatternStep:
    """Return the step for a segment, which leaves a callable's parameters open."""
    return (
        PatternStep(kind, name)
        if name == bare(name)
        else PatternStep(kind, regex=rf"^{re2.escape(bare(name))}\(")
    )


def _with_gaps(steps: Sequence[PatternStep], *, everywhere: bool) -> tuple[PatternStep, ...]:
    """Return the steps with `**` at both ends, and between them too if it is to be `everywhere`."""
    found = [ANY_SEGMENTS]
    for step in (*steps, ANY_SEGMENTS):
        found += [step] * (not step.repeats or not found[-1].repeats) + [ANY_SEGMENTS] * (
            everywhere and not step.repeats
        )
    return tuple(found)
