"""A prefilter that skips the subjects for which a rule holds because of their file and kind alone."""

from typing import NamedTuple

from codetray.graph.monikers import Moniker
from codetray.rules.evaluation.evaluator import OPERATORS, Evaluator
from codetray.rules.evaluation.logic import Predicate, combine, undecided
from codetray.rules.language.expressions import (
    Attribute,
    Comparison,
    Constant,
    Expression,
    Logic,
    PatternTest,
)

_KIND = Attribute((), "kind")
_OWN_MONIKER = (Attribute((), "uri"), Attribute(("source",), "uri"))


class SubjectGroup(NamedTuple):
    """All the subjects of one kind in one file."""

    module: Moniker
    kind: str


def prefilter(expression: Expression, evaluator: Evaluator) -> Predicate:
    """Compile a predicate that is true for a `SubjectGroup` of which no subject can violate the rule."""
    if isinstance(expression, Logic) and expression.operator == "=>":
        premise, conclusion = (_partial_predicate(one, evaluator) for one in expression.operands)
        return lambda group: premise(group) is False or conclusion(group)
    return _partial_predicate(expression, evaluator)


def _partial_predicate(expression: Expression, evaluator: Evaluator) -> Predicate:
    """Compile an expression to a predicate over a `SubjectGroup`.

    Tests that need more than the file and the kind count as unknown, so a verdict holds whatever they would
    say.
    """
    match expression:
        case Logic(operator=word, operands=operands):
            return combine(word, [_partial_predicate(one, evaluator) for one in operands])
        case Comparison(left=left, operator=word, right=Constant(value=value)) if left == _KIND:
            return lambda group: OPERATORS[word](group.kind, value)
        case PatternTest(left=left, pattern=pattern) if left in _OWN_MONIKER:
            throughout = evaluator.matcher(pattern).throughout
            return lambda group: throughout(group.module)
    return undecided
