"""Checking one set of files again and again, doing only what has not been done before."""

from collections.abc import Callable, Iterable
from pathlib import Path

from codetray.contract.budget import OutOfTimeError, checkpoint
from codetray.contract.rules import Problem
from codetray.graph.graph import Graph
from codetray.graph.trace import TracedGraph
from codetray.languages.registry import is_layout_file, resolver_of
from codetray.rules.changes import Changes
from codetray.rules.coverage import RuleCoverage
from codetray.rules.evaluation.context import MAX_ITEMS, EvaluationContext, TooCostlyError
from codetray.rules.evaluation.evaluator import Evaluator
from codetray.rules.evaluation.inspection import Findings, Inspector
from codetray.rules.evaluation.links import Links
from codetray.rules.files.rulebook import Rule, Rulebook
from codetray.rules.import_graphs import KeptImportGraphs
from codetray.rules.matches.patterns import PatternWitnesses
from codetray.rules.selectors import SelectorWitnesses
from codetray.rules.workspace.checker import WorkspaceChecker

# This estimates what is remembered of a file: its findings, and an outline of its names.
_BYTES_PER_FILE = 10_000


class Checker:
    """Checks some rules, and remembers what it found. One thread uses it at a time.

    A check that runs out of time keeps the files that it has done, and the next goes on from there. Unless it
    `is_reused`, a checker spends nothing on being quick after an edit.
    """

    def __init__(self, root: Path, book: Rulebook, rules: tuple[Rule, ...], *, is_reused: bool) -> None:
        self.book = book
        self.rules = rules
        self.coverage = RuleCoverage(root, book, rules)
        self.abandoned: dict[Rule, str] = {}
        self.workspace = WorkspaceChecker(rules, self.abandoned)
        self._is_reused = is_reused
        self._is_cut_short = False
        self._versions: dict[str, object] = {}
        self._paths: list[str] = []
        self._findings: dict[str, Findings] = {}
        self._imports = KeptImportGraphs(rules, self._watch)
        self._links: Links | None = None
        self._witnesses = SelectorWitnesses(book.selectors), PatternWitnesses(rules, self.coverage)
        self._changes = Changes()

    def size(self) -> int:
        return len(self._findings) * _BYTES_PER_FILE + self._changes.trace.size()

    def paths(self, keeps: Callable[[str], bool] | None) -> list[str]:
        """Return in order the files of the last check that the rules cover and that `keeps` keeps."""
        return list(filter(keeps, self._paths))

    def findings(self, keeps: Callable[[str], bool] | None) -> dict[str, Findings]:
        """Return what was found in those of `paths` that have been checked. The `workspace` has the rest."""
        return {path: self._findings[path] for path in self.paths(keeps) if path in self._findings}

    def is_finished(self, keeps: Callable[[str], bool] | None) -> bool:
        has_all_files = all(path in self._findings for path in self.paths(keeps))
        return has_all_files and all(one.is_finished for one in (self.workspace, *self._witnesses))

    def check(self, graph: Graph, keeps: Callable[[str], bool] | None = None) -> None:
        """Check the files that the rules cover and `keeps` keeps, unless their findings still hold."""
        earlier = self._versions
        self._versions = {path: graph.sources.version(path) for path in graph.sources.languages}
        edited = {path for path, version in self._versions.items() if earlier.get(path) != version}
        is_rearranged = earlier.keys() != self._versions.keys() or any(map(is_layout_file, edited))
        # An abandoned rule gets another chance in each new check, but not while one check goes on.
        if is_rearranged or (self.abandoned and (edited or not self._is_cut_short)):
            self._start_over(graph)
        self._is_cut_short = True
        evaluator = self._evaluator(graph)
        try:
            if edited:
                self._catch_up(graph, evaluator, edited)
        except TooCostlyError:
            self._start_over(graph)
            evaluator = self._evaluator(graph)
        except OutOfTimeError:
            self._start_over(graph)  # There is no telling which of the old findings still hold.
            raise
        inspector = Inspector(self.book, self.rules, evaluator, self.abandoned)
        for path in self.paths(keeps):
            if path not in self._findings:
                checkpoint()
                findings = inspector.inspect(path)
                if findings.dependencies.follows_links:
                    self._watch(graph, [path])
                self._findings[path] = findings
        self.workspace.check(self._evaluator(graph, is_traced=False))
        for witnesses in self._witnesses:
            witnesses.find(graph)
        self._links = None  # It would keep this graph in memory after the next has replaced it.
        self._is_cut_short = False

    def problems(self) -> list[Problem]:
        """Return the problems in the rule files that only the last check could find."""
        found = [problem for witnesses in self._witnesses for problem in witnesses.problems()]
        for rule, where in self.abandoned.items():
            message = f"This rule looks at more than {MAX_ITEMS:,} items in {where}, so it was stopped."
            advice = "Narrow it with a premise, or nest fewer quantifiers."
            found.append(Problem("error", rule.file_path, rule.line, message, advice, rule.id))
        return found

    def _start_over(self, graph: Graph) -> None:
        languages = graph.sources.languages
        self._paths = sorted(
            path for path, language in languages.items() if self.coverage.holds(path, language)
        )
        self._changes = Changes()
        self._links = None
        for memory in (self._findings, self._imports, self.workspace, *self._witnesses, self.abandoned):
            memory.clear()

    def _evaluator(self, graph: Graph, *, is_traced: bool = True) -> Evaluator:
        """Return an evaluator for these files, whose links are traced if that can be of use."""
        if self._links is None or self._links.graph is not graph:
            self._links = Links(graph, self._paths)
        may_trace = is_traced and self._is_reused
        languages = {graph.sources.languages[path] for path in self._paths} if may_trace else ()
        if any(graph.resolver(one).is_traceable for one in languages):
            graph = TracedGraph(graph.sources, resolver_of, self._changes.trace)
        return Evaluator(EvaluationContext(graph, self._paths, self._links), self._imports)

    def _catch_up(self, graph: Graph, evaluator: Evaluator, edited: set[str]) -> None:
        self.workspace.clear()
        affected = self._changes.affected_by(graph, edited)
        relinked = set(self._paths) if affected is None else edited | affected
        is_rewired = self._imports.update(evaluator.cycles, relinked)
        for path, (_, dependencies, *_) in list(self._findings.items()):
            stale = relinked if dependencies.follows_links else edited
            if (
                path in stale
                or dependencies.on_every_file
                or not dependencies.files.isdisjoint(stale)
                or (is_rewired and not self._imports.still_answer(path, dependencies))
            ):
                del self._findings[path]
        for witnesses in self._witnesses:
            witnesses.catch_up(graph, edited)

    def _watch(self, graph: Graph, paths: Iterable[str]) -> None:
        for language in {graph.sources.languages[path] for path in paths} if self._is_reused else ():
            self._changes.watch(graph, language)
