"""Deciding which files the rules apply to."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from codetray.contract.jobs import SkippedFile
from codetray.contract.rules import Problem
from codetray.languages.registry import LANGUAGES, language_of, linked_with
from codetray.repos.names import printable
from codetray.rules.files.loading import is_hidden, rule_paths
from codetray.rules.files.rulebook import Rule, Rulebook
from codetray.rules.language.vocabulary import TABLES

_PARSED_CODE = frozenset(one.name for one in LANGUAGES if one.is_parsed and one.is_code)


def is_source(path: str, language: str) -> bool:
    """Return whether any rule could apply to a file."""
    return language in _PARSED_CODE and not is_hidden(path)


class RuleCoverage:
    """The files that a set of rules applies to.

    `languages` has the rules' own languages, and those that their files can import from.
    """

    def __init__(self, root: Path, book: Rulebook, rules: Iterable[Rule]) -> None:
        self._root = root
        self._book = book
        tables = {rule.subjects.language for rule in rules if rule.expression}
        own = {TABLES[table].language for table in tables if table}
        self.languages = _PARSED_CODE if None in tables else own.union(*map(linked_with, own))

    def holds(self, path: str, language: str) -> bool:
        return (
            language in self.languages
            and not is_hidden(path)
            and not self._book.is_excluded(self._root, path)
        )

    def left_out(self, skipped: Mapping[str, str]) -> list[SkippedFile]:
        """Return the skipped files that would have been checked, each with its reason."""
        return [
            SkippedFile(printable(path), reason)
            for path, reason in skipped.items()
            if self.holds(path, language_of(path, ""))
        ]


def unread_rule_files(skipped: Mapping[str, str]) -> list[Problem]:
    """Return an error for each rule file among the skipped files."""
    paths = rule_paths(skipped)
    return [
        Problem("error", printable(path), 1, f"This file cannot be read: {skipped[path]}.") for path in paths
    ]
