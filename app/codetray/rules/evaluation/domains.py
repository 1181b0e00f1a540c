"""The items of a domain."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from codetray.graph.facts import MODULE
from codetray.graph.units import Definition, Unit
from codetray.rules.evaluation.context import EvaluationContext
from codetray.rules.evaluation.subjects import FileSubjects, Group, ReferenceSubject, Subject, definition_of
from codetray.rules.language.expressions import Domain


def items(context: EvaluationContext, domain: Domain, subject: Subject) -> Sequence[Subject]:
    """Return a domain's items one by one, even if it is of pairs. They are charged to the context."""
    found: Sequence[Subject] = ()
    if domain.owners:
        own = domain._replace(owners=domain.owners[1:])
        found = [
            one for owner in _owners(context, domain.owners[0], subject) for one in items(context, own, owner)
        ]
    elif isinstance(subject, Group):
        found = subject.members if domain.reach == "member" else ()
    elif domain.reach == "segment":
        found = definition.moniker if (definition := definition_of(subject)) else ()
    elif isinstance(subject, Definition):
        found = _of_definition(context, domain, subject)
    context.spend(len(found) + 1)
    return found


def _owners(context: EvaluationContext, name: str, subject: Subject) -> Sequence[Subject]:
    match name, subject:
        case "target", ReferenceSubject() as use:
            return list(filter(None, [context.file(use.unit).by_moniker.get(use.written()[0])]))
        case "source", (Definition() | ReferenceSubject()) as inside:
            source = definition_of(inside)
            return [context.file(source.unit).visible(source)] if source else ()
        case "ancestors", Definition(unit, number):
            around = (Definition(unit, one) for one in unit.outwards(number) if one != number)
            return list(dict.fromkeys(map(context.file(unit).visible, around)))
        case "a" | "b", (
            Definition() | ReferenceSubject() as first,
            Definition() | ReferenceSubject() as second,
        ):
            return [first if name == "a" else second]
    return ()


def _of_definition(context: EvaluationContext, domain: Domain, subject: Definition) -> Sequence[Subject]:
    file: FileSubjects = context.file(subject.unit)
    match domain.reach:
        case "out_refs":
            return file.outgoing.get(subject.number, ())
        case "in_refs":
            return file.incoming.get(subject.moniker, ())
        case "workspace_in_refs":
            context.dependencies.on_every_file = True
            possible = context.links.possible(subject, context.spend) if context.counts_possible else []
            return context.links.incoming(subject) + possible
        case "children":
            found = file.children(subject.number)
        case "descendants":
            found = file.descendants(subject.number) + _definitions(context, _beneath(context, subject))
        case "folder":
            folder = posixpath.dirname(subject.unit.path)
            found = _definitions(context, _in_folder(context, folder, subject.unit))
        case _:
            return ()
    context.spend(len(found))
    if domain.kind:
        return [one for one in found if one.symbol.kind == domain.kind]
    return [one for one in found if one.symbol.shape == domain.shape]


def _beneath(context: EvaluationContext, subject: Definition) -> Iterable[Unit]:
    """Return the files of a module's submodules.

    `ship/sail.rs` lies beneath both `ship.rs` and `ship/mod.rs`.
    """
    if subject.symbol.kind != "module":
        return ()
    stem, moniker = posixpath.splitext(subject.unit.path)[0], subject.moniker
    is_folders_own = posixpath.basename(stem) != Definition(subject.unit, MODULE).name
    nearby = _in_folder(context, posixpath.dirname(stem) if is_folders_own else stem, subject.unit)
    depth = len(moniker)
    return (unit for unit in nearby if len(unit.moniker()) > depth and unit.moniker()[:depth] == moniker)


def _in_folder(context: EvaluationContext, folder: str, like: Unit) -> Iterable[Unit]:
    # "0" is the character after "/".
    start, end = (bisect_left(context.paths, folder + mark) for mark in "/0")
    paths = context.paths[start:end] if folder else context.paths
    context.dependencies.files.update(paths)
    return (unit for unit in context.graph.units(paths) if unit.resolver is like.resolver)


def _definitions(context: EvaluationContext, units: Iterable[Unit]) -> list[Definition]:
    return [one for unit in units for one in context.file(unit).definitions]
