"""Aliases: `$name` stands for some text, in brackets."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from codetray.rules.files.tables import TomlTable
from codetray.rules.language.errors import RuleFileError, did_you_mean, quoted

MAX_EXPANSION = 64 * 1024
_MAX_EXPANSION_IN_ALL = 2 * 1024 * 1024
_MAX_DEPTH = 30

_NAME = re.compile(r"[A-Za-z0-9_]+")
_USE = re.compile(r"\$([A-Za-z0-9_]+)")

# code-moniker defines these in every rule file. An alias of the same name takes the place of one.
_PRESETS = {
    "pascal": "name =~ '^[A-Z][[:alnum:]]*$'",
    "camel": "name =~ '^[a-z_][[:alnum:]]*$'",
    "snake": r"name =~ '^[a-z_][a-z\d_]*$'",
    "screaming": r"name =~ '^[A-Z][A-Z\d_]*$'",
    "go_id": r"name =~ '^[[:alpha:]]\w*$'",
    "ts_callback": r"name =~ '^__cb_\d+_\d+$'",
    "java_package_qualified": r"text =~ '^[[:alpha:]_$][\w$]*\.[a-z_$][\w$]*\.'",
}


class LocatedError(NamedTuple):
    """An error, with the table that it was written in: that of a rule, or of the aliases that it uses."""

    table: TomlTable
    error: RuleFileError


@dataclass(frozen=True, eq=False)
class _Alias:
    name: str
    text: str
    table: TomlTable
    fragment: str | None


class Aliases:
    """The aliases of all the rule files. A fragment of None means the root file."""

    def __init__(self) -> None:
        self._visible: dict[str | None, dict[str, _Alias]] = {None: {}}
        self._unused: dict[_Alias, None] = {}
        self._characters_left = _MAX_EXPANSION_IN_ALL

    def define(self, top: TomlTable, fragment: str | None) -> None:
        """Add one file's aliases. The root file's must be added first."""
        root = self._visible[None]
        if fragment:
            self._visible[fragment] = {name: one for name, one in root.items() if one.fragment is None}
        table = top.table("aliases")
        for name in table.values:
            with table.reporting():
                if not _NAME.fullmatch(name):
                    raise RuleFileError(f"{quoted(name)} is no name.", "Use letters, digits and `_`.", name)
                full_name = f"{fragment.replace('-', '_')}_{name}" if fragment else name
                if fragment and (name in self._visible[fragment] or full_name in root):
                    raise RuleFileError(f"The alias `{name}` hides another.", "Rename one of them.", name)
                alias = _Alias(name, table.required(name), table, fragment)
                self._visible[fragment] |= {name: alias, full_name: alias}
                root[full_name] = alias
                self._unused[alias] = None

    def expand(self, text: str, table: TomlTable, fragment: str | None) -> tuple[str, list[LocatedError]]:
        """Return the text with its aliases expanded, and any errors. With errors, the text is of no use."""
        errors: dict[str, LocatedError] = {}
        limit = self._characters_left - MAX_EXPANSION

        def expanded(text: str, table: TomlTable, fragment: str | None, chain: tuple[_Alias, ...]) -> str:
            def replace(use: re.Match[str]) -> str:
                alias = self._visible[fragment].get(use[1])
                if alias and alias not in chain and len(chain) < _MAX_DEPTH:
                    self._unused.pop(alias, None)
                    return f"({expanded(alias.text, alias.table, alias.fragment, (*chain, alias))})"
                if alias is None and use[1] in _PRESETS:
                    return f"({_PRESETS[use[1]]})"
                if use[1] not in errors:
                    error = _too_deep(alias, chain) if alias else self._undefined(use[1], fragment)
                    errors[use[1]] = LocatedError(table, error)
                return use[0]

            self._characters_left -= len(text)
            if self._characters_left < max(limit, 0):
                what = "This expression is" if limit > 0 else "All the expressions together are"
                raise RuleFileError(f"{what} too long once aliases are expanded.")
            return _USE.sub(replace, text)

        try:
            return expanded(text, table, fragment, ()), list(errors.values())
        except RuleFileError as error:
            return text, [LocatedError(table, error)]

    def errors_in_unused(self) -> list[LocatedError]:
        errors = []
        while self._unused:
            alias = self._unused.popitem()[0]
            errors += self.expand(f"${alias.name}", alias.table, alias.fragment)[1]
        return errors

    def _undefined(self, name: str, fragment: str | None) -> RuleFileError:
        advice = "Define it under [aliases]" + (", here or in the root file." if fragment else ".")
        close = did_you_mean(f"${name}", (f"${known}" for known in (*self._visible[fragment], *_PRESETS)))
        suggestion = f"{advice} {close}" if close else advice
        return RuleFileError(f"The alias `${name}` is not defined.", suggestion, f"${name}")


def _too_deep(alias: _Alias, chain: tuple[_Alias, ...]) -> RuleFileError:
    if alias not in chain:
        return RuleFileError(f"Aliases nest more than {_MAX_DEPTH} deep.", near=f"${alias.name}")
    cycle = " → ".join(f"${one.name}" for one in (*chain[chain.index(alias) :], alias))
    return RuleFileError(f"Aliases use each other in a circle: {cycle}.", near=f"${alias.name}")
