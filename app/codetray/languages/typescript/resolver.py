"""The resolver for TypeScript and JavaScript."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence

from codetray.graph.facts import (
    ANY_ROLE,
    CALL_KINDS,
    INSTANCE,
    MINOR_KINDS,
    MODULE,
    NONE,
    OBJECT,
    Import,
    Reference,
)
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Unit, Use, Value
from codetray.languages.common.resolver import BaseResolver
from codetray.languages.typescript.declaration_files import declarations_of
from codetray.languages.typescript.frameworks import (
    Frameworks,
    every_use,
    is_component,
    is_in_template,
)
from codetray.languages.typescript.marks import (
    ACTION,
    AMBIENT,
    DECLARED,
    GLOBAL,
    KEY,
    LAZY,
    SIGNATURE,
    STAND_IN,
    STATIC,
    WHOLE,
)
from codetray.languages.typescript.node_modules import NodeModules
from codetray.languages.typescript.runtime import GLOBAL_OBJECTS, GLOBALS, NODE_MODULES
from codetray.languages.typescript.statics import is_static, on_receivers_side
from codetray.system.lazy import lazy_property

_EXTENSIONS = (".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx")
# What a kind of reference takes its target to be, where the file does not say.
_GUESSES = {"implements": "interface", "calls": "function", "method_call": "method"} | dict.fromkeys(
    ("instantiates", "extends", "uses_type"), "class"
)


class TypeScriptResolver(BaseResolver):
    """Names the modules of TypeScript and JavaScript, and finds them as Node.js would."""

    exports_bind = False
    default_exports = frozenset({"default", WHOLE})

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._ambient: dict[str, tuple[Definition, ...]] = {}

    def tag(self, unit: Unit) -> str:
        return "jsx" if unit.path.endswith(".jsx") else super().tag(unit)

    def location(self, unit: Unit) -> Moniker:
        *above, (kind, stem) = super().location(unit)
        return (*above, (kind, stem.removesuffix(".d")))

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        files = self.graph.units(self._modules.find(unit.path, imported.module))
        if found := tuple(map(Definition, files)) or self._ambient_modules(imported.module):
            return found
        # An alias that no configuration here explains is no package.
        is_built_in = imported.module.partition("/")[0] in NODE_MODULES
        return None if not is_built_in and self._modules.may_hold(imported.module) else OUTSIDE

    def further_member(self, owner: Value, name: str) -> Resolution:
        """Return a member of what a module assigns to `module.exports`.

        A module that assigns nothing to `module.exports` is that object itself.
        """
        if name in self.default_exports:
            return (owner,)
        linker = self.graph.linker
        whole = [one for one in linker.member(owner, WHOLE) or () if one != owner]
        values = linker.value_of(whole[0]) if len(whole) == 1 else None
        return linker.member(values[0], name) if values and len(values) == 1 else None

    def unbound(self, unit: Unit, scope: int, name: str) -> Resolution:
        return OUTSIDE if name in GLOBALS else None

    def refined(self, unit: Unit, reference: Reference, resolution: Resolution) -> Resolution:
        if reference.marks == LAZY and resolution:
            # The import on that line is the use of a module.
            return tuple(one for one in resolution if isinstance(one, Definition) and one.number)
        return on_receivers_side(self.graph.linker, unit, reference.lookup_scope, reference.chain, resolution)

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        is_bare, owner = "." not in reference.chain, target.parent
        if reference.marks.startswith(KEY):
            return self._frameworks.may_set(unit, reference, target)
        if owner is None:
            return is_bare and reference.chain not in self.default_exports and reference.kind != "uses_type"
        if reference.marks == ACTION:
            return target.is_member or _is_public_function(target)
        if is_bare and owner.symbol.value == OBJECT:
            # A template may have it from a mixin or a store.
            return target.symbol.marks == GLOBAL or is_in_template(unit, reference)
        return super().may_mean(unit, reference, target) or (
            not is_bare and _may_hold(reference, target, owner)
        )

    def can_override(self, member: Definition, inherited: Definition) -> bool:
        return is_static(member) == is_static(inherited)

    def side_of(self, definition: Definition) -> str:
        return STATIC if is_static(definition) else ""

    def is_structural(self, member: Definition) -> bool:
        return member.symbol.marks == SIGNATURE

    def declarations(self, definition: Definition) -> Sequence[Definition]:
        return declarations_of(self.graph, definition)

    def other_names(self, definition: Definition) -> Iterable[str]:
        return self._frameworks.other_names(definition)

    def implied_uses(self, target: Definition) -> Iterable[Use]:
        yield from self._frameworks.uses_through_export(target)
        if target.symbol.marks == GLOBAL:
            yield from self._uses_through_declarations(target)

    def follows_aliases(self, target: Definition) -> bool:
        is_stand_in = target.symbol.marks in (STAND_IN, GLOBAL) or (
            not target.number and is_component(target.unit)
        )
        return is_stand_in or _is_handed_on(target) or super().follows_aliases(target)

    def is_offered(self, definition: Definition, name: str) -> bool:
        if definition.symbol.shape != "namespace":
            return True  # A template has all the members of its component.
        unit, key = definition.unit, (definition.number, name)
        defined = [unit.symbols[index] for index in unit.children.get(key, ())]
        is_public = not defined or any(one.visibility == "public" for one in defined)
        is_listed = any(one.exported for one in unit.imports.get(key, ()))
        return name not in self.default_exports and (is_public or is_listed)

    def leads_to_file(self, definition: Definition) -> bool:
        """Return true for all but members. A package's name or an alias need not spell the file's path."""
        return not definition.is_member

    def fitting(self, resolution: Resolution, role: str) -> Resolution:
        """Tell apart a type and a value that share a name. A class is both."""
        if not resolution or len(resolution) == 1 or role == ANY_ROLE:
            return resolution

        def fits(one: Value) -> bool:
            if isinstance(one, Package):
                return True
            if role == INSTANCE:
                return one.symbol.shape in ("type", "namespace")
            return one.symbol.kind not in ("interface", "type")

        return tuple(filter(fits, resolution)) or resolution

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        module = imported.module
        member = () if imported.member in ("", WHOLE) else (("path", imported.member),)
        if not module:
            return (*unit.moniker(), *member)
        if module.startswith("."):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(unit.path), module))
            steps = [("dir", part) for part in path.split("/") if part not in (".", "..")]
            if steps and posixpath.basename(module) not in ("", ".", ".."):
                stem, extension = posixpath.splitext(steps[-1][1])
                steps[-1] = (
                    "module",
                    stem if extension in _EXTENSIONS else stem + extension,
                )
            return (*self.root(unit), *steps, *member)
        first, *rest = module.split("/")
        if first.startswith("node:") or first in NODE_MODULES:
            package = [("sdk", "ts"), ("path", f"node:{first.removeprefix('node:')}")]
        else:
            package = [
                ("external_pkg", f"{first}/{rest.pop(0)}" if first.startswith("@") and rest else first)
            ]
        return (*package, *(("path", part) for part in rest), *member)

    def written_target(self, unit: Unit, reference: Reference) -> tuple[Moniker, str]:
        target, confidence = super().written_target(unit, reference)
        if reference.imported != NONE or confidence in ("local", "resolved"):
            return target, confidence
        if confidence != "unresolved" and reference.kind not in CALL_KINDS:
            return target, confidence
        last = (_GUESSES.get(reference.kind, "function"), target[-1][1])
        if confidence == "unresolved" and reference.chain in GLOBALS:
            return (("sdk", "ts"), ("path", "runtime"), last), "external"
        # A whole module may be called too, and then its own name stays as it is.
        is_module = confidence != "unresolved" and (target[-1][0] != "path" or last[1].startswith("node:"))
        return target if is_module else (*target[:-1], last), confidence

    def _uses_through_declarations(self, target: Definition) -> Iterator[Use]:
        """Yield as possible uses of a global those of each `declare function` or variable of its name."""
        for unit in self.mentioning(target.name):
            for number in unit.children.get((MODULE, target.name), ()):
                if unit.symbols[number].marks == DECLARED:
                    uses = every_use(self.graph, Definition(unit, number))
                    yield from (use._replace(target=target, certain=False) for use in uses)

    def _ambient_modules(self, name: str) -> tuple[Definition, ...]:
        """Return the `declare module` blocks for a specifier that names no file."""
        if name not in self._ambient:
            self._ambient[name] = tuple(
                Definition(unit, number)
                for unit in self.graph.mentioning_among(name, self._declaration_files)
                for number in unit.children.get((MODULE, name), ())
                if unit.symbols[number].marks == AMBIENT
            )
        return self._ambient[name]

    @lazy_property
    def _declaration_files(self) -> list[str]:
        return [path for path in self.paths if path.endswith(".d.ts")]

    @lazy_property
    def _modules(self) -> NodeModules:
        return NodeModules(self.graph.sources, self.paths)

    @lazy_property
    def _frameworks(self) -> Frameworks:
        return Frameworks(self.graph, self)


def _is_public_function(definition: Definition) -> bool:
    return definition.symbol.shape == "callable" and definition.symbol.visibility == "public"


def _is_handed_on(definition: Definition) -> bool:
    """Return whether a local or a literal's key only passes something on under the name that it has."""
    symbol, owner = definition.symbol, definition.parent
    is_key = symbol.hidden and owner is not None and owner.symbol.value == OBJECT
    return (is_key or symbol.kind in MINOR_KINDS) and symbol.value.rpartition(".")[2] == symbol.name


def _may_hold(reference: Reference, target: Definition, owner: Definition) -> bool:
    """Return whether the unknown receiver of a dotted name may be the file or namespace around a target."""
    receiver = reference.chain.split(".")[-2]
    if owner.number:
        return owner.symbol.shape == "namespace" and receiver == owner.name
    # What a component exports, its instances have.
    return receiver in GLOBAL_OBJECTS or (is_component(owner.unit) and _is_public_function(target))
