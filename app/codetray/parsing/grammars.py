"""Loading a language's grammar and its queries."""

import re
from functools import cache
from importlib import import_module, resources

import tree_sitter

from codetray.languages.registry import BY_NAME

_QUERIES = resources.files("codetray.parsing") / "queries"
_INHERITS = re.compile(r"^; inherits: (\S+)$", re.MULTILINE)


@cache
def load_grammar(language: str) -> tuple[tree_sitter.Parser, tree_sitter.Query]:
    """The parser and the query of a language that has a grammar. A parser belongs to one thread."""
    grammar = _grammar(language)
    return tree_sitter.Parser(grammar), tree_sitter.Query(grammar, query_source(language))


@cache
def load_calls(language: str) -> tree_sitter.Query | None:
    """The query for its calls, if it has one."""
    has_one = (_QUERIES / "calls" / f"{language}.scm").is_file()
    return tree_sitter.Query(_grammar(language), query_source(f"calls/{language}")) if has_one else None


def query_source(name: str) -> str:
    """A query file, with each `; inherits: other` line replaced by that file."""
    source = (_QUERIES / f"{name}.scm").read_text(encoding="utf-8")
    return _INHERITS.sub(lambda line: query_source(line[1]), source)


def _grammar(language: str) -> tree_sitter.Language:
    module, _, function = str(BY_NAME[language].grammar).partition(":")
    return tree_sitter.Language(getattr(import_module(module), function)())
