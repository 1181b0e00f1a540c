"""Groups the declarations of C and C++ that declare one thing, such as a function and its prototypes."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from codetray.graph.units import Definition, Unit
from codetray.languages.c import marks
from codetray.languages.c.includes import Includes, is_header

Entity = tuple[Definition, ...]  # The declarations of one thing, the main one first.

_FUNCTIONS = frozenset({"function", "method", "prototype"})


def is_function(one: Definition) -> bool:
    return one.symbol.kind in _FUNCTIONS


def is_announcement(one: Definition) -> bool:
    """Return whether a declaration leaves the definition to another."""
    words = one.symbol.marks.split()
    return one.symbol.kind == "prototype" or any(
        mark in words for mark in (marks.EXTERN, marks.FORWARD, marks.SPECIALIZATION)
    )


def has_linkage(one: Definition) -> bool:
    """Return whether a file can use a declaration's function or variable without including it."""
    unit, words = one.unit, one.symbol.marks.split()
    is_static = any(marks.STATIC in unit.symbols[index].marks.split() for index in unit.outwards(one.number))
    is_linked = one.symbol.shape != "type" and one.symbol.kind != "enum_constant" and marks.MACRO not in words
    return is_linked and not is_static


def group_members(declarations: Sequence[Definition]) -> list[Entity]:
    """Return the things that one class's declarations of one name declare."""
    return [_ordered(overload) for kind in _by(declarations, _category) for overload in _overloads(kind)]


def group(declarations: Sequence[Definition], includes: Includes) -> list[Entity]:
    """Return the things that one namespace's declarations of one name declare."""
    return [
        _ordered(entity)
        for kind in _by(declarations, _category)
        for overload in _overloads(kind)
        for entity in _across_files(overload, includes)
    ]


def _category(one: Definition) -> bool:
    return one.symbol.shape == "type"


def _by(declarations: Iterable[Definition], key: Callable[[Definition], Hashable]) -> list[list[Definition]]:
    groups = defaultdict(list)
    for one in declarations:
        groups[key(one)].append(one)
    return list(groups.values())


def _overloads(declarations: list[Definition]) -> list[list[Definition]]:
    """Split functions by their signatures. C has no overloads, but a header of C++ may look like C."""
    functions = [one for one in declarations if is_function(one)]
    if all(one.unit.language == "c" for one in functions):
        return [declarations]
    overloads = _by(functions, lambda one: marks.signature(one.symbol.marks))
    # A prototype and its definition may spell one type in two ways.
    halves = [one for one in overloads if len({is_announcement(each) for each in one}) == 1]
    for alike in _by((one[0] for one in halves), lambda one: marks.signature(one.symbol.marks).count(",")):
        if len(alike) == 2 and is_announcement(alike[0]) != is_announcement(alike[1]):
            first, second = (one for one in halves if one[0] in alike)
            if _may_match(first[0], second[0]):
                first += second
                overloads.remove(second)
    others = [one for one in declarations if not is_function(one)]
    return [*overloads, others] if others else overloads


def _may_match(one: Definition, other: Definition) -> bool:
    """Return whether two functions could be one. Two that stand in a class's body are not."""
    are_in_body = all(
        each.is_member and not each.unit.symbols[each.symbol.parent].hidden for each in (one, other)
    )
    are_empty = [marks.signature(each.symbol.marks) == ")" for each in (one, other)]
    return not are_in_body and are_empty[0] == are_empty[1]


def _across_files(declarations: list[Definition], includes: Includes) -> list[list[Definition]]:
    """Join each file's declarations to those in other files that declare the same.

    A definition belongs with the announcement in a header that it includes. So one function that is
    written once for each platform is one thing, and those of two libraries in one repository are not.
    """
    files = _by(declarations, lambda one: one.unit)
    if len(files) == 1:
        return files
    parts = _Parts(files)
    headers = [file for file in files if is_header(file[0].unit.path) and any(map(_can_be_joined, file))]
    announcing = [file for file in headers if _is_announced(file)]
    for file in files:
        for header in headers if all(map(is_announcement, file)) else announcing:
            if _can_join(file, header) and includes.sees(file[0].unit, header[0].unit):
                parts.join(file, header)
    for alike in _by((file[0] for file in files if _is_tag_alias(file[0])), lambda one: one.symbol.value):
        for one in alike[1:]:
            parts.join([alike[0]], [one])
    _join_strays(parts)
    return parts.groups()


def _join_strays(parts: "_Parts") -> None:
    """Join what no include connects, where there is only one thing that it can belong to."""
    shared = [one for one in parts.groups() if any(map(_is_shared, one))]
    defined = [one for one in shared if not all(map(is_announcement, one))]
    announced = [
        one for one in defined if any(is_announcement(each) and is_header(each.unit.path) for each in one)
    ]
    if len(announced) == 1:
        signatures = {marks.signature(one.symbol.marks) for one in announced[0] if is_function(one)}
        for stray in defined:
            if stray[0].symbol.shape != "type" and marks.signature(stray[0].symbol.marks) in signatures:
                parts.join(stray, announced[0])
    if len(defined) <= 1 or len(announced) == 1:
        main = (announced or defined or shared or [[]])[0]
        for stray in shared:
            if all(map(is_announcement, stray)):
                parts.join(stray, main)


def _is_announced(file: list[Definition]) -> bool:
    return any(is_announcement(one) and marks.SPECIALIZATION not in one.symbol.marks for one in file)


def _is_shared(one: Definition) -> bool:
    """Return whether a declaration in another file can be of the same thing."""
    words = one.symbol.marks.split()
    return has_linkage(one) or marks.TAG in words or marks.FORWARD in words


def _can_be_joined(one: Definition) -> bool:
    return _is_shared(one) or is_announcement(one)


def _can_join(file: list[Definition], header: list[Definition]) -> bool:
    is_static = all(one.symbol.kind == "prototype" and not has_linkage(one) for one in header)
    return any(_is_shared(one) or (is_static and is_function(one)) for one in file)


def _is_tag_alias(one: Definition) -> bool:
    """Return whether a declaration is like `typedef struct cart cart_t`, which many headers may repeat."""
    return one.symbol.kind == "type" and bool(one.symbol.value) and marks.TRANSPARENT in one.symbol.marks


def _ordered(declarations: list[Definition]) -> Entity:
    def rank(one: Definition) -> tuple[bool, bool, bool, str, int]:
        is_macro = marks.MACRO in one.symbol.marks
        return one.symbol.hidden, is_announcement(one), is_macro, one.unit.path, one.symbol.start

    return tuple(sorted(declarations, key=rank))


class _Parts:
    """Disjoint sets of files, each file with its declarations of one name."""

    def __init__(self, files: list[list[Definition]]) -> None:
        self._files = files
        self._parents = {file[0].unit: file[0].unit for file in files}

    def join(self, one: list[Definition], other: list[Definition]) -> None:
        self._parents[self._root(one[0].unit)] = self._root(other[0].unit)

    def groups(self) -> list[list[Definition]]:
        return _by((one for file in self._files for one in file), lambda one: self._root(one.unit))

    def _root(self, unit: Unit) -> Unit:
        while (parent := self._parents[unit]) is not unit:
            self._parents[unit] = self._parents[parent]
            unit = parent
        return unit
