"""After an upgrade, a file's stored facts answer questions until it has been parsed again."""

import pytest

from codetray.graph.facts import MODULE, NONE, UNKNOWN, Facts, Reference, Symbol
from codetray.graph.graph import Graph
from codetray.graph.parsed import ParsedFile, ParsedSources
from codetray.languages.registry import resolver_of
from tests.graph.sources import users


def by_name(defined, called):
    """The facts that release 0.1.0 stored for a function that calls another."""
    symbols = [Symbol("module", "", NONE, 1, 3, 0, 30), Symbol("function", defined, MODULE, 1, 3, 0, 30)]
    return Facts(symbols, references=[Reference("calls", 1, f"{UNKNOWN}.{called}", 2, 2, 2, 10, 15)])


@pytest.mark.parametrize("language", ["c", "cpp", "kotlin", "php", "ruby"])
def test_a_call_that_was_stored_by_name_is_still_a_possible_use(language):
    files = {
        "a": ParsedFile(language, "", by_name("total", "round")),
        "b": ParsedFile(language, "", by_name("pay", "total")),
    }
    graph = Graph(ParsedSources(files), resolver_of)
    assert users(graph, "a", "total", certain=False) == ["b:2"]
