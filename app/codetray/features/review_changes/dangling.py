"""References that led to a definition before a change, and now lead nowhere."""

import re
from collections.abc import Iterator

from codetray.analysis.comparison import SnapshotComparison
from codetray.contract.budget import checkpoint
from codetray.contract.review import BrokenReference
from codetray.features.review_changes.links import (
    has_foreign_base,
    is_built_in,
    is_computed,
    is_tried,
    receiver_of,
    spelling,
)
from codetray.features.review_changes.lost_imports import without_import
from codetray.features.review_changes.lost_names import lost_names
from codetray.features.review_changes.matching import Matching
from codetray.features.review_changes.missing_names import missing_names
from codetray.features.review_changes.outlines import Part
from codetray.features.review_changes.rust_privacy import out_of_sight
from codetray.graph.facts import MINOR_KINDS, NONE, SELF, WILDCARD, Import, Reference, module_words
from codetray.graph.resolutions import declared, each
from codetray.graph.units import Definition, Package, Unit, Value
from codetray.languages.registry import family_of
from codetray.languages.spec import word_set

# A type that has one of these answers to any name.
_CATCH_ALLS = word_set("__getattr__ __getattribute__ __get __call __callStatic method_missing")
# The language gives every type these, or derives them.
_UNIVERSAL = word_set(
    "toString equals hashCode clone finalize ToString Equals GetHashCode GetType valueOf default fmt from"
)
_INHERITED_WORDS = word_set("super base parent override Override")
_COMPOUND = re.compile(r"[a-z][_A-Z][A-Za-z]")


