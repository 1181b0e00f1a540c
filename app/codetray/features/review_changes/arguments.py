"""Calls whose arguments do not fit what they call, and did not misfit in the same way before the change."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache

from codetray.analysis.comparison import SnapshotComparison
from codetray.contract.budget import checkpoint
from codetray.contract.review import BrokenReference
from codetray.features.review_changes.links import (
    all_uses,
    has_foreign_base,
    is_wrong_on_purpose,
    receiver_of,
)
from codetray.features.review_changes.matching import Matching
from codetray.features.review_changes.outlines import Part
from codetray.features.review_changes.signatures import SYNTAXES, Parameters, Passed, parameters_of, passed_by
from codetray.graph.facts import BASE_KINDS, CALL, CALL_KINDS, SELF, SUPER, Reference
from codetray.graph.graph import Graph
from codetray.graph.resolutions import declared
from codetray.graph.units import Definition, Unit
from codetray.languages.spec import word_set

# Any other decorator may give a Python function other parameters than it is written with.
_PLAIN_DECORATORS = word_set(
    "staticmethod classmethod abstractmethod override final overload deprecated cache lru_cache "
    "contextmanager asynccontextmanager atomic"
)


def misfits(comparison: SnapshotComparison, matching: Matching) -> Iterator[BrokenReference]:
    """Yield the misfits among the calls of each changed signature, and among the calls in changed code."""
    changed = dict(_with_new_signatures(matching))
    before, after = (
        _CallCheck(side.graph, changed, matching.garbled) for side in (comparison.before, comparison.after)
    )
    for unit, lines in _suspects(after.graph, matching, changed).items():
        checkpoint()
        calls = (one for one in unit.facts.references if one.line in lines and one.kind in CALL_KINDS)
        for call in calls if unit.language in SYNTAXES and unit.path not in matching.garbled else ():
            if (reason := after.misfit(unit, call)) and not is_wrong_on_purpose(after.graph, unit, call):
                earlier = before.graph.unit(matching.earlier_path(unit.path))
                twins = (
                    (one for one in earlier.facts.references if one.chain == call.chain) if earlier else ()
                )
                if not earlier or all(before.misfit(earlier, one) != reason for one in twins):
                    yield BrokenReference(unit.path, call.line, reason)


def _with_new_signatures(matching: Matching) -> Iterator[tuple[Definition, Part]]:
    """Yield the callables that take other arguments now, each with its earlier self.

    Those that have lost an overload count too, and so does a class that has lost its last constructor.
    """
    for _, old, new in matching.edits:
        if old is None or old.shape != "callable" or old.file.language not in SYNTAXES:
            continue
        if old.file.unit and old.file.unit.resolver.has_overloads and "override" in map(str.lower, old.words):
            continue  # Its callers now get the inherited one.
        owner = old.parent and matching.successors.get(old.parent)
        heirs = [new] if new else [one for one in (owner.children if owner else ()) if one.name == old.name]
        if (
            owner
            and not heirs
            and old.definition
            and old.definition.unit.resolver.is_constructor(old.definition)
        ):
            heirs = [owner]
        yield from ((one.definition, old) for one in heirs if one.definition and one.header != old.header)


def _suspects(graph: Graph, matching: Matching, changed: Iterable[Definition]) -> dict[Unit, set[int]]:
    """Return the lines on which a call may have come to misfit."""
    lines: dict[Unit, set[int]] = defaultdict(set)
    for kind, _, new in matching.edits:
        if new and new.file.unit:
            lines[new.file.unit].update(new.lines if kind == "added" else new.own_lines)
    # A new file gives way to its definitions among the edits, but the code between them is new too.
    for file in matching.after.values():
        if file.unit and file.root not in matching.predecessors:
            lines[file.unit].update(file.root.lines)
    for definition in changed:
        for use in all_uses(graph, definition):
            lines[use.source.unit].add(use.line)
    return lines


class _CallCheck:
    """Compares calls with what they call, in one graph."""

    def __init__(self, graph: Graph, changed: Mapping[Definition, Part], garbled: Container[str]) -> None:
        self.graph = graph
        self._changed, self._garbled = changed, garbled
        self._changed_names = {one.name for one in changed}
        self._decorators = cache(_decorators_in)
        self._bytes = cache(lambda path: (graph.sources.text(path) or "").encode())

    def misfit(self, unit: Unit, call: Reference) -> str | None:
        """Say why a call suits nothing that it may mean, or return None if it may suit something."""
        if call.kind not in CALL_KINDS or not (targets := self._targets(unit, call)):
            return None
        if (passed := passed_by(self._text(unit, call.start, call.end), unit.language)) is None:
            return None
        reasons = [self._reason(target, unit, call, passed) for target in targets]
        if not all(reasons):
            return None
        reason = reasons[0] if len(set(reasons)) == 1 else "has no overload for these arguments"
        return f"{targets[0].qualified_name} {reason}"

    def _targets(self, unit: Unit, call: Reference) -> list[Definition]:
        """Return every callable that a call may run, or nothing if that is not sure."""
        found: list[Definition] = []
        meant = self.graph.linker.link(unit, call)
        # The linker gives up on a call that suits no overload, which is just what a new signature may cause.
        if meant is None and call.chain.rpartition(".")[2] in self._changed_names:
            meant = self.graph.linker.evaluate(unit, call.lookup_scope, call.chain, CALL)
        for one in declared(meant):
            if not isinstance(one, Definition) or one.unit.language not in SYNTAXES:
                return []
            callables = self._constructors(one) if one.symbol.shape == "type" else self._overloads(one)
            if any(each.unit.path in self._garbled for each in (one, *callables)):
                return []
            if not callables and self._has_default_constructor(one):
                callables = [one]
            elif not callables or not all(map(self._is_as_written, callables)):
                return []
            found += callables
        return found

    def _overloads(self, one: Definition) -> list[Definition]:
        resolver, owner = one.unit.resolver, one.parent
        may_inherit = resolver.has_overloads and one.is_member and one.name not in self._changed_names
        if may_inherit and owner and has_foreign_base(self.graph, owner):
            return []
        siblings = (Definition(one.unit, at) for at in one.unit.children[one.symbol.parent, one.name])
        return [twin for sibling in siblings for twin in resolver.declarations(sibling)]

    def _constructors(self, kind: Definition) -> list[Definition]:
        for ancestor in self.graph.linker.mro(kind):
            if not isinstance(ancestor, Definition) or not self._is_undecorated(ancestor):
                break
            members = [
                Definition(block.unit, number)
                for block in self.graph.linker.blocks(ancestor)
                for number, symbol in enumerate(block.unit.symbols)
                if symbol.parent == block.number
            ]
            if own := [one for one in members if one.unit.resolver.is_constructor(one)]:
                # These languages may also give a type a constructor that is not written as one.
                is_whole = ancestor.unit.language != "kotlin" and ancestor.symbol.kind == "class"
                return (
                    own if is_whole and (ancestor == kind or not has_foreign_base(self.graph, kind)) else []
                )
            if ancestor.unit.resolver.has_overloads:
                break
        return []

    def _has_default_constructor(self, kind: Definition) -> bool:
        """Return whether the change has left a class only the constructor that takes nothing."""
        unit, symbol = kind.unit, kind.symbol
        if kind not in self._changed or symbol.kind != "class" or not self._is_undecorated(kind):
            return False
        members = (Definition(unit, at) for at, one in enumerate(unit.symbols) if one.parent == kind.number)
        if any(unit.resolver.is_constructor(one) or one.name == "__new__" for one in members):
            return False
        heading = re.split("[{:]", self._text(unit, symbol.start, symbol.end), maxsplit=1)[0]
        if "(" in heading or "partial" in heading.split():
            return False
        has_base = any(one.kind in BASE_KINDS and one.source == kind.number for one in unit.facts.references)
        inherits_none = unit.language in ("java", "csharp")
        return inherits_none or (unit.language in ("python", "typescript", "tsx") and not has_base)

    def _is_as_written(self, one: Definition) -> bool:
        symbol = one.symbol
        if symbol.shape != "callable" or symbol.is_getter or symbol.kind == "macro":
            return False
        # A Kotlin override has the defaults of what it overrides.
        if one.unit.language == "kotlin" and "override" in self._text(one.unit, symbol.start, symbol.end):
            return False
        return one.unit.language != "python" or self._is_undecorated(one)

    def _is_undecorated(self, one: Definition) -> bool:
        return self._decorators(one.unit)[one.number] <= _PLAIN_DECORATORS

    def _reason(self, target: Definition, unit: Unit, call: Reference, passed: Passed) -> str | None:
        symbol, language = target.symbol, target.unit.language
        if symbol.shape == "type":
            return "no longer has a constructor that takes arguments" if any(passed) else None
        parameters = parameters_of(self._text(target.unit, symbol.start, symbol.end), target.name, language)
        if parameters is None:
            return None
        implied = [0, 1] if parameters.receiver else [0]
        if language == "rust" and parameters.receiver:
            implied = [int(call.kind == "method_call")]
        elif (
            language == "python"
            and target.is_member
            and "staticmethod" not in self._decorators(target.unit)[target.number]
        ):
            implied = [1] if self._is_bound(target, unit, call) else [0, 1]
        reasons = [parameters.misfit(passed, one, self._earlier_parameters(target)) for one in implied]
        return reasons[-1] if all(reasons) else None

    def _earlier_parameters(self, target: Definition) -> Parameters | None:
        old = self._changed.get(target)
        if old is None or old.definition is None:
            return None
        text = old.file.text_between(old.definition.symbol.start, old.definition.symbol.end)
        return parameters_of(text, old.short_name, old.file.language)

    def _is_bound(self, method: Definition, unit: Unit, call: Reference) -> bool:
        """Return whether a call of a Python method surely passes `self` or `cls` without writing it."""
        receiver, _, name = call.chain.rpartition(".")
        if name != method.name or "classmethod" in self._decorators(method.unit)[method.number]:
            return True
        if receiver == SELF:  # That may also be `cls`.
            return self._text(unit, call.start, call.end).startswith("self.")
        values = receiver_of(self.graph, unit, call)
        is_value = bool(values) and all(
            isinstance(one, Definition) and one.symbol.value[-1:] in (")", "}") for one in values or ()
        )
        return is_value or receiver == SUPER or receiver.endswith(CALL)

    def _text(self, unit: Unit, start: int, end: int) -> str:
        return self._bytes(unit.path)[start:end].decode(errors="replace")


def _decorators_in(unit: Unit) -> dict[int, set[str]]:
    """Return the names of the decorators of each symbol."""
    found: dict[int, set[str]] = defaultdict(set)
    for one in unit.facts.references:
        if one.kind == "annotates":
            found[one.source].add(one.chain.rpartition(".")[2])
    return found
