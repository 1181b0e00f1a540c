"""Choosing among the candidates those that hold, and writing them as a rule file."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from codetray.analysis.batches import Batch, attempt
from codetray.contract.first_rules import FirstRules
from codetray.contract.rules import ROOT_FILE, RuleStatus
from codetray.graph.graph import Graph
from codetray.overview.first_rules.candidates import (
    CandidateRule,
    cycle_rules,
    layer_rules,
    rules_about_tests,
)
from codetray.overview.first_rules.usage import read_usage
from codetray.rules import report
from codetray.rules.checker import Checker
from codetray.rules.files.loading import load
from codetray.rules.files.writing import free_id, rule_text

_MOST_LAYERS = 6
_HEADER = """\
# Architecture rules, proposed by `codetray rules init`. Each held when it was written.
# Delete those that are an accident and not a decision, and put your own reasons in the rationales.
#
# Check them:      codetray check
# Try another:     codetray check --expr "source.path ~ 'a/**' => NOT target.path ~ 'b/**'"
# Adopt one that old code breaks, and fail only on what is new:  codetray check --base main
"""


def propose(root: Path, graph: Graph) -> Iterator[Batch[FirstRules]]:
    """Yield the steps of an answer whose one item is a first rule file. Each of its rules has been run."""
    usage = yield from read_usage(graph)
    chosen: list[CandidateRule] = []
    statuses: list[RuleStatus] = []
    for candidates, most in (
        (layer_rules(usage), _MOST_LAYERS),
        (rules_about_tests(usage), 1),
        (cycle_rules(usage), 1),
    ):
        goal = len(chosen) + most
        while tried := list(islice(candidates, goal - len(chosen))):
            outcomes = yield from _outcomes(root, graph, tried)
            chosen += [one for one, outcome in zip(tried, outcomes, strict=True) if outcome]
            statuses += filter(None, outcomes)
    text = _text(chosen) if chosen else ""
    rules = zip(statuses, load({ROOT_FILE: text}).rules.values(), strict=True)
    described = (report.described(replace(status, rule_id=rule.id), rule) for status, rule in rules)
    yield Batch([FirstRules(file_path=str(root / ROOT_FILE), text=text, rules=tuple(described))])


def _outcomes(
    root: Path, graph: Graph, candidates: Sequence[CandidateRule]
) -> Generator[Batch[Any], None, list[RuleStatus | None]]:
    """Return the status of each candidate that holds, applies to something and draws no warning."""
    book = load({ROOT_FILE: _text(candidates)})
    checker = Checker(root, book, tuple(book.rules.values()), is_reused=False)
    found = yield from attempt(lambda: report.run(checker, graph, {}), lambda: "whether the rules hold")
    doubted = {one.rule_id for one in found.problems}
    return [
        one if one.status == "holds" and one.applied and one.rule_id not in doubted else None
        for one in found.rules
    ]


def _text(candidates: Iterable[CandidateRule]) -> str:
    rules: dict[str, str] = {}
    for title, expr, message, rationale in candidates:
        rule_id = free_id(title, rules)
        rules[rule_id] = rule_text("refs", id=rule_id, expr=expr, message=message, rationale=rationale)
    return "\n".join([_HEADER, *rules.values()])
