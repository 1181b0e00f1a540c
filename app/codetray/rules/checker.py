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
from codetray.rules.evaluation.cycles import Imports
from codetray.rules.evaluation.evaluator import Evaluator
from codetray.rules.evaluation.inspection import Findings, Inspector
from codetray.rules.files.rulebook import Rule, Rulebook, Selector
from codetray.rules.language.errors import quoted
from codetray.rules.language.expressions import Acyclic
from codetray.rules.selectors import witness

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
        self._is_reused = is_reused
        self._is_cut_short = False
        self._versions: dict[str, object] = {}
        self._paths: list[str] = []
        self._findings: dict[str, Findings] = {}
        self._imports: dict[Acyclic, Imports] = {}
        self._unfinished_edges: dict[Acyclic, dict[str, tuple[str, ...]]] = {}
        self._witnesses: dict[Selector, str | None] = {}
        self._changes = Changes()

    def size(self) -> int:
        return len(self._findings) * _BYTES_PER_FILE + self._changes.trace.size()

    def paths(self, keeps: Callable[[str], bool] | None) -> list[str]:
        """Return in order the files of the last check that the rules cover and that `keeps` keeps."""
        return list(filter(keeps, self._paths))

    def findings(self, keeps: Callable[[str], bool] | None) -> dict[str, Findings]:
        """Return what was found in those of `paths` that have been checked."""
        return {path: self._findings[path] for path in self.paths(keeps) if path in self._findings}

    def is_finished(self, keeps: Callable[[str], bool] | None) -> bool:
        has_all_files = all(path in self._findings for path in self.paths(keeps))
        return has_all_files and all(one in self._witnesses for one in self.book.selectors)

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
        for selector in self.book.selectors:
            if selector not in self._witnesses:
                self._witnesses[selector] = witness(graph, selector, graph.sources.languages)
        self._is_cut_short = False

    def problems(self) -> list[Problem]:
        """Return the problems in the rule files that only the last check could find."""
        found = []
        for rule, path in self.abandoned.items():
            message = f"This rule looks at more than {MAX_ITEMS:,} items in {path}, so it was stopped."
            advice = "Narrow it with a premise, or nest fewer quantifiers."
            found.append(Problem("error", rule.file_path, rule.line, message, advice, rule.id))
        for one in (one for one in self.book.selectors if self._witnesses.get(one, "") is None):
            where = "" if one.scope == "." else f" below {one.scope}"
            message = f"The selector {quoted(one.text)} finds nothing{where}."
            advice = "`codetray symbols NAME --json` shows a definition's moniker."
            found.append(Problem("warn", one.file_path, one.line, message, advice))
        return found

    def _start_over(self, graph: Graph) -> None:
        languages = graph.sources.languages
        self._paths = sorted(
            path for path, language in languages.items() if self.coverage.holds(path, language)
        )
        self._changes = Changes()
        for memory in (
            self._findings,
            self._imports,
            self._unfinished_edges,
            self._witnesses,
            self.abandoned,
        ):
            memory.clear()

    def _evaluator(self, graph: Graph) -> Evaluator:
        """Return an evaluator for these files, whose links are traced if that can be of use."""
        languages = {graph.sources.languages[path] for path in self._paths} if self._is_reused else ()
        if any(graph.resolver(one).is_traceable for one in languages):
            graph = TracedGraph(graph.sources, resolver_of, self._changes.trace)
        evaluator: Evaluator = Evaluator(
            EvaluationContext(graph, self._paths), lambda test: self._imports_for(test, evaluator)
        )
        return evaluator

    def _catch_up(self, graph: Graph, evaluator: Evaluator, edited: set[str]) -> None:
        self._unfinished_edges.clear()
        affected = self._changes.affected_by(graph, edited)
        relinked = set(self._paths) if affected is None else edited | affected
        is_rewired = False
        for test, imports in list(self._imports.items()):
            edges = {**imports.edges, **evaluator.edges(test, relinked & imports.edges.keys())}
            if edges != imports.edges:
                self._imports[test] = Imports(edges)
                is_rewired = True
        for path, (_, dependencies, *_) in list(self._findings.items()):
            cycles = dependencies.cycles.items() if is_rewired else ()
            stale = relinked if dependencies.follows_links else edited
            if (
                path in stale
                or not dependencies.files.isdisjoint(stale)
                or any(self._imports[test].cycle(path, to) != way for (test, to), way in cycles)
            ):
                del self._findings[path]
        for selector, found in list(self._witnesses.items()):
            if found in edited:
                del self._witnesses[selector]
            elif found is None:
                languages = {path: graph.sources.languages[path] for path in edited}
                self._witnesses[selector] = witness(graph, selector, languages)

    def _imports_for(self, test: Acyclic, evaluator: Evaluator) -> Imports:
        if test not in self._imports:
            edges = self._unfinished_edges.setdefault(test, {})
            for path in self._paths[len(edges) :]:
                checkpoint()
                edges |= evaluator.edges(test, [path])
            self._watch(evaluator.context.graph, self._paths)
            self._imports[test] = Imports(self._unfinished_edges.pop(test))
        return self._imports[test]

    def _watch(self, graph: Graph, paths: Iterable[str]) -> None:
        for language in {graph.sources.languages[path] for path in paths} if self._is_reused else ():
            self._changes.watch(graph, language)
