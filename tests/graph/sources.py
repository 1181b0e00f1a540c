"""Graphs of a few files written in a test, or of a folder."""

from pathlib import Path

from codetray.graph.graph import Graph
from codetray.graph.parsed import ParsedFile, ParsedSources
from codetray.graph.units import Definition
from codetray.graph.usages import incoming
from codetray.parsing.facts import MINOR_KINDS
from codetray.parsing.languages import language_of
from codetray.parsing.syntax import only_facts


def graph_of(files):
    def parsed(path, text):
        language = language_of(path, text)
        return ParsedFile(language, text, only_facts(text, language))

    return Graph(ParsedSources({path: parsed(path, text) for path, text in files.items()}))


def graph_of_folder(folder, *patterns):
    paths = (path for pattern in patterns for path in Path(folder).rglob(pattern) if path.is_file())
    return graph_of({path.relative_to(folder).as_posix(): path.read_text(errors="replace") for path in paths})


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
