"""Loading a language's grammar, queries and extractor. Only a worker process does this."""

import re
from collections.abc import Callable
from functools import cache
from importlib import resources
from pkgutil import resolve_name

import tree_sitter

from codetray.graph.facts import Facts
from codetray.languages.registry import spec_of

_FOLDERS = resources.files("codetray.languages")
_INHERITS = re.compile(r"^; inherits: (\S+)$", re.MULTILINE)


@cache
def load_grammar(language: str) -> tuple[tree_sitter.Parser, tree_sitter.Query]:
    """Return a language's parser and its query for definitions. A parser belongs to one thread."""
    return load_parser(language), _query(language, f"{spec_of(language).folder}/definitions.scm")


def load_parser(language: str) -> tree_sitter.Parser:
    return tree_sitter.Parser(_grammar(language))


@cache
def load_uses(language: str) -> tree_sitter.Query | None:
    """Return a language's query for uses, if it has one."""
    path = f"{spec_of(language).folder}/uses.scm"
    return _query(language, path) if (_FOLDERS / path).is_file() else None


@cache
def load_extractor(language: str) -> Callable[[tree_sitter.Node, bytes], Facts] | None:
    """Return the function that extracts a language's facts, or None if it is linked by name."""
    linking = spec_of(language).linking
    return resolve_name(linking.extractor) if linking else None


def prepared(language: str, source: bytes) -> bytes:
    """Return a text as its language's grammar should see it."""
    prepare = spec_of(language).prepare
    return resolve_name(prepare)(source) if prepare else source


def query_source(path: str) -> str:
    """Return a query file's text, with each `; inherits: folder/file.scm` line replaced by that file."""
    source = (_FOLDERS / path).read_text(encoding="utf-8")
    return _INHERITS.sub(lambda line: query_source(line[1]), source)


def _query(language: str, path: str) -> tree_sitter.Query:
    try:
        return tree_sitter.Query(_grammar(language), query_source(path))
    except tree_sitter.QueryError as error:
        error.add_note(f"The query is in languages/{path}.")
        raise


def _grammar(language: str) -> tree_sitter.Language:
    return tree_sitter.Language(resolve_name(spec_of(language).grammar)())
