"""Fixtures that say what they expect: a line ends in `certain` or `possible` if it uses the definition."""

from codetray.graph.facts import MINOR_KINDS
from codetray.graph.monikers import as_uri
from tests.graph.sources import graph_of, users


def assert_marked(files, path, qualified_name):
    graph = graph_of(files)
    for mark in ("certain", "possible"):
        marked = [
            f"{name}:{number}"
            for name, text in files.items()
            for number, line in enumerate(text.split("\n"), 1)
            if line.endswith(mark)
        ]
        found = users(graph, path, qualified_name, certain=mark == "certain")
        assert found == sorted(marked), f"{mark}: found {found}, marked {marked}"


def definitions(path, text):
    """The visibility of each, by its moniker below the module."""
    unit = graph_of({path: text}).unit(path)
    return {
        _short(unit.moniker(number)[len(unit.moniker()) :]): symbol.visibility
        for number, symbol in enumerate(unit.symbols)
        if number and not symbol.hidden and symbol.kind not in MINOR_KINDS
    }


def module(path, text=""):
    return _short(graph_of({path: text}).unit(path).moniker())


def _short(moniker):
    return as_uri(moniker).removeprefix("code+moniker://./")
