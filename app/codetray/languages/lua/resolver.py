"""The resolver for Lua."""

from codetray.graph.facts import MODULE, Import, Reference
from codetray.graph.units import Definition, Resolution, Unit
from codetray.languages.common.by_name_resolver import ByNameResolver
from codetray.languages.common.named_types import owner_of

_LOAD_FOLDERS = ("lua", "src", "lib", "lualib")


class LuaResolver(ByNameResolver):
    """Finds the file that a dotted name in `require` stands for."""

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        source = Definition(unit, reference.source)
        is_definition = reference.kind == "writes" and (source.name, source.line) == (
            target.name,
            reference.line,
        )
        # `M.size = 1` defines a field, and sets another file's too unless the table is this file's own.
        if is_definition and (source == target or _is_in_own_table(source)):
            return False
        return super().may_mean(unit, reference, target)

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


def _is_in_own_table(field: Definition) -> bool:
    table, unit = field.parent, field.unit
    namesakes = unit.children.get((MODULE, table.name), []) if table else []
    return any(not unit.symbols[number].hidden for number in namesakes)
