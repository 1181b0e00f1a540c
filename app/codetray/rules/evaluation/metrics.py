"""The object-oriented metrics of a definition, as far as its own file tells them."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from codetray.graph.components import components
from codetray.graph.facts import SHAPES
from codetray.graph.monikers import Moniker
from codetray.graph.units import Definition
from codetray.rules.evaluation.subjects import FileSubjects, ReferenceSubject

_Spend = Callable[[int], None]
_CALLS = ("calls", "method_call")


def _fan_in(file: FileSubjects, one: Definition, spend: _Spend) -> int:
    return len(file.incoming.get(one.moniker, ()))


def _fan_out(file: FileSubjects, one: Definition, spend: _Spend) -> int:
    """Count its references, but for those to the fields beside it, which are its own type's state."""
    spend(len(uses := file.outgoing.get(one.number, ())))
    targets = (use.written()[0] for use in uses)
    return sum(target[-1][0] != "field" or target[:-1] != one.moniker[:-1] for target in targets)


def _weighted_methods(file: FileSubjects, one: Definition, spend: _Spend) -> int:
    return len(_callables(file, one, spend))


def _response_set(file: FileSubjects, one: Definition, spend: _Spend) -> int:
    """Count its callables together with all that those call."""
    callables = _callables(file, one, spend)
    uses = (use for member in callables for use in _uses_in(file, member, spend))
    called = {use.written()[0] for use in uses if use.reference.kind in _CALLS}
    return len(called.union(member.moniker for member in callables))


def _coupling(file: FileSubjects, one: Definition, spend: _Spend) -> int:
    """Count the other types and namespaces that it uses, or that use it."""
    own, inside = one.moniker, [one, *file.descendants(one.number)]
    users = [use.source.moniker for part in inside for use in file.incoming.get(part.moniker, ())]
    spend(len(users))
    ends = {*users, *(use.written()[0] for use in _uses_in(file, one, spend))}
    return len({_holder(end) for end in ends if end[: len(own)] != own})


def _lack_of_cohesion(file: FileSubjects, one: Definition, spend: _Spend) -> int:
    """Count the groups of callables that neither call each other nor share a field."""
    own, callables = one.moniker, _callables(file, one, spend)
    joined: dict[str, list[str]] = defaultdict(list)
    for member in callables:
        name = member.moniker[-1][1]
        targets = (use.written()[0] for use in _uses_in(file, member, spend))
        for other in {name, *(target[len(own)][1] for target in targets if _is_within_member(target, own))}:
            joined[name].append(other)
            joined[other].append(name)
    return sum(1 for _ in components({name: tuple(others) for name, others in joined.items()}))


def _inheritance_depth(file: FileSubjects, one: Definition, spend: _Spend) -> int:
    """Return the length of the longest chain of bases. One from another file ends a chain."""
    level, depth, most = {one}, 0, len(file.unit.bases)
    while depth < most:  # Only bases that go round in a circle get that far.
        uses = [use for kind in level for use in file.outgoing.get(kind.number, ())]
        spend(len(uses))
        if not (bases := [use.written()[0] for use in uses if use.reference.kind == "extends"]):
            break
        level, depth = {file.by_moniker[base] for base in bases if base in file.by_moniker}, depth + 1
    return depth


def _subtypes(file: FileSubjects, one: Definition, spend: _Spend) -> int:
    uses = file.incoming.get(one.moniker, ())
    spend(len(uses))
    return len({use.source.moniker for use in uses if use.reference.kind == "extends"})


MEASURES: dict[str, Callable[[FileSubjects, Definition, _Spend], int]] = {
    "fan_in": _fan_in,
    "fan_out": _fan_out,
    "wmc": _weighted_methods,
    "rfc": _response_set,
    "cbo": _coupling,
    "lcom4": _lack_of_cohesion,
    "dit": _inheritance_depth,
    "noc": _subtypes,
}


def _callables(file: FileSubjects, one: Definition, spend: _Spend) -> list[Definition]:
    spend(len(children := file.children(one.number)))
    return [child for child in children if child.symbol.shape == "callable"]


def _uses_in(file: FileSubjects, one: Definition, spend: _Spend) -> Iterator[ReferenceSubject]:
    """Yield the references in a definition and in all those inside it."""
    for part in (one, *file.descendants(one.number)):
        spend(len(uses := file.outgoing.get(part.number, ())) + 1)
        yield from uses


def _is_within_member(target: Moniker, owner: Moniker) -> bool:
    """Return whether a target is one of an owner's callables or fields, or a part of one."""
    is_inside = len(target) > len(owner) and target[: len(owner)] == owner
    return is_inside and SHAPES.get(target[len(owner)][0]) not in ("type", "namespace")


def _holder(moniker: Moniker) -> Moniker:
    """Return the innermost type or namespace that a moniker is or lies in.

    A library's monikers name none, so there it is the moniker without the callable at its end.
    """
    for depth in range(len(moniker), 0, -1):
        if SHAPES.get(moniker[depth - 1][0]) in ("type", "namespace"):
            return moniker[:depth]
    return moniker[:-1] if SHAPES.get(moniker[-1][0]) == "callable" else moniker
