"""Graphs of a few files written in a test, or of a folder."""

from pathlib import Path

from codetray.graph.facts import MINOR_KINDS
from codetray.graph.graph import Graph
from codetray.graph.monikers import SCHEME, as_uri
from codetray.graph.parsed import ParsedFile, ParsedSources
from codetray.graph.units import Definition
from codetray.graph.usages import UseSearch
from codetray.languages.registry import language_of, resolver_of
from codetray.parsing.syntax import UnparsableError, only_facts


def graph_of(files):
    def parsed(path, text):
        language = language_of(path, text)
        try:
            return ParsedFile(language, text, only_facts(text, language))
        except UnparsableError:
            return ParsedFile(language, text, None)

    return Graph(ParsedSources({path: parsed(path, text) for path, text in files.items()}), resolver_of)


def graph_of_folder(folder, *patterns):
    paths = (path for pattern in patterns for path in Path(folder).rglob(pattern) if path.is_file())
    return graph_of({path.relative_to(folder).as_posix(): path.read_text(errors="replace") for path in paths})


def monikers(path, text):
    """Of the definitions in one file, without the module's own."""
    unit = graph_of({path: text}).unit(path)
    shown = (number for number, symbol in enumerate(unit.symbols) if number and not symbol.hidden)
    return [_printed(unit.moniker(number)[len(unit.moniker()) :]) for number in shown]


def targets(path, text):
    """The kind of each reference in one file, and its target as written."""
    unit = graph_of({path: text}).unit(path)
    return [
        f"{one.kind} {_printed(unit.resolver.written_target(unit, one)[0])}" for one in unit.facts.references
    ]


def _printed(moniker):
    return as_uri(moniker).removeprefix(f"{SCHEME}./")


def incoming(graph, target):
    search = UseSearch(graph, target, inwards=True)
    while search.steps_left:
        yield from search.step()


def definition(graph, path, qualified_name):
    unit = graph.unit(path)
    every = (Definition(unit, number) for number in range(len(unit.symbols)))
    return next(
        one
        for one in every
        if one.qualified_name == qualified_name
        and not one.symbol.hidden
        and one.symbol.kind not in MINOR_KINDS
    )


def users(graph, path, qualified_name, certain=True):
    """Each as `path:line`."""
    uses = incoming(graph, definition(graph, path, qualified_name))
    return sorted({f"{use.source.unit.path}:{use.line}" for use in uses if use.certain == certain})
