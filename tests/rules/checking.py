"""Checking a few files that are written in a test, with no host and no child process."""

from functools import cache
from pathlib import Path

from codetray.contract.rules import ROOT_FILE
from codetray.graph.graph import Graph
from codetray.graph.parsed import ParsedFile, ParsedSources
from codetray.languages.registry import language_of, resolver_of
from codetray.parsing.syntax import only_facts
from codetray.rules import report
from codetray.rules.checker import Checker
from codetray.rules.files.loading import load, rule_paths


def rule(table, expr, **keys):
    """A `where` table as text."""
    return "".join(
        [f"[[{table}.where]]\n", *(f"{k} = '''{v} '''\n" for k, v in {**keys, "expr": expr}.items())]
    )


def graph_of(files):
    return Graph(ParsedSources({path: _parsed(path, text) for path, text in files.items()}), resolver_of)


def checker_of(files, profile=None, name=None, severity=None, is_reused=False):
    book = load({path: files[path] for path in rule_paths(files)})
    return Checker(Path("/code/shop"), book, book.select(profile, name, severity), is_reused=is_reused)


def check(rules, files, **filters):
    files = {ROOT_FILE: rules, **files} if rules is not None else files
    return report.run(checker_of(files, **filters), graph_of(files), {})


def places(rules, files, **filters):
    """Of the violations, as `path:line`. The rules must be free of errors."""
    found = check(rules, files, **filters)
    assert [one for one in found.problems if one.severity == "error"] == []
    return [f"{one.file_path}:{one.line}" for one in found.violations]


@cache
def _parsed(path, text):
    language = language_of(path, text)
    return ParsedFile(language, text, only_facts(text, language))
