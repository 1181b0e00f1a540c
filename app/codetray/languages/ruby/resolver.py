"""The resolver for Ruby."""

import posixpath
from collections.abc import Iterable

from codetray.graph.facts import Import, Reference
from codetray.graph.units import Definition, Resolution, Unit, Value
from codetray.languages.common.by_name_resolver import ByNameResolver
from codetray.languages.common.named_types import owner_of

_LOAD_FOLDERS = ("lib", "test", "spec")
# Ruby calls these of every module, so one that lacks them has not got them from elsewhere.
_HOOKS = frozenset({"included", "extended", "prepended", "inherited"})


class RubyResolver(ByNameResolver):
    """Knows setters, mixins and the load path."""

    reopens_types = True

    def other_names(self, definition: Definition) -> Iterable[str]:
        if _is_setter(definition):
            return [definition.name[:-1]]
        return [f"{definition.name}="] if definition.symbol.kind == "property" else []

    def implied_member(self, kind: Definition, name: str) -> Resolution:
        """Find an attribute by the name of its setter."""
        namesakes = kind.unit.children.get((kind.number, name.removesuffix("=")), ())
        members = (Definition(kind.unit, number) for number in namesakes)
        return tuple(one for one in members if name in self.other_names(one)) or None

    def further_member(self, owner: Value, name: str) -> Resolution:
        return self.implied_member(owner, name) if isinstance(owner, Definition) else None

    def suits(self, reference: Reference, target: Definition) -> bool:
        if _is_setter(target) and not reference.chain.endswith("="):
            return reference.kind == "writes"
        return super().suits(reference, target)

    def may_have(self, receiver: str, owner: Definition, member: Definition) -> bool:
        if receiver in self.types.heirs_of(owner.name):
            return True
        if member.name not in _HOOKS and super().may_have(receiver, owner, member):
            return True
        # A mixin hands on a module of class methods that it keeps inside itself.
        mixin = owner_of(owner) if owner.symbol.kind == "module" else None
        return mixin is not None and receiver in self.types.heirs_of(mixin.name) - {mixin.name}

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        if imported.marks or imported.module.startswith("."):
            return super().find_module(unit, imported)
        return self.on_load_path(unit, imported, _LOAD_FOLDERS)

    def spellings(self, unit: Unit, module: str) -> list[str]:
        written = posixpath.normpath(module)
        return [written if written.endswith((".rb", ".rake")) else f"{written}.rb"]


def _is_setter(definition: Definition) -> bool:
    return definition.name.endswith("=") and definition.name[:-1].isidentifier()
