"""Finding the field that a keyword argument names."""

import re
from collections import defaultdict

from codetray.graph.facts import CALL, INSTANCE, Reference
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Unit
from codetray.languages.python.marks import ANNOTATED, ARGUMENT, COLUMN

_CONSTRUCTORS = ("__init__", "__new__")
_ATTRS_DECORATOR = re.compile(r"(?:attrs?\.)?(?:define|frozen|mutable|attrs)|attr\.(?:s|dataclass)")
# The bases of the models of Django, SQLAlchemy, Peewee and their like, whose constructors take the columns.
_MODEL_BASE = re.compile(r"(?:Model|Abstract\w*User|Document|DeclarativeBase)$|^Base$")


class KeywordFields:
    """Tells which fields are named in calls such as `Cart(size=1)` and `replace(cart, size=1)`."""

    def __init__(self, graph: Graph) -> None:
        self._linker = graph.linker
        self._headers: dict[Unit, dict[int, list[Reference]]] = {}

    def certain(self, unit: Unit, keyword: Reference) -> tuple[Definition, ...] | None:
        """Return the field that a keyword surely names."""
        found = [
            (kind, field)
            for kind in self._classes(unit, keyword) or ()
            for field in self._named(kind, keyword)
        ]
        is_sure = keyword.marks != ARGUMENT or all(self._takes_fields(*one) for one in found)
        return tuple(field for _, field in found) if found and is_sure else None

    def may_name(self, unit: Unit, keyword: Reference, target: Definition) -> bool:
        """Return whether a keyword that is sure of no field may name this one."""
        classes = self._classes(unit, keyword)
        if classes is not None:
            return any(target in self._named(kind, keyword) for kind in classes)
        if target.symbol.kind != "path" or not target.is_member or target.parent is None:
            return False
        if keyword.marks == COLUMN:
            return self._is_model(target.parent) and target.symbol.value.endswith(CALL)
        return self._takes_fields(target.parent, target)

    def other_names(self, field: Definition) -> list[str]:
        """Return the keyword for a private field of an attrs class, which has no leading underscore."""
        is_private = field.symbol.kind == "path" and field.name.startswith("_") and field.is_member
        is_attrs = (
            is_private
            and field.parent
            and any(map(_ATTRS_DECORATOR.fullmatch, self._header(field.parent, "annotates")))
        )
        return [field.name.lstrip("_")] if is_attrs else []

    def _classes(self, unit: Unit, keyword: Reference) -> list[Definition] | None:
        """Return the repository's classes that a keyword is given to, or None if that is unknown."""
        scope = keyword.lookup_scope
        values = self._linker.evaluate(unit, scope, f"{keyword.chain.rpartition('.')[0]}.{INSTANCE}")
        if values is None:
            return None
        return [one for one in values if isinstance(one, Definition) and one.symbol.kind == "class"]

    def _named(self, kind: Definition, keyword: Reference) -> list[Definition]:
        """Return the class variable that a keyword names, unless a constructor has such a parameter."""
        name = keyword.chain.rpartition(".")[2]
        for ancestor in self._ancestors(kind) if keyword.marks == ARGUMENT else ():
            children = ancestor.unit.children
            constructors = (
                one for method in _CONSTRUCTORS for one in children.get((ancestor.number, method), ())
            )
            parameters = (index for one in constructors for index in children.get((one, name), ()))
            if any(ancestor.unit.symbols[index].kind == "param" for index in parameters):
                return []
            if self._is_generated(ancestor):
                break
        private = (one for one in self._variables(kind, f"_{name}") if name in self.other_names(one))
        return self._variables(kind, name) or list(private)

    def _variables(self, kind: Definition, name: str) -> list[Definition]:
        members = (one for one in self._linker.member(kind, name) or () if isinstance(one, Definition))
        return [one for one in members if one.symbol.kind == "path" and not one.symbol.hidden]

    def _takes_fields(self, kind: Definition, field: Definition) -> bool:
        """Return whether a class is of a sort whose constructor takes this variable as a keyword."""
        is_declared = field.symbol.marks == ANNOTATED or self._is_generated(field.parent or kind)
        return is_declared or self._is_model(kind)

    def _is_generated(self, kind: Definition) -> bool:
        """Return whether a decorator writes the class's constructor."""
        decorators = self._header(kind, "annotates")
        return any(one.endswith("dataclass") or _ATTRS_DECORATOR.fullmatch(one) for one in decorators)

    def _is_model(self, kind: Definition) -> bool:
        return any(
            _MODEL_BASE.search(base) for one in self._ancestors(kind) for base in self._header(one, "extends")
        )

    def _ancestors(self, kind: Definition) -> list[Definition]:
        return [one for one in self._linker.mro(kind) if isinstance(one, Definition)]

    def _header(self, kind: Definition, part: str) -> list[str]:
        """Return the chains of a class's decorators or bases, by the kind of their references."""
        if kind.unit not in self._headers:
            found = defaultdict(list)
            for one in kind.unit.facts.references:
                if one.kind in ("annotates", "extends"):
                    found[one.source].append(one)
            self._headers[kind.unit] = dict(found)
        return [one.chain for one in self._headers[kind.unit].get(kind.number, ()) if one.kind == part]
