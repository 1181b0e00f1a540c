"""Finding the definitions that a view's selector stands for. A selector is a piece of a moniker's text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from codetray.contract.rules import Problem
from codetray.graph.facts import MINOR_KINDS
from codetray.graph.graph import Graph
from codetray.graph.monikers import SCHEME, as_uri
from codetray.graph.units import Definition
from codetray.rules.coverage import is_source
from codetray.rules.files.rulebook import Selector
from codetray.rules.language.errors import quoted

_MOST_SHOWN = 3


def in_scope(selector: Selector, path: str) -> bool:
    return path.startswith(selector.prefix)


def best_matches(graph: Graph, selector: Selector) -> list[Definition]:
    found = list(_matches(graph, selector, graph.sources.languages))
    found = [(uri, one) for uri, one in found if uri.endswith(selector.text)] or found
    ranked = sorted(found, key=lambda match: (match[1].symbol.kind != _last_kind(selector), match[0]))
    by_span: dict[object, Definition] = {}
    by_file: dict[str, Definition] = {}
    for _, one in ranked:
        by_span.setdefault((one.unit.path, one.symbol.start_line, one.symbol.end_line), one)
        by_file.setdefault(one.unit.path, one)
    return list(dict.fromkeys(chain(by_file.values(), by_span.values())))[:_MOST_SHOWN]


def covers(selector: Selector, definition: Definition) -> bool:
    """Return whether a selector finds a definition, one around it or one inside it."""
    unit = definition.unit
    every = (Definition(unit, number) for number in range(len(unit.symbols)))
    uris = (as_uri(one.moniker) for one in every if definition.holds(one))
    return in_scope(selector, unit.path) and any(selector.text in uri for uri in uris)


class SelectorWitnesses:
    """Remembers for each selector a file in which it finds something, or that there is none."""

    def __init__(self, selectors: Sequence[Selector]) -> None:
        self._selectors = selectors
        self._found: dict[Selector, str | None] = {}

    @property
    def is_finished(self) -> bool:
        return all(one in self._found for one in self._selectors)

    def clear(self) -> None:
        self._found.clear()

    def catch_up(self, graph: Graph, edited: set[str]) -> None:
        for selector, found in list(self._found.items()):
            if found in edited:
                del self._found[selector]
            elif found is None:
                languages = {path: graph.sources.languages[path] for path in edited}
                self._found[selector] = _witness(graph, selector, languages)

    def find(self, graph: Graph) -> None:
        for selector in self._selectors:
            if selector not in self._found:
                self._found[selector] = _witness(graph, selector, graph.sources.languages)

    def problems(self) -> Iterator[Problem]:
        for one in (one for one in self._selectors if self._found.get(one, "") is None):
            where = f" in {one.prefix}*" if one.prefix else ""
            message = f"The selector {quoted(one.text)} finds nothing{where}."
            advice = "`codetray symbols NAME --json` shows a definition's moniker."
            yield Problem("warn", one.file_path, one.line, message, advice)


def _witness(graph: Graph, selector: Selector, paths: Mapping[str, str]) -> str | None:
    """Return a file in which a selector finds something. `paths` has those to try, with their languages."""
    return next((one.unit.path for _, one in _matches(graph, selector, paths)), None)


def _matches(graph: Graph, selector: Selector, paths: Mapping[str, str]) -> Iterator[tuple[str, Definition]]:
    text, last_kind = selector.text, _last_kind(selector)
    for unit in graph.units(_in_reach(selector, paths)):
        # Most files hold no name like the selector's, and that is much quicker to see than each moniker.
        names = as_uri(unit.moniker()) + "/".join([one.name + one.parameters for one in unit.symbols])
        if "`" not in text and not all(
            part.partition(":")[2] in names for part in text.split("/")[1:] or [text]
        ):
            continue
        for number, symbol in enumerate(unit.symbols):
            if not symbol.hidden and (symbol.kind not in MINOR_KINDS or symbol.kind == last_kind):
                uri = as_uri(unit.moniker(number))
                if uri == text if text.startswith(SCHEME) else text in uri:
                    yield uri, Definition(unit, number)


def _in_reach(selector: Selector, paths: Mapping[str, str]) -> Iterable[str]:
    return (
        path for path, language in paths.items() if in_scope(selector, path) and is_source(path, language)
    )


def _last_kind(selector: Selector) -> str:
    return selector.text.rpartition("/")[2].partition(":")[0]