class DanglingSearch:
    """Finds the references that a change has cut off. Where it cannot be sure, it says nothing."""

    def __init__(self, comparison: SnapshotComparison, matching: Matching) -> None:
        self._before, self._after = comparison.before.graph, comparison.after.graph
        self._comparison, self._matching = comparison, matching

    def references(self) -> Iterator[BrokenReference]:
        """Yield what is broken. Of two reasons for one line, the later one says more."""
        faults = self._matching.syntax_errors.values()
        yield from (BrokenReference(one.path, one.line, "syntax error") for one in faults if one.is_sure)
        yield from missing_names(self._comparison, self._matching)
        yield from out_of_sight(self._comparison, self._matching)
        yield from (one for one in self._cut_off() if one.file_path not in self._matching.garbled)

    def _cut_off(self) -> Iterator[BrokenReference]:
        names = set(lost_names(self._before, self._after, self._matching))
        pending = sorted(names)
        for name in pending:
            for path in self._after.sources.mentioning(name):
                checkpoint()
                if unit := self._after.unit(path):
                    for reference, reason in self._in_file(unit, name):
                        yield BrokenReference(path, reference.line, reason)
                        # An import may hand the name on under another, here or in further files.
                        alias = reference.imported != NONE and unit.facts.imports[reference.imported].local
                        if alias and alias != WILDCARD and alias not in names:
                            names.add(alias)
                            pending.append(alias)
        for file in self._matching.after.values():
            if file.unit and (earlier := self._before.unit(self._matching.earlier_path(file.path))):
                yield from without_import(self._after, earlier, file.unit)
            # A file that has moved may itself have lost sight of its neighbours.
            if file.unit and self._matching.earlier_path(file.path) != file.path:
                for name in sorted(set(_names_used(file.unit)) - names):
                    checkpoint()
                    found = self._in_file(file.unit, name)
                    yield from (BrokenReference(file.path, one.line, reason) for one, reason in found)

    def _in_file(self, unit: Unit, name: str) -> Iterator[tuple[Reference, str]]:
        earlier = self._before.unit(self._matching.earlier_path(unit.path))
        for reference in () if self._matching.may_hide(name) else spelling(unit, name):
            if self._after.linker.link(unit, reference):
                continue
            if unit.resolver.by_name:
                if bearer := self._only_bearer(unit, reference, name):
                    yield reference, self._fate(bearer, name)
                continue
            was = self._meaning_before(earlier, unit, reference) or self._would_have_meant(unit, reference)
            if was and self._is_surely_broken(was, unit, reference):
                yield reference, self._fate(was, name)

    def _only_bearer(self, unit: Unit, reference: Reference, name: str) -> Definition | None:
        """Return what an unlinked name must have meant, in a language that is linked by name.

        That is the one definition of an uncommon name, if the files no longer have a trace of it.
        """
        family = unit.resolver.family
        parts = [one for one in self._matching.gone(name) if family_of(one.file.language) == family]
        if len(parts) != 1 or not (was := parts[0].definition) or not _COMPOUND.search(name):
            return None
        is_defined = any(name in one.facts.defined() for one in self._after.mentioning(name, unit.resolver))
        if is_defined or reference.imported != NONE or _INHERITED_WORDS.intersection(parts[0].words):
            return None
        # A macro such as `attr_reader :name` may define it now.
        is_named = re.search(rf"[:'\"]{re.escape(name)}\b", self._after.sources.text(was.unit.path) or "")
        return was if not is_named and unit.resolver.may_mean(unit, reference, was) else None

    def _would_have_meant(self, unit: Unit, reference: Reference) -> Value | None:
        """Return what a new reference asks of a module or a type, if the change took that from it."""
        if reference.imported == NONE:
            name = reference.chain.rpartition(".")[2]
            owners = each(receiver_of(self._after, unit, reference), self._after.linker.value_of)
        else:
            imported = unit.facts.imports[reference.imported]
            name, owners = imported.member, self._modules(unit, imported)
        for old in self._matching.gone(name):
            home = old.parent and self._matching.successors.get(old.parent)
            owner = home and home.file.unit and (home.definition or Definition(home.file.unit))
            if owner in (owners or ()) and old.inner_name == name:
                return old.definition
        return None

    def _meaning_before(self, earlier: Unit | None, unit: Unit, reference: Reference) -> Value | None:
        """Return what a reference stood for. One in an edited file is known by how it is written."""
        if earlier is None:
            return None
        twins = [reference]
        if earlier.facts is not unit.facts and earlier.facts != unit.facts:
            wanted = _written(unit, reference)
            twins = [one for one in earlier.facts.references if one.chain == reference.chain]
            twins = [one for one in twins if _written(earlier, one) == wanted]
            source = Definition(unit, reference.source).qualified_name
            twins = [
                one for one in twins if Definition(earlier, one.source).qualified_name == source
            ] or twins
        found = (declared(self._before.linker.link(earlier, one)) for one in twins)
        meanings = [one[0] if one else None for one in found]
        was = meanings[0] if meanings and all(meanings) else None
        return None if isinstance(was, Definition) and was.symbol.kind in MINOR_KINDS else was

    def _is_surely_broken(self, was: Value, unit: Unit, reference: Reference) -> bool:
        """Return whether a reference that resolves no more is broken, rather than beyond the linker."""
        if reference.imported != NONE:
            imported = unit.facts.imports[reference.imported]
            lacks = (self._surely_lacks(one, imported.member, was) for one in self._modules(unit, imported))
            return all(lacks) and not is_tried(self._after, unit, reference)
        receiver, _, name = reference.chain.rpartition(".")
        if receiver:
            owners = each(receiver_of(self._after, unit, reference), self._after.linker.value_of)
        elif isinstance(was, Definition) and was.is_member and unit.resolver.members_in_scope:
            owners = self._after.linker.evaluate(unit, reference.lookup_scope, SELF)
        else:
            return not is_built_in(unit, reference, name)
        return bool(owners) and all(self._surely_lacks(one, name, was) for one in owners or ())

    def _modules(self, unit: Unit, imported: Import) -> tuple[Value, ...]:
        return (imported.module and self._after.linker.module_of(unit, imported)) or ()

    def _surely_lacks(self, owner: Value, name: str, was: Value) -> bool:
        linker = self._after.linker
        if linker.member(owner, name):
            return False
        if isinstance(owner, Package):
            return True
        if any(linker.member(owner, one) for one in _CATCH_ALLS):
            return False
        if owner.symbol.shape == "namespace":
            stars = owner.unit.imports.get((owner.number, WILDCARD), ())
            return all(linker.imported(owner.unit, one) for one in stars if one.exported)
        if is_computed(owner) or name in _UNIVERSAL or (name.startswith("__") and name.endswith("__")):
            return False
        # The object may well be of a subtype that the member was moved down to.
        new = (old := self._part_of(was)) and self._matching.successors.get(old)
        heir = new and new.short_name == name and new.definition and new.definition.parent
        if heir and owner in linker.mro(heir):
            return False
        return not (has_foreign_base(self._after, owner) and self._may_be_inherited(was))

    def _may_be_inherited(self, was: Value) -> bool:
        """Return whether a member may now come from a base that cannot be followed."""
        old = self._part_of(was)
        if old is None or old.shape != "callable" or old.parent not in self._matching.successors:
            return True
        if new := self._matching.successors.get(old):
            return new.name == old.name
        return not _INHERITED_WORDS.isdisjoint(old.words)

    def _part_of(self, was: Value) -> Part | None:
        if isinstance(was, Package) or (file := self._matching.before.get(was.unit.path)) is None:
            return None
        part = file.part_around(was.number)
        return part if not was.number or (part.definition and part.definition.number == was.number) else None

    def _fate(self, was: Value, name: str) -> str:
        old = self._part_of(was)
        if old is None:
            return f"{name} no longer resolves"
        label = old.name if old.definition else old.file.path
        if (new := self._matching.successors.get(old)) is None:
            return f"{label} was removed"
        if new.definition and new.short_name != old.short_name:
            return f"{label} was renamed to {new.short_name}"
        if new.file.path != old.file.path:
            return f"{label} was moved to {new.file.path}"
        return f"{label} was moved to {new.name}" if new.name != old.name else f"{label} no longer resolves"


def _names_used(unit: Unit) -> Iterator[str]:
    yield from (one.chain.rpartition(".")[2] for one in unit.facts.references if one.chain)
    yield from (one.member or module_words(one.module)[-1] for one in unit.facts.imports)


def _written(unit: Unit, reference: Reference) -> object:
    """Return what a reference's meaning depends on in its own file, apart from its chain."""
    if reference.imported != NONE:
        imported = unit.facts.imports[reference.imported]
        return imported.module, imported.member
    first = reference.chain.partition(".")[0]
    return {(one.module, one.member) for one in unit.facts.imports if one.local == first}
