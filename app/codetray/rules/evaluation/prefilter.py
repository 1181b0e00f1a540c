"""Seeing from a file's place and a subject's kind alone that a rule holds, as it does for most subjects."""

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


class Sort(NamedTuple):
    """All the subjects of one kind in one file."""

    module: Moniker
    kind: str


def excuse(expression: Expression, evaluator: Evaluator) -> Predicate:
    """True for a `Sort` of which no subject can violate the rule."""
    if isinstance(expression, Logic) and expression.operator == "=>":
        premise, conclusion = (_screen(one, evaluator) for one in expression.operands)
        return lambda sort: premise(sort) is False or conclusion(sort)
    return _screen(expression, evaluator)


def _screen(expression: Expression, evaluator: Evaluator) -> Predicate:
    """Judges a `Sort`. Every other test counts as unknown, so a verdict holds whatever those would say."""
    match expression:
        case Logic(operator=word, operands=operands):
            return combine(word, [_screen(one, evaluator) for one in operands])
        case Comparison(left=left, operator=word, right=Constant(value=value)) if left == _KIND:
            return lambda sort: OPERATORS[word](sort.kind, value)
        case PatternTest(left=left, pattern=pattern) if left in _OWN_MONIKER:
            throughout = evaluator.matcher(pattern).throughout
            return lambda sort: throughout(sort.module)
    return undecided
