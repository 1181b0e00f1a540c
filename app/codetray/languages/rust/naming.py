"""The monikers of Rust's modules, and of what a file names as far as that file alone tells."""

import posixpath
from itertools import repeat

from codetray.graph.facts import MODULE, Import, Reference
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker
from codetray.graph.units import Unit
from codetray.languages.common.typed_resolver import TypedResolver, outside
from codetray.languages.rust.crates import ROOTS, module_around

SDK = frozenset({"std", "core", "alloc", "proc_macro"})
RELATIVE = frozenset({"crate", "self", "super"})
PRELUDE = {
    path.rpartition(":")[2]: tuple(
        (kind, name) for kind, name in (step.split(":") for step in path.split("/"))
    )
    for path in """path:boxed/struct:Box path:string/struct:String path:vec/struct:Vec path:option/enum:Option
        path:option/enum:Option/enum_constant:Some path:option/enum:Option/enum_constant:None
        path:result/enum:Result path:result/enum:Result/enum_constant:Ok
        path:result/enum:Result/enum_constant:Err path:clone/trait:Clone path:default/trait:Default
        path:fmt/trait:Debug path:convert/trait:From path:convert/trait:Into path:iter/trait:Iterator
        path:macros/macro:assert path:macros/macro:assert_eq path:macros/macro:dbg path:macros/macro:eprintln
        path:macros/macro:format path:macros/macro:panic path:macros/macro:print path:macros/macro:println
        path:macros/macro:todo path:macros/macro:unimplemented path:macros/macro:unreachable
        path:macros/macro:vec""".split()  # noqa: SIM905
}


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

    def unimported_target(self, unit: Unit, reference: Reference, names: list[str]) -> Moniker | None:
        first, *rest = names
        if first in PRELUDE and reference.kind != "annotates":
            return (("sdk", "rs"), ("path", "std"), *PRELUDE[first], *self.steps(rest, reference))
        if not rest or not first[:1].islower():
            return None
        modules = next((count for count, name in enumerate(names) if name[:1].isupper()), len(rest))
        module = self._path_target(unit, reference.source, names[:modules], "")
        return (*module, *self.steps(names[modules:], reference))

    def _path_target(self, unit: Unit, scope: int, modules: list[str], member: str) -> Moniker:
        first, last = modules[0], [member] if member else []
        if first in SDK:
            return outside(("sdk", "rs"), modules + last)
        around = module_around(unit, scope)
        declared = any(one.module == f"self::{first}" for one in unit.imports.get((around.number, first), ()))
        if first not in RELATIVE and not declared and (around.number, first) not in unit.children:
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


def _segments(kind: str, names: list[str]) -> Moniker:
    return tuple(zip(repeat(kind), names))
