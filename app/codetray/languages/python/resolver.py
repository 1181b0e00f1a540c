"""The resolver for Python."""

import builtins
import posixpath
import re
import sys
from collections.abc import Iterable, Iterator, Sequence

from codetray.graph.facts import INSTANCE, MODULE, SELF, SUPER, Import, Reference, module_words
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Unit, Use, Value
from codetray.languages.common.resolver import BaseResolver
from codetray.languages.python.fields import KeywordFields
from codetray.languages.python.fixtures import PytestFixtures, is_fixture, renamed
from codetray.languages.python.marks import ARGUMENT, COLUMN, FIELD, FIXTURE_STEP, INJECTED, REQUEST
from codetray.languages.python.mixins import displaced_by
from codetray.languages.python.modules import PythonModules, from_root
from codetray.languages.spec import file_stem

_BUILTINS = frozenset(dir(builtins))
_KEYWORDS = (ARGUMENT, COLUMN, FIELD)
_SETTINGS = re.compile("settings|conf")
_TELLING_NAME = re.compile(r"[A-Z]|[^\W_]_+[^\W_]")  # A class, a constant, or several words.


class PythonResolver(BaseResolver):
    """Names Python's modules, and knows what pytest, dataclasses and Django add to its scopes."""

    checks_types = False

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._modules = PythonModules(self)
        self._fixtures = PytestFixtures(graph, self._modules)
        self._fields = KeywordFields(graph)
        self._members: dict[str, bool] = {}

    def location(self, unit: Unit) -> Moniker:
        return self.by_folders(unit, "package")

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        return self._modules.find(unit, imported.module)

    def further_member(self, owner: Value, name: str) -> Resolution:
        if isinstance(owner, Package):
            return self._modules.in_namespace(owner, name)
        folder, file = posixpath.split(owner.unit.path)
        return self._modules.at(posixpath.join(folder, name)) if file.startswith("__init__.") else None

    def unbound(self, unit: Unit, scope: int, name: str) -> Resolution:
        if name.startswith(FIXTURE_STEP):
            return self._fixtures.certain(Definition(unit, scope), name.removeprefix(FIXTURE_STEP))
        return OUTSIDE if name in _BUILTINS else None

    def is_offered(self, definition: Definition, name: str) -> bool:
        """Return whether `import *` brings in a name.

        An `__all__` that is built from other modules' may hold more than its own strings.
        """
        references = definition.unit.facts.references
        listed = {one.chain for one in references if one.kind == "reexports"}
        is_complete = listed and not any(one.chain.endswith("__all__") for one in references)
        return name in listed or not (is_complete or name.startswith("_"))

    def import_words(self, module: Unit) -> list[str]:
        stem = file_stem(module.path)
        return super().import_words(module) if stem == "__init__" else module_words(stem)

    def leads_to_file(self, definition: Definition) -> bool:
        return is_fixture(definition)

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        parts = imported.module.split(".")
        if parts[0] in sys.stdlib_module_names:
            member = [("function", imported.member)] if imported.member else []
            return (("sdk", "python"), *(("path", part) for part in parts), *member)
        if not parts[0]:
            parts = from_root(unit, imported.module) or list(filter(None, parts))
        steps = [("package", part) for part in parts]
        if steps and not imported.module.endswith("."):
            steps[-1] = ("module", parts[-1])
        return (*self.root(unit), *steps, *([("path", imported.member)] if imported.member else []))

    def written_target(self, unit: Unit, reference: Reference) -> tuple[Moniker, str]:
        target, confidence = super().written_target(unit, reference)
        if confidence == "unresolved" and reference.chain in _BUILTINS:
            return (("sdk", "python"), ("path", "builtins"), ("path", reference.chain)), "external"
        if reference.kind == "calls" and "." in reference.chain and confidence in ("imported", "external"):
            return (*target[:-1], ("function", target[-1][1])), confidence
        return target, confidence

    def refined(self, unit: Unit, reference: Reference, resolution: Resolution) -> Resolution:
        if reference.marks == REQUEST:
            return self._fixtures.certain(_place(unit, reference), reference.chain)
        if reference.marks in _KEYWORDS:
            return self._fields.certain(unit, reference)
        return None if reference.marks == INJECTED else resolution

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        if reference.marks in (REQUEST, INJECTED):
            return self._fixtures.may_serve(target, _place(unit, reference), reference.chain)
        if reference.marks in _KEYWORDS:
            return self._fields.may_name(unit, reference, target)
        receiver, _, name = reference.chain.rpartition(".")
        if name != target.name:
            return False
        if receiver and target.symbol.parent == MODULE:
            return self._may_be_module_of(_place(unit, reference), receiver, target)
        return super().may_mean(unit, reference, target)

    def other_names(self, definition: Definition) -> Iterable[str]:
        return *renamed(definition), *self._fields.other_names(definition)

    def declarations(self, definition: Definition) -> Sequence[Definition]:
        """Return a definition in a source file, followed by what declares it in the file's stub."""
        stem, _, extension = definition.unit.path.rpartition(".")
        if extension not in ("py", "pyi") or f"{stem}.pyi" not in self.graph.sources.languages:
            return (definition,)
        source, stub = (_namesakes_in(self.graph.unit(f"{stem}.{one}"), definition) for one in ("py", "pyi"))
        return (*source, *stub) if source and stub and definition in (*source, *stub) else (definition,)

    def is_structural(self, member: Definition) -> bool:
        bases = member.unit.references_to("Protocol")
        return any(one.kind == "extends" and one.source == member.symbol.parent for one in bases)

    def implied_uses(self, target: Definition) -> Iterator[Use]:
        """Yield the references that link elsewhere, but that may get the target when the code runs."""
        displaced = displaced_by(self, target) if target.is_member else set()
        is_setting = (
            target.symbol.parent == MODULE and target.name.isupper() and _SETTINGS.search(target.unit.path)
        )
        if not (displaced or is_setting or is_fixture(target)):
            return
        name = (renamed(target) or [target.name])[0]
        for unit in self.mentioning(name):
            for reference in unit.references_to(name):
                resolution = self.graph.linker.link(unit, reference)
                if resolution is None or target in resolution:
                    continue
                if reference.marks == REQUEST:
                    is_possible = self.may_mean(unit, reference, target)
                elif is_setting:
                    # Django's `settings` is the library's object, and holds the project's values.
                    is_possible = not resolution and reference.chain.endswith(f"settings.{name}")
                else:
                    is_possible = not displaced.isdisjoint(resolution) and not reference.chain.startswith(
                        SUPER
                    )
                if is_possible:
                    source = Definition(unit, reference.source)
                    yield Use(source, reference.line, reference.kind, target, reference.chain, False)

    def _may_be_module_of(self, place: Definition, receiver: str, target: Definition) -> bool:
        """Return whether a receiver without a known member may be the target's module, or forward to it."""
        unit, linker, last = place.unit, self.graph.linker, receiver.rpartition(".")[2]
        imports = (
            one for scope in unit.outwards(place.number) for one in unit.imports.get((scope, receiver), ())
        )
        written = {last, *(one.member or one.module.rpartition(".")[2] for one in imports)}
        if posixpath.basename(posixpath.splitext(target.unit.path)[0].removesuffix("/__init__")) in written:
            return True
        # A name such as `get` says too little, and so does one that some class has too.
        if receiver in (SELF, SUPER) or not _TELLING_NAME.search(target.name) or self._is_member(target.name):
            return False
        values = linker.evaluate(unit, place.number, f"{receiver}.{INSTANCE}")
        return values is None or any(linker.member(one, "__getattr__") for one in values)

    def _is_member(self, name: str) -> bool:
        """Return whether any class declares a method or a variable of this name."""
        if name not in self._members:
            self._members[name] = any(
                one.name == name and not one.hidden and unit.symbols[one.parent].kind == "class"
                for unit in self.mentioning(name)
                for one in unit.symbols
            )
        return self._members[name]


def _place(unit: Unit, reference: Reference) -> Definition:
    """Return the scope in which a reference is looked up."""
    return Definition(unit, reference.lookup_scope)


def _namesakes_in(unit: Unit | None, definition: Definition) -> list[Definition]:
    """Return a file's definitions that have the same dotted name as one in another file."""
    if unit is None or not definition.number:
        return []
    found = [MODULE]
    for name in definition.qualified_name.split("."):
        found = [number for parent in found for number in unit.children.get((parent, name), ())]
    return [Definition(unit, number) for number in found if not unit.symbols[number].hidden]
