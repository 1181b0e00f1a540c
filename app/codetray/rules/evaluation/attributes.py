"""Reading an attribute of a subject. None means that it has none."""

import re
from collections.abc import Callable
from typing import Any

from codetray.graph.facts import SHAPES
from codetray.graph.monikers import Moniker, bare
from codetray.graph.units import Definition
from codetray.rules.evaluation.context import EvaluationContext
from codetray.rules.evaluation.logic import undecided
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.rules.language.attributes import is_available
from codetray.rules.language.expressions import Attribute

Reader = Callable[[Any], Any]

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")

MONIKER_ATTRIBUTES: dict[str, Callable[[Moniker], Any]] = {
    "uri": lambda moniker: moniker,
    "name": lambda moniker: bare(moniker[-1][1]),
    "full_name": lambda moniker: moniker[-1][1],
    "root": lambda moniker: "0",  # code-moniker numbers the folders that it is given, and here there is one.
    "kind": lambda moniker: moniker[-1][0],
    "shape": lambda moniker: SHAPES.get(moniker[-1][0], "value"),
    "srcset": lambda moniker: _outermost(moniker, "srcset"),
    "depth": len,
}
_DEFINITION_ATTRIBUTES: dict[str, Callable[[Definition], Any]] = {
    "uri": lambda one: one.unit.moniker(one.number),
    "name": lambda one: one.unit.resolver.compared_name(one),
    "path": lambda one: one.unit.path,
    "kind": lambda one: one.symbol.kind,
    "visibility": lambda one: one.symbol.visibility,
    "start_line": lambda one: one.symbol.start_line or None,
    "end_line": lambda one: one.symbol.end_line or None,
    "start_byte": lambda one: one.symbol.start if one.number and one.symbol.end else None,
    "end_byte": lambda one: one.symbol.end if one.number and one.symbol.end else None,
    "lines": lambda one: one.symbol.end_line - one.symbol.start_line + 1 if one.number else None,
}
_REFERENCE_ATTRIBUTES: dict[str, Callable[[ReferenceSubject], Any]] = {
    "uri": lambda use: use.unit.moniker(use.reference.source),
    "kind": lambda use: use.reference.kind,
    "path": lambda use: use.unit.path,
    "confidence": lambda use: use.written()[1],
    "start_line": lambda use: use.reference.start_line,
    "end_line": lambda use: use.reference.end_line,
    "start_byte": lambda use: use.reference.start if use.reference.end else None,
    "end_byte": lambda use: use.reference.end or None,
    "shape": lambda use: use.source.symbol.shape,
}


def reader(attribute: Attribute, subject: str, context: EvaluationContext) -> Reader:
    """Return what reads an attribute of one kind of subject, which is named as in `is_available`."""
    rest = attribute.of_owner
    if attribute.owners[:1] == ("self",):
        return lambda one: (own := context.own_definition(one)) and own.moniker
    if attribute.owners[:1] == ("current",):
        readers = {
            Definition: reader(rest, "definition", context),
            ReferenceSubject: reader(rest, "reference", context),
        }
        return lambda one: readers.get(type(outer := context.current(one)), undecided)(outer)
    if not is_available(attribute, subject):
        return undecided
    if subject.startswith("pair of "):
        read, side = reader(rest, subject.removeprefix("pair of "), context), "ab".index(attribute.owners[0])
        return lambda pair: read(pair[side])
    if subject == "segment":
        return lambda segment: segment[attribute.field == "name"]
    if subject == "definition":
        return _definition_reader(rest if attribute.owners[:1] == ("source",) else attribute, context)
    if attribute.owners[:1] == ("target",):
        return _target_reader(rest, context)
    if attribute.field == "text":
        return lambda use: context.file(use.unit).text_of(use.reference)
    if not attribute.owners or rest == Attribute((), "uri"):
        return _REFERENCE_ATTRIBUTES[attribute.field]
    of_source = _definition_reader(rest, context)
    return lambda use: of_source(use.source)


def _definition_reader(attribute: Attribute, context: EvaluationContext) -> Reader:
    if attribute.field == "text":
        return lambda one: context.file(one.unit).text_of(one.symbol) if one.number else None
    if not attribute.owners and attribute.field in _DEFINITION_ATTRIBUTES:
        return _DEFINITION_ATTRIBUTES[attribute.field]
    read = _moniker_reader(attribute)
    return lambda one: read(one.moniker)


def _target_reader(attribute: Attribute, context: EvaluationContext) -> Reader:
    def visibility(use: ReferenceSubject) -> str | None:
        target = context.file(use.unit).by_moniker.get(use.written()[0])
        return target.symbol.visibility if target else None

    if attribute.field == "visibility":
        return visibility
    if attribute.field == "path":
        return lambda use: next(iter(target_paths(context, use)), "")
    read = _moniker_reader(attribute)
    return lambda use: read(use.written()[0])


def target_paths(context: EvaluationContext, use: ReferenceSubject) -> list[str]:
    context.dependencies.follows_links = True
    return use.linked_paths(context.graph)


def snake_case(name: str) -> str:
    return _WORD_START.sub("_", name).lower()


def _moniker_reader(attribute: Attribute) -> Callable[[Moniker], Any]:
    read = MONIKER_ATTRIBUTES.get(attribute.field) or (lambda moniker: _outermost(moniker, attribute.kind))
    if attribute.owners == ("parent",):
        return lambda moniker: read(moniker[:-1]) if len(moniker) > 1 else None
    return read


def _outermost(moniker: Moniker, kind: str) -> str:
    return next((name for found, name in moniker if found == kind), "")
