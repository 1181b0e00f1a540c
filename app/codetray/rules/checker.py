"""Checking one set of files again and again, doing only what has not been done before."""

from collections.abc import Callable, Iterable
from pathlib import Path

from codetray.contract.rules import Problem
from codetray.graph.graph import Graph
from codetray.languages.registry import is_layout_file
from codetray.rules.changes import Changes
from codetray.rules.coverage import Coverage
from codetray.rules.evaluation.context import MAX_ITEMS, EvaluationContext, TooCostlyError
from codetray.rules.evaluation.cycles import Imports
from codetray.rules.evaluation.evaluator import Evaluator
from codetray.rules.evaluation.inspection import Findings, Inspector
from codetray.rules.files.rulebook import Rule, Rulebook, Selector
from codetray.rules.language.errors import quoted
from codetray.rules.language.expressions import Acyclic
from codetray.rules.selectors import witness


class Checker:
    """One thread uses it at a time. Unless it `lasts`, it spends nothing on being quick after an edit."""

    def __init__(self, root: Path, book: Rulebook, rules: tuple[Rule, ...], *, lasts: bool) -> None:
        self.book = book
        self.rules = rules
        self.coverage = Coverage(root, book, rules)
        self.abandoned: dict[Rule, str] = {}
        self._lasts = lasts
        self._versions: dict[str, object] = {}
        self._paths: list[str] = []
        self._findings: dict[str, Findings] = {}
        self._imports: dict[Acyclic, Imports] = {}
        self._witnesses: dict[Selector, str | None] = {}
        self._changes = Changes()

    def check(self, graph: Graph, keeps: Callable[[str], bool] | None = None) -> dict[str, Findings]:
        """By path and in order, for the files that the rules cover and `keeps` keeps."""
        versions = {path: graph.sources.version(path) for path in graph.sources.languages}
        # Should this be cut short, the next check finds no versions, and so trusts nothing.
        earlier, self._versions = self._versions, {}
        edited = {path for path, version in versions.items() if earlier.get(path) != version}
        if self.abandoned or earlier.keys() != versions.keys() or any(map(is_layout_file, edited)):
            self._start_over(graph)
        evaluator: Evaluator = Evaluator(
            EvaluationContext(graph, self._paths), lambda test: self._imports_for(test, evaluator)
        )
        if edited:
            self._catch_up(graph, evaluator, edited)
        inspector = Inspector(self.book, self.rules, evaluator, self.abandoned)
        paths = list(filter(keeps, self._paths))
        for path in paths:
            if path not in self._findings:
                self._findings[path] = inspector.inspect(path)
                if self._findings[path].dependencies.follows_links:
                    self._watch(graph, [path])
        for selector in self.book.selectors:
            if selector not in self._witnesses:
                self._witnesses[selector] = witness(graph, selector, graph.sources.languages)
        self._versions = versions
        return {path: self._findings[path] for path in paths}

    def problems(self) -> list[Problem]:
        """Those that only the last check could find."""
        found = []
        for rule, path in self.abandoned.items():
            message = f"This rule looks at more than {MAX_ITEMS:,} items in {path}, so it was stopped."
            advice = "Narrow it with a premise, or nest fewer quantifiers."
            found.append(Problem("error", rule.file_path, rule.line, message, advice, rule.id))
        for one in (one for one in self.book.selectors if self._witnesses[one] is None):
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
        for memory in (self._findings, self._imports, self._witnesses, self.abandoned):
            memory.clear()

    def _catch_up(self, graph: Graph, evaluator: Evaluator, edited: set[str]) -> None:
        affected = self._changes.affected_by(graph, edited)
        relinked = set(self._paths) if affected is None else edited | affected
        for test, imports in list(self._imports.items()):
            try:
                edges = {**imports.edges, **evaluator.edges(test, relinked & imports.edges.keys())}
            except TooCostlyError:
                self._start_over(graph)
                return
            self._imports[test] = imports if edges == imports.edges else Imports(edges)
        for path, (_, dependencies, _) in list(self._findings.items()):
            if (
                path in (relinked if dependencies.follows_links else edited)
                or not dependencies.files.isdisjoint(edited)
                or any(
                    self._imports[test].cycle(path, to) != way
                    for (test, to), way in dependencies.cycles.items()
                )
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
            self._imports[test] = Imports(evaluator.edges(test, self._paths))
            self._watch(evaluator.context.graph, self._paths)
        return self._imports[test]

    def _watch(self, graph: Graph, paths: Iterable[str]) -> None:
        for language in {graph.sources.languages[path] for path in paths} if self._lasts else ():
            self._changes.watch(graph, language)
