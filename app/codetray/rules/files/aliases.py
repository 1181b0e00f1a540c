"""Aliases: `$name` stands for some text, in brackets."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from codetray.rules.files.tables import Table
from codetray.rules.language.mistakes import MistakeError, did_you_mean, quoted

MAX_EXPANSION = 64 * 1024
_MAX_EXPANSION_IN_ALL = 2 * 1024 * 1024
_MAX_DEPTH = 30

_NAME = re.compile(r"[A-Za-z0-9_]+")
_USE = re.compile(r"\$([A-Za-z0-9_]+)")


class Fault(NamedTuple):
    """A mistake, with the table that it was written in: that of a rule, or of the aliases that it uses."""

    table: Table
    mistake: MistakeError


@dataclass(frozen=True, eq=False)
class _Alias:
    name: str
    text: str
    table: Table
    fragment: str | None


class Aliases:
    """Those of all the files. A fragment of None is the root file."""

    def __init__(self) -> None:
        self._visible: dict[str | None, dict[str, _Alias]] = {None: {}}
        self._unused: dict[_Alias, None] = {}
        self._room = _MAX_EXPANSION_IN_ALL

    def define(self, top: Table, fragment: str | None) -> None:
        """The root file's come first."""
        root = self._visible[None]
        if fragment:
            self._visible[fragment] = {name: one for name, one in root.items() if one.fragment is None}
        table = top.table("aliases")
        for name in table.values:
            with table.reporting():
                if not _NAME.fullmatch(name):
                    raise MistakeError(f"{quoted(name)} is no name.", "Use letters, digits and `_`.", name)
                full_name = f"{fragment.replace('-', '_')}_{name}" if fragment else name
                if fragment and (name in self._visible[fragment] or full_name in root):
                    raise MistakeError(f"The alias `{name}` hides another.", "Rename one of them.", name)
                alias = _Alias(name, table.required(name), table, fragment)
                self._visible[fragment] |= {name: alias, full_name: alias}
                root[full_name] = alias
                self._unused[alias] = None

    def expand(self, text: str, table: Table, fragment: str | None) -> tuple[str, list[Fault]]:
        """The text is of use only if there are no faults."""
        faults: dict[str, Fault] = {}
        limit = self._room - MAX_EXPANSION

        def expanded(text: str, table: Table, fragment: str | None, way: tuple[_Alias, ...]) -> str:
            def replace(use: re.Match[str]) -> str:
                alias = self._visible[fragment].get(use[1])
                if alias and alias not in way and len(way) < _MAX_DEPTH:
                    self._unused.pop(alias, None)
                    return f"({expanded(alias.text, alias.table, alias.fragment, (*way, alias))})"
                if use[1] not in faults:
                    mistake = _too_deep(alias, way) if alias else self._undefined(use[1], fragment)
                    faults[use[1]] = Fault(table, mistake)
                return use[0]

            self._room -= len(text)
            if self._room < max(limit, 0):
                what = "This expression is" if limit > 0 else "All the expressions together are"
                raise MistakeError(f"{what} too long once aliases are expanded.")
            return _USE.sub(replace, text)

        try:
            return expanded(text, table, fragment, ()), list(faults.values())
        except MistakeError as mistake:
            return text, [Fault(table, mistake)]

    def faults_of_unused(self) -> list[Fault]:
        faults = []
        while self._unused:
            alias = self._unused.popitem()[0]
            faults += self.expand(f"${alias.name}", alias.table, alias.fragment)[1]
        return faults

    def _undefined(self, name: str, fragment: str | None) -> MistakeError:
        advice = "Define it under [aliases]" + (", here or in the root file." if fragment else ".")
        close = did_you_mean(f"${name}", (f"${known}" for known in self._visible[fragment]))
        suggestion = f"{advice} {close}" if close else advice
        return MistakeError(f"The alias `${name}` is not defined.", suggestion, f"${name}")


def _too_deep(alias: _Alias, way: tuple[_Alias, ...]) -> MistakeError:
    if alias not in way:
        return MistakeError(f"Aliases nest more than {_MAX_DEPTH} deep.", near=f"${alias.name}")
    circle = " → ".join(f"${one.name}" for one in (*way[way.index(alias) :], alias))
    return MistakeError(f"Aliases use each other in a circle: {circle}.", near=f"${alias.name}")
