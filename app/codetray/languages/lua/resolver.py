"""The resolver for Lua."""

from codetray.graph.facts import Import, Reference
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Resolution, Unit
from codetray.languages.common.by_name_resolver import ByNameResolver
from codetray.languages.common.named_types import owner_of
from codetray.languages.lua.tables import Tables, is_in_own_table

_LOAD_FOLDERS = ("lua", "src", "lib", "lualib")


class LuaResolver(ByNameResolver):
    """Finds the file that `require` names, and tells the tables of different files apart."""

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._tables = Tables(graph)

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        source = Definition(unit, reference.source)
        # `M.size = 1` defines a field, and sets another file's too unless the table is this file's own.
        is_definition = (reference.kind, reference.line, target.name) == ("writes", source.line, source.name)
        if is_definition and (source == target or is_in_own_table(source)):
            return False
        home = self._tables.home_of(unit, reference, target.name) if is_in_own_table(target) else None
        return home in (None, target.unit) and super().may_mean(unit, reference, target)

    def may_have(self, receiver: str, owner: Definition, member: Definition) -> bool:
        return True  # Each file has its own name for a table.

    def suits(self, reference: Reference, target: Definition) -> bool:
        owner = owner_of(target)
        return (owner is not None and owner.name == "_G") or super().suits(reference, target)

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        if imported.marks:
            return super().find_module(unit, imported)
        beside = self.files_beside(unit, self.spellings(unit, imported.module))
        # A script's own folder is searched too, but a plugin's modules go by their full names.
        is_script = _LOAD_FOLDERS[0] not in unit.path.split("/")
        return beside if beside and is_script else self.on_load_path(unit, imported, _LOAD_FOLDERS)

    def spellings(self, unit: Unit, module: str) -> list[str]:
        if module.endswith(".lua") and "/" in module:
            return [module.removeprefix("./")]
        path = module if "/" in module else module.replace(".", "/")
        return [f"{path}.lua", f"{path}/init.lua", *[module] * module.endswith(".lua")]
