"""The resolver for Rust."""

import posixpath
import tomllib

from codetray.graph.facts import MINOR_KINDS, MODULE, Import, Reference
from codetray.graph.monikers import Moniker
from codetray.graph.units import OUTSIDE, Definition, Resolution, Unit, Value
from codetray.languages.common.typed_resolver import TypedResolver, outside
from codetray.system.lazy import lazy_property

_SDK = frozenset({"std", "core", "alloc", "proc_macro"})
_RELATIVE = frozenset({"crate", "self", "super"})
_ROOTS = ("lib.rs", "main.rs")
_TARGET_FOLDERS = frozenset({"bin", "benches", "examples", "tests"})  # Each file in them is a crate.
_PRELUDE = {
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


class RustResolver(TypedResolver):
    """Resolves each crate's tree of modules, which is laid out as files."""

    has_extensions = True
    unnamed_kinds = MINOR_KINDS | {"path"}  # A `pub use` stands for what it imports.
    type_kind = "struct"
    function_kind = "fn"

    def location(self, unit: Unit) -> Moniker:
        *folders, stem = unit.path.removesuffix(".rs").split("/")
        if "src" not in folders:
            return self.by_folders(unit, "dir")
        top = len(folders) - folders[::-1].index("src")
        modules = folders[top:] if stem == "mod" and folders[top:] else [*folders[top:], stem]
        return (*self.root(unit), *_segments("dir", folders[:top]), *_segments("module", modules))

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        first, *rest = imported.module.split("::")
        if first in _RELATIVE:
            found = self.unbound(unit, imported.scope, first)
        elif first == imported.local and not imported.member:
            found = self._crate(first)
        elif child := self._submodule(_module_around(unit, imported.scope), first):
            found = child
        else:
            found = self.graph.linker.evaluate(unit, imported.scope, first)
        for name in rest:
            # Files come first: beside `mod parse;` there is often a `pub use parse::parse`.
            found = found and (self._submodule(found[0], name) or self.graph.linker.member(found[0], name))
        return found

    def further_member(self, owner: Value, name: str) -> Resolution:
        if name == "super" and isinstance(owner, Definition):
            return self._parent(owner)
        return self._submodule(owner, name) or self._exported_macro(owner, name)

    def unbound(self, unit: Unit, scope: int, name: str) -> Resolution:
        module = _module_around(unit, scope)
        if name == "self":
            return (module,)
        if name == "super":
            return self._parent(module)
        root = self._crate_root(unit)
        if name == "crate":
            return root
        if name in _PRELUDE or name in _SDK:
            return OUTSIDE
        found = self._crate(name) or (root and self._exported_macro(root[0], name))
        # In lower case it is another crate. A type may be ours all the same, if a macro defines it.
        return found or self._submodule(module, name) or (OUTSIDE if name.islower() else None)

    def may_reach(self, resolution: tuple[Value, ...], target: Definition) -> bool:
        """Allow that a trait of the repository is implemented for a foreign type."""
        owner = target.parent
        if resolution or owner is None or owner.symbol.shape != "type":
            return False
        is_foreign = owner.symbol.hidden and self.graph.linker.value_of(owner) == (owner,)
        return is_foreign or owner.symbol.kind == "trait"

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        return self._path_target(unit, imported.scope, imported.module.split("::"), imported.member)

    def unimported_target(self, unit: Unit, reference: Reference, names: list[str]) -> Moniker | None:
        first, *rest = names
        if first in _PRELUDE and reference.kind != "annotates":
            return (("sdk", "rs"), ("path", "std"), *_PRELUDE[first], *self.steps(rest, reference))
        if not rest or not first[:1].islower():
            return None
        modules = next((count for count, name in enumerate(names) if name[:1].isupper()), len(rest))
        module = self._path_target(unit, reference.source, names[:modules], "")
        return (*module, *self.steps(names[modules:], reference))

    def _path_target(self, unit: Unit, scope: int, modules: list[str], member: str) -> Moniker:
        first, last = modules[0], [member] if member else []
        if first in _SDK:
            return outside(("sdk", "rs"), modules + last)
        around = _module_around(unit, scope)
        declared = any(one.module == f"self::{first}" for one in unit.imports.get((around.number, first), ()))
        if first not in _RELATIVE and not declared and (around.number, first) not in unit.children:
            return outside(("external_pkg", first), modules[1:] + last)
        target = around.moniker
        if around.number == MODULE and posixpath.basename(unit.path) in (*_ROOTS, "mod.rs"):
            target = target[:-1] if target[-1][1] in ("lib", "main", "mod") else target
        for name in modules:
            if name == "crate":
                target = tuple(segment for segment in target if segment[0] in ("srcset", "lang", "dir"))
            elif name == "super":
                target = target[:-1] if target[-1][0] != "lang" else target
            elif name != "self":
                target = (*target, ("module", name))
        return (*target, *_segments("path", last))

    def _submodule(self, owner: Value, name: str) -> Resolution:
        if not isinstance(owner, Definition) or owner.symbol.kind != "module":
            return None
        path = owner.unit.path
        inline = [owner.unit.symbols[index].name for index in owner.unit.outwards(owner.number) if index]
        owns_folder = posixpath.basename(path) == "mod.rs" or self._is_root(path)
        folder = posixpath.dirname(path) if owns_folder else path.removesuffix(".rs")
        stem = posixpath.join(folder, *reversed(inline), name)
        is_declared = (owner.number, name) in owner.unit.imports
        # A macro may declare a module, but `tests/a.rs` has no child `b` just because `tests/b.rs` exists.
        if not is_declared and self._is_root(f"{stem}.rs"):
            return None
        return self._first_file(f"{stem}.rs", f"{stem}/mod.rs")

    def _parent(self, module: Definition) -> Resolution:
        if module.number != MODULE:
            return (_module_around(module.unit, module.symbol.parent),)
        if self._is_root(module.unit.path):
            return None
        folder = posixpath.dirname(module.unit.path.removesuffix("/mod.rs"))
        inside = (posixpath.join(folder, name) for name in ("mod.rs", *_ROOTS))
        found = self._first_file(f"{folder}.rs", *inside)
        return None if found == (module,) else found

    def _crate_root(self, unit: Unit) -> Resolution:
        module = Definition(unit)
        while (parent := self._parent(module)) and isinstance(parent[0], Definition):
            module = parent[0]
        return (module,) if self._is_root(module.unit.path) else None

    def _is_root(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        above, kind = posixpath.split(folder)
        is_target = kind in _TARGET_FOLDERS and (kind == "bin" or "src" not in above.split("/"))
        return name in _ROOTS or (is_target and name != "mod.rs")

    def _exported_macro(self, root: Value, name: str) -> Resolution:
        """Return the macros of this name that a crate's root offers.

        `#[macro_export]` and `#[macro_use]` lift a macro out of the module that defines it.
        """
        if not isinstance(root, Definition) or root.number != MODULE:
            return None
        macros = tuple(
            Definition(unit, index)
            for unit in self.mentioning(name)
            for index in unit.children.get((MODULE, name), ())
            if unit.symbols[index].kind == "macro" and self._crate_root(unit) == (root,)
        )
        return macros or None

    def _crate(self, name: str) -> Resolution:
        return self._first_file(self._libraries[name]) if name in self._libraries else OUTSIDE

    def _first_file(self, *paths: str) -> Resolution:
        return next(((Definition(unit),) for unit in self.graph.units(paths)), None)

    @lazy_property
    def _libraries(self) -> dict[str, str]:
        """The root file of each library in the repository, by the name that code knows it by."""
        found = {}
        for path in self.graph.sources.languages:
            if posixpath.basename(path) == "Cargo.toml":
                try:
                    manifest = tomllib.loads(self.graph.sources.text(path) or "")
                    library = {"name": manifest["package"]["name"], "path": "src/lib.rs"} | manifest.get(
                        "lib", {}
                    )
                    root = posixpath.join(posixpath.dirname(path), library["path"])
                    found[str(library["name"]).replace("-", "_")] = posixpath.normpath(root)
                except (tomllib.TOMLDecodeError, KeyError, TypeError):
                    continue  # It is broken, or holds only a workspace.
        return found


def _module_around(unit: Unit, scope: int) -> Definition:
    return Definition(unit, next(one for one in unit.outwards(scope) if unit.symbols[one].kind == "module"))


def _segments(kind: str, names: list[str]) -> Moniker:
    return tuple((kind, name) for name in names)
