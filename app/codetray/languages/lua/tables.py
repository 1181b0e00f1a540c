"""Which file's table a field is taken from. Most modules call theirs `M`, so the name does not tell."""

from codetray.graph.facts import MODULE, Reference
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Unit
from codetray.languages.common.by_name_marks import LOCAL, RECEIVER, marked_name

_AFTER_A_REQUIRE = (len('".'), len('").'))  # How far the field's name is from the end of the module's.


def is_in_own_table(field: Definition) -> bool:
    """Return whether a definition lies in a table that its own file makes."""
    unit = field.unit
    *inner, _ = unit.outwards(field.number)
    return len(inner) > 1 and _makes(unit, unit.symbols[inner[-1]].name)


class Tables:
    """Follows a receiver to a table at the top of its own file, or to one that a required file offers."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._required: dict[Unit, dict[str | int, Reference | None]] = {}

    def home_of(self, unit: Unit, reference: Reference, field: str) -> Unit | None:
        """Return the file that defines a field in the very table that a reference takes it from."""
        receiver = marked_name(reference.marks, RECEIVER)
        if _has_field(unit, receiver, field):
            return unit
        if unit not in self._required:
            self._required[unit] = _requires(unit)
        required = self._required[unit].get(receiver or reference.start)
        match self._graph.linker.link(unit, required) if required else None:
            case (Definition(unit=home),):
                offered = (one for one in home.symbols if one.parent == MODULE and not one.hidden)
                if any(LOCAL not in one.marks and _has_field(home, one.name, field) for one in offered):
                    return home
        return None


def _requires(unit: Unit) -> dict[str | int, Reference | None]:
    """Return each `require` by the variable that alone holds it, and by where a field of it would start."""
    references = unit.facts.references
    modules = [one for one in references if one.kind == "imports_module"]
    found: dict[str | int, Reference | None] = {
        one.end + gap: one for one in modules for gap in _AFTER_A_REQUIRE
    }
    by_line = {one.line: one for one in modules}
    for one in references:
        if one.kind == "imports_symbol" and (module := by_line.get(one.line)) and one.start < module.start:
            variable = one.chain.rpartition(".")[2]
            found[variable] = None if variable in found else module
    return found


def _makes(unit: Unit, table: str) -> bool:
    return any(not unit.symbols[part].hidden for part in unit.children.get((MODULE, table), ()))


def _has_field(unit: Unit, table: str, field: str) -> bool:
    return _makes(unit, table) and any(
        (part, field) in unit.children for part in unit.children[MODULE, table]
    )
