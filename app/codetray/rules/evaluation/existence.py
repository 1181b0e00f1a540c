"""Finding a file with a definition that a pattern matches."""

from collections.abc import Callable, Iterable, Sequence

from codetray.graph.facts import MINOR_KINDS
from codetray.graph.graph import Graph
from codetray.graph.monikers import bare
from codetray.graph.units import Definition, Unit
from codetray.rules.evaluation.attributes import snake_case
from codetray.rules.evaluation.context import EvaluationContext
from codetray.rules.language.patterns import Matcher, Pattern
from codetray.rules.language.vocabulary import DEFINITION_KINDS

# The name of a segment of such a kind is either in its file's path or among the names that the file mentions.
_NAMED_KINDS = (DEFINITION_KINDS - MINOR_KINDS) | {"dir"}


def required(template: Pattern, subject: Definition) -> Pattern:
    return template.filled({"name": subject.name, "name.snake": snake_case(subject.name)})


def exists(context: EvaluationContext, pattern: Pattern, near: Unit) -> bool:
    """Return whether a pattern matches a definition in any of the checked files, trying `near` first."""
    matcher = Matcher(pattern)
    if defines(near, matcher, context.spend):
        return True
    for unit in context.graph.units(_candidates(context, pattern)):
        if defines(unit, matcher, context.spend):
            context.dependencies.files.add(unit.path)
            return True
    context.dependencies.on_every_file = True
    return False


def defines(unit: Unit, matcher: Matcher, spend: Callable[[int], None] = lambda _: None) -> bool:
    """Return whether a file's module, or a definition in it, matches."""
    if (verdict := matcher.throughout(unit.moniker())) is not None:
        spend(1)
        return verdict
    kind = matcher.last_kind
    numbers = [number for number, one in enumerate(unit.symbols) if not number or kind in (None, one.kind)]
    spend(len(numbers))
    return any(map(matcher.matches, map(unit.moniker, numbers)))


def _candidates(context: EvaluationContext, pattern: Pattern) -> Iterable[str]:
    names = [bare(step.name) for step in pattern.steps if step.name and step.kind in _NAMED_KINDS]
    return _spelling(context.graph, context.paths, names[-1]) if names else context.paths


def _spelling(graph: Graph, paths: Sequence[str], name: str) -> list[str]:
    mentioning = set(graph.sources.mentioning(name))
    return [path for path in paths if name in path or path in mentioning]
