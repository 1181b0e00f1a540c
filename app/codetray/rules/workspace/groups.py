"""`workspace.group` rules: what must hold of the definitions that share a key."""

from collections import defaultdict
from collections.abc import Iterator

from codetray.contract.phrases import count, listed
from codetray.contract.rules import Violation
from codetray.graph.monikers import as_uri
from codetray.graph.units import Definition
from codetray.rules.evaluation import messages
from codetray.rules.evaluation.blame import MOST_OFFENDERS, as_text, blame, location_of
from codetray.rules.evaluation.context import MAX_ITEMS
from codetray.rules.evaluation.evaluator import Evaluator
from codetray.rules.evaluation.subjects import Group
from codetray.rules.evaluation.tally import Tally
from codetray.rules.files.rulebook import Grouping, Rule
from codetray.rules.language.errors import quoted
from codetray.rules.language.expressions import Comparison, Expression, Function, Logic, split_implication
from codetray.rules.workspace.outcome import Outcome


def check_groups(
    rule: Rule, expression: Expression, plan: Grouping, members: list[Definition], evaluator: Evaluator
) -> Outcome:
    readers = [evaluator.operands.value(key, "definition") for key in plan.keys]
    by_key = defaultdict(list)
    for one in members:
        by_key[tuple(read(one) or "" for read in readers)].append(one)
    groups = [Group(key, some) for key, some in by_key.items() if key not in plan.ignored]
    condition, conclusion = split_implication(expression)
    violations, tally = [], Tally(subjects=len(groups))
    for group in groups:
        evaluator.context.allowance = MAX_ITEMS
        applies = evaluator.of(condition, "group")(group) if condition else True
        verdict = evaluator.of(conclusion, "group")(group) if applies else None
        tally.applied += bool(applies)
        tally.undecided += applies is not False and verdict is None
        if verdict is False:
            violations.append(_violation(rule, expression, group, evaluator))
    doubt = f"a value that it needs is unknown in {count(tally.undecided, 'group')}"
    return Outcome(violations, tally, doubt if tally.undecided else None)


def _violation(rule: Rule, expression: Expression, group: Group, evaluator: Evaluator) -> Violation:
    evaluator.context.allowance = 2 * MAX_ITEMS  # It is evaluated for the blame, and again for its values.
    members = sorted(group.members, key=lambda one: as_uri(one.moniker))
    places = [location_of(one) for one in members]
    values = {one.text: evaluator.operands.value(one, "group")(group) for one in _functions(expression)}
    words = {
        "group": " / ".join(group.key),
        "members": f"{count(len(members), 'member')}: {listed(list(map(messages.format_location, places)))}",
        "expr": rule.text,
        "observations": ", ".join(
            f"{text} = {as_text(value) or 'unknown'}" for text, value in values.items()
        ),
        "evaluation_error": "",
    }
    failed = quoted(blame(evaluator, expression, group, "group").atom)
    said = [words[name] for name in ("observations", "members") if f"{{{name}}}" not in (rule.message or "")]
    detail = "; ".join([f"the group {quoted(words['group'])} fails {failed}", *filter(None, said)])
    first = members[0]
    return messages.violation(rule, first.unit, first.symbol, words, detail, places[1 : MOST_OFFENDERS + 1])


def _functions(expression: Expression) -> Iterator[Function]:
    """Yield the functions whose values are compared for the group itself."""
    if isinstance(expression, Logic):
        for operand in expression.operands:
            yield from _functions(operand)
    elif isinstance(expression, Comparison):
        yield from (one for one in (expression.left, expression.right) if isinstance(one, Function))
