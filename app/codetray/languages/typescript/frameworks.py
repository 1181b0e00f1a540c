"""What front-end frameworks link without an import: global and auto-imported names, and props."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from codetray.graph.facts import MODULE, Reference
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Resolver, Unit, Use, Value
from codetray.graph.usages import UseSearch
from codetray.languages.typescript.marks import COMPONENT, PROP, REGISTERED, TEMPLATE, camel_case, pascal_case
from codetray.system.lazy import lazy_property

_AUTO_IMPORTED = ("composables", "utils")  # Nuxt names a default export in these folders after its file.


def is_component(unit: Unit) -> bool:
    return unit.symbols[MODULE].marks.startswith(COMPONENT)


def is_in_template(unit: Unit, reference: Reference) -> bool:
    return any(unit.symbols[index].marks == TEMPLATE for index in unit.outwards(reference.lookup_scope))


def every_use(graph: Graph, target: Definition) -> Iterator[Use]:
    search = UseSearch(graph, target, inwards=True)
    while search.steps_left:
        yield from search.step()


class Frameworks:
    """Answers a resolver's questions about components, for the files of one graph."""

    def __init__(self, graph: Graph, resolver: Resolver) -> None:
        self._graph = graph
        self._resolver = resolver

    def other_names(self, definition: Definition) -> list[str]:
        """Return the names that a definition may go by in files that do not import it."""
        unit, names = definition.unit, self._registered.get(definition, [])
        folder, file_name = posixpath.split(unit.path)
        if not definition.number and is_component(unit):
            own = unit.symbols[MODULE].marks.split()[1:]
            names = ["default", *_tag_names(unit.path), *own, *names]
        elif definition.symbol.name == "default" and posixpath.basename(folder) in _AUTO_IMPORTED:
            names = [camel_case(file_name.partition(".")[0]), *names]
        return list(dict.fromkeys(names))

    def uses_through_export(self, target: Definition) -> Iterator[Use]:
        """Yield as uses of a component file those of the class or the variable that is its default export."""
        if target.number or not is_component(target.unit):
            return
        for exported in self._graph.linker.member(target, "default") or ():
            if isinstance(exported, Definition) and exported.number:
                uses = (use for use in every_use(self._graph, exported) if use.source.unit is not target.unit)
                yield from (use._replace(target=target) for use in uses)

    def may_set(self, unit: Unit, key: Reference, target: Definition) -> bool:
        """Return whether a literal's key or a tag's attribute may give a value to a field or a prop."""
        symbol, owner = target.symbol, target.parent
        if owner is None or symbol.hidden:
            return False
        if owner.symbol.kind == "interface" or (owner.symbol.kind, symbol.kind) == ("class", "field"):
            return True
        tag = key.marks.partition(" ")[2]
        if not tag or symbol.marks != PROP:
            return False
        module = Definition(target.unit)
        linker = self._graph.linker
        meant = linker.evaluate(unit, key.lookup_scope, tag)
        if meant is None:
            return tag in self.other_names(module)
        return any(module in (linker.value_of(one) or ()) or _lies_in(one, target.unit) for one in meant)

    @lazy_property
    def _registered(self) -> dict[Value, list[str]]:
        """The names under which things are registered for all templates."""
        found = defaultdict(list)
        for unit in self._graph.mentioning(REGISTERED, self._resolver):
            for number, symbol in enumerate(unit.symbols):
                if symbol.name == REGISTERED:
                    for one in self._graph.linker.given_to(Definition(unit, number)) or ():
                        found[one].append(symbol.marks)
        return dict(found)


def _tag_names(path: str) -> list[str]:
    """Return the tags that a component is known by if it is imported automatically.

    Nuxt puts the folders below `components` in front, as far as the file's name does not repeat them.
    """
    *folders, file_name = path.split("/")
    stem = file_name.partition(".")[0]
    name = pascal_case(folders.pop() if stem == "index" and folders else stem)
    if "components" not in folders:
        return [name]
    prefixes = [pascal_case(folder) for folder in folders[folders.index("components") + 1 :]]
    kept = next(at for at in range(len(prefixes) + 1) if name.startswith("".join(prefixes[at:])))
    in_full = "".join([*prefixes[:kept], name])
    return [name, in_full, f"Lazy{in_full}", f"Lazy{name}"]


def _lies_in(value: Value, unit: Unit) -> bool:
    return isinstance(value, Definition) and value.unit is unit
