"""Checking a snapshot against its rules, over as many calls as that takes."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from codetray.analysis.batches import Batch, pause, rest_of
from codetray.analysis.disk import Span
from codetray.analysis.snapshot import Snapshot
from codetray.contract.budget import OutOfTimeError
from codetray.contract.rules import RuleReport, Violation
from codetray.rules import report
from codetray.rules.evaluation.inspection import Findings
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.rules.files.rulebook import Rule


class RuleCheck:
    """One check of some rules. `report` is of the files that have been checked so far."""

    def __init__(
        self, snapshot: Snapshot, rules: tuple[Rule, ...], keeps: Callable[[str], bool] | None = None
    ) -> None:
        self._snapshot = snapshot
        self._rules = rules
        self._keeps = keeps
        self._skipped = snapshot.skipped()
        self._graph = snapshot.graph
        self.report = self.listing()
        self.is_finished = False
        self._findings: dict[str, Findings] = {}

    def listing(self) -> RuleReport:
        """Return the rules and the problems in their files, without checking any code."""
        return report.listing(self._snapshot.rulebook, self._rules, self._skipped)

    def violations(self) -> Iterator[Batch[tuple[str, Violation]]]:
        """Yield each violation with its file's real path, which need not be printable."""
        yielded: set[Violation] = set()
        while True:
            with self._snapshot.checker(self._rules) as checker:
                with suppress(OutOfTimeError):
                    checker.check(self._graph, self._keeps)
                self.report = report.so_far(checker, self._skipped, self._keeps)
                found = report.violations(checker, self._keeps)
                self._findings = checker.findings(self._keeps)
                done, total = len(self._findings), len(checker.paths(self._keeps))
            new = [(path, one) for path in found for one in found[path] if one not in yielded]
            yielded.update(one for _, one in new)
            if not self.report.timed_out:
                self.is_finished = True
                yield Batch(new)
                return
            left = rest_of(total, done, "file") if done < total else "the rules and views that span files"
            yield from pause(left, new)

    def target_paths(self, found: tuple[str, Violation]) -> list[str]:
        """Return the files that a violating reference leads to. Any other violation has none."""
        path, violation = found
        if violation.cycle:
            return [violation.cycle[1]]
        findings, unit = self._findings.get(path), self._graph.unit(path)
        reference = findings and findings.references.get(violation)
        return ReferenceSubject(unit, reference).linked_paths(self._graph) if unit and reference else []

    def spans(self, found: tuple[str, Violation]) -> list[Span]:
        path, violation = found
        return [Span(self._snapshot, path, violation.line or 1, violation.end_line or violation.line)]
