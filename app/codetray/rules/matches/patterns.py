"""Warning of each pattern and glob that matches nothing, since a rule could pass by that alone."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codetray.contract.budget import checkpoint
from codetray.contract.rules import Problem
from codetray.graph.graph import Graph
from codetray.rules.coverage import RuleCoverage
from codetray.rules.files.rulebook import Rule, WrittenPattern
from codetray.rules.language.errors import quoted
from codetray.rules.language.expressions import PatternTest, RegexTest
from codetray.rules.language.vocabulary import TABLE_OF_TAG
from codetray.rules.matches.near_globs import near_glob
from codetray.rules.matches.near_patterns import near_pattern
from codetray.rules.matches.search import PatternSearch

_Test = PatternTest | RegexTest


class _Key(NamedTuple):
    """All that decides what a test can match. With a `table`, only that language's files count."""

    text: str
    form: str
    of_target: bool
    of_parent: bool
    table: str | None


class _Miss(NamedTuple):
    """What is known of a pattern that matches nothing: the `nearest` that does, or a table where it does."""

    nearest: str | None = None
    other_table: str | None = None


class PatternWitnesses:
    """Remembers for each pattern a file in which it matches, so that only an edit there calls for another."""

    def __init__(self, rules: Iterable[Rule], coverage: RuleCoverage) -> None:
        self._coverage = coverage
        self._written = [(rule, one) for rule in rules for one in dict.fromkeys(rule.patterns)]
        self._tests = {_key(rule, one.test): one.test for rule, one in self._written}
        self._found: dict[_Key, str | _Miss] = {}

    @property
    def is_finished(self) -> bool:
        return len(self._found) == len(self._tests)

    def clear(self) -> None:
        self._found.clear()

    def catch_up(self, graph: Graph, edited: set[str]) -> None:
        for key, found in list(self._found.items()):
            search = self._search(graph, key, sorted(edited))
            if search.witness(self._tests[key]) if isinstance(found, _Miss) else found in edited:
                del self._found[key]

    def find(self, graph: Graph) -> None:
        for key, test in self._tests.items():
            if key not in self._found:
                checkpoint()
                search = self._search(graph, key, graph.sources.languages)
                self._found[key] = search.witness(test) or self._miss(graph, key, search)

    def problems(self) -> Iterator[Problem]:
        for rule, written in self._written:
            test, miss = written.test, self._found.get(_key(rule, written.test))
            if isinstance(miss, _Miss) and not self._is_spare(rule, written, miss):
                files = f"the `{rule.subjects.language}` files" if miss.other_table else "this repository"
                message = f"The {_form(test)} {quoted(test.expected)} matches nothing in {files}."
                yield Problem("warn", rule.file_path, written.line, message, _advice(miss), rule.id)

    def _is_spare(self, rule: Rule, written: WrittenPattern, miss: _Miss) -> bool:
        """Return whether a pattern is no typo, and an alternative to it does match."""
        live = [one for one in written.alternatives if isinstance(self._found.get(_key(rule, one)), str)]
        return any(miss.nearest in (None, one.expected) or _is_variant(written.test, one) for one in live)

    def _miss(self, graph: Graph, key: _Key, search: PatternSearch) -> _Miss:
        test = self._tests[key]
        if key.table:
            elsewhere = self._search(graph, key._replace(table=None), graph.sources.languages).witness(test)
            for unit in graph.units(filter(None, [elsewhere])):
                return _Miss(other_table=TABLE_OF_TAG.get(unit.resolver.tag(unit)))
        if isinstance(test, RegexTest):
            return _Miss(near_glob(test.expected, search.paths) if test.is_glob else None)
        return _Miss(near_pattern(test.pattern, search))

    def _search(self, graph: Graph, key: _Key, paths: Iterable[str]) -> PatternSearch:
        """Return a search of those files in which a test can match. A target may lie in an excluded one."""
        coverage, languages = self._coverage, graph.sources.languages
        if key.of_target:
            paths = (path for path in paths if languages[path] in coverage.languages)
        else:
            paths = (path for path in paths if coverage.holds(path, languages[path]))
        return PatternSearch(graph, list(paths), key.table, of_target=key.of_target, of_parent=key.of_parent)


def _key(rule: Rule, test: _Test) -> _Key:
    of_target, of_parent = ("target" in test.left.owners), ("parent" in test.left.owners)
    table = None if of_target else rule.subjects.language
    return _Key(test.expected, _form(test), of_target, of_parent, table)


def _form(test: _Test) -> str:
    if isinstance(test, PatternTest):
        return "pattern"
    return "regular expression" if not test.is_glob else "glob" if "*" in test.expected else "path"


def _is_variant(test: _Test, other: _Test) -> bool:
    """Return whether a pattern names only what another does, such as its form for a check of a subfolder."""
    if isinstance(test, RegexTest) or isinstance(other, RegexTest):
        return False
    return _names(test) <= _names(other)


def _names(test: PatternTest) -> set[str]:
    return {name for step in test.pattern.steps if step.kind != "lang" and (name := step.name or step.regex)}


def _advice(miss: _Miss) -> str:
    if miss.other_table:
        return f"It does in the `{miss.other_table}` files, which have a table of their own."
    if miss.nearest:
        return f"The nearest that matches is `{miss.nearest}`."
    return "If that is as it should be, add `allow_empty = true` to the rule."
