"""The monikers of Rust's modules, and of what a file names as far as that file alone tells."""

import posixpath
import re
from itertools import repeat

from msgspec.structs import replace

from codetray.graph.facts import INSTANCE, MODULE, Import, Reference
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker
from codetray.graph.units import Unit
from codetray.languages.common.typed_resolver import TypedResolver, outside
from codetray.languages.rust import standard
from codetray.languages.rust.crates import ROOTS, module_around
from codetray.languages.rust.marks import MACRO

SDK = frozenset({"std", "core", "alloc", "proc_macro"})
RELATIVE = frozenset({"crate", "self", "super"})
_MAX_USES_FOLLOWED = 4
_MADE = re.compile(r"((?:\w+\.)*[A-Z]\w*)\.[a-z_]\w*\.\(\)\.(\w+)")


class RustNaming(TypedResolver):
    """The part of the resolver that looks at no other file."""

    type_kind = "struct"
    function_kind = "fn"

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._import_targets: dict[tuple[Unit, int, str, str], Moniker] = {}

    def location(self, unit: Unit) -> Moniker:
        *folders, stem = unit.path.removesuffix(".rs").split("/")
        if "src" not in folders:
            return self.by_folders(unit, "dir")
        top = len(folders) - folders[::-1].index("src")
        modules = folders[top:] if stem == "mod" and folders[top:] else [*folders[top:], stem]
        return (*self.root(unit), *_segments("dir", folders[:top]), *_segments("module", modules))

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        key = unit, imported.scope, imported.module, imported.member
        if (target := self._import_targets.get(key)) is None:
            target = self._path_target(unit, imported.scope, imported.module.split("::"), imported.member)
            self._import_targets[key] = target
        return target

    def written_target(self, unit: Unit, reference: Reference) -> tuple[Moniker, str]:
        # What a type's own function gives is taken to be of that type, as in `Cart::new().total()`.
        if made := _MADE.fullmatch(reference.chain):
            reference = replace(reference, chain=f"{made[1]}.{INSTANCE}.{made[2]}")
        target, confidence = super().written_target(unit, reference)
        if confidence != "unresolved":
            return target, confidence
        name = target[-1][1]
        if reference.kind == "method_call" and name in standard.METHODS:
            return (*outside(("sdk", "rs"), ["std", "prelude"]), ("method", name)), "external"
        is_macro = reference.kind == "calls" and MACRO in reference.marks
        return (*target[:-1], ("macro", name)) if is_macro else target, confidence

    def unimported_target(self, unit: Unit, reference: Reference, names: list[str]) -> Moniker | None:
        first, *rest = names
        known = (standard.ATTRIBUTES if reference.kind == "annotates" else standard.LIKELY_PRELUDE).get(first)
        # A macro's name means nothing without its mark, and a name in lower case that goes on is a module's.
        if known and (known[-1][0] != "macro" or MACRO in reference.marks) and not (rest and first.islower()):
            return (*known, *self.steps(rest, reference))
        if not rest or not first[:1].islower():
            return None
        modules = next((count for count, name in enumerate(names) if name[:1].isupper()), len(rest))
        module = self._path_target(unit, reference.source, names[:modules], "")
        return (*module, *self.steps(names[modules:], reference))

    def _path_target(
        self, unit: Unit, scope: int, modules: list[str], member: str, hops: int = _MAX_USES_FOLLOWED
    ) -> Moniker:
        first, last = modules[0], [member] if member else []
        if first in SDK:
            return outside(("sdk", "rs"), modules + last)
        around = module_around(unit, scope)
        declared = any(one.module == f"self::{first}" for one in unit.imports.get((around.number, first), ()))
        if first not in RELATIVE and not declared and (around.number, first) not in unit.children:
            if hops and (use := _use_of(unit, scope, first)):
                path = [*use.module.split("::"), use.member, *modules[1:]]
                return self._path_target(unit, use.scope, path, member, hops - 1)
            return outside(("external_pkg", first), modules[1:] + last)
        target = around.moniker
        if around.number == MODULE and posixpath.basename(unit.path) in (*ROOTS, "mod.rs"):
            target = target[:-1] if target[-1][1] in ("lib", "main", "mod") else target
        for name in modules:
            if name == "crate":
                target = tuple(segment for segment in target if segment[0] in ("srcset", "lang", "dir"))
            elif name == "super":
                target = target[:-1] if target[-1][0] != "lang" else target
            elif name != "self":
                target = (*target, ("module", name))
        return (*target, *_segments("path", last))


def _use_of(unit: Unit, scope: int, name: str) -> Import | None:
    """Return the `use` that brings a name into reach, with which a further path can start."""
    imports = (one for index in unit.outwards(scope) for one in unit.imports.get((index, name), ()))
    return next((one for one in imports if one.member and one.module.partition("::")[0] != name), None)


def _segments(kind: str, names: list[str]) -> Moniker:
    return tuple(zip(repeat(kind), names))
