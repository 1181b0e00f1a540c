"""The resolver for C and C++."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from codetray.graph.facts import INSTANCE, NONE, Import, Reference
from codetray.graph.monikers import Moniker
from codetray.graph.units import OUTSIDE, Definition, Resolution, Unit, Use, Value
from codetray.languages.c import marks
from codetray.languages.c.dialects import FRAGMENT_EXTENSIONS
from codetray.languages.c.entities import has_linkage, is_announcement, is_function
from codetray.languages.c.includes import is_header
from codetray.languages.c.lookup import NameLookup
from codetray.languages.c.pointers import is_own_method, without_pointer_steps
from codetray.languages.c.scopes import home_of, is_declaration
from codetray.languages.c.standard import FUNCTIONS, is_standard_header
from codetray.languages.common.typed_resolver import outside
from codetray.system.lazy import lazy_property

# These are the places in a name where a macro may have pasted two parts together.
_JOINT = re.compile(r"(?<=_)(?=[^_])|(?<=[^_])(?=_)|(?<=[a-z])(?=[A-Z\d])")
_FRAGMENTS = tuple(f".{extension}" for extension in FRAGMENT_EXTENSIONS)


class CResolver(NameLookup):
    """A use is certain if its file includes a declaration of it. Every branch of an `#if` counts."""

    def location(self, unit: Unit) -> Moniker:
        """Return a module's moniker. A header keeps its extension where the stem is another file's too."""
        *folders, module = super().location(unit)
        is_shared = is_header(unit.path) and self._stems[self._stem(unit.path)] > 1
        is_shared = is_shared or unit.path.endswith(_FRAGMENTS)
        return (*folders, ("module", posixpath.basename(unit.path)) if is_shared else module)

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        if imported.marks == marks.USING:
            first, *rest = imported.member.removeprefix(f"{marks.ROOT}.").split(".")
            return outside(("external_pkg", first), rest)
        found = self.find_module(unit, imported)
        if found and isinstance(found[0], Definition):
            return found[0].moniker
        first, *rest = imported.module.removesuffix(".h").split("/")
        if imported.marks == marks.ANGLED and is_standard_header(imported.module):
            return outside(("sdk", "c"), [first, *rest])
        return outside(("external_pkg", first), rest)

    def unimported_target(self, unit: Unit, reference: Reference, names: list[str]) -> Moniker | None:
        is_standard = reference.kind == "calls" and reference.chain in FUNCTIONS
        return (("sdk", "c"), ("path", "libc"), ("function", reference.chain)) if is_standard else None

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        found = tuple(map(Definition, self.graph.units(self.includes.find(unit.path, imported))))
        return found or (OUTSIDE if imported.marks == marks.ANGLED else None)

    def declarations(self, definition: Definition) -> Sequence[Definition]:
        entity = self.declared.of(definition)
        # A bare `struct cart;` joins its file to the type, but is listed as a use.
        return [one for one in entity if not one.symbol.hidden] or entity

    def refined(self, unit: Unit, reference: Reference, resolution: Resolution) -> Resolution:
        """Keep what the file sees a declaration of, and give each thing as its main declaration."""
        if reference.imported != NONE:
            return resolution
        if resolution is None and reference.kind == "uses_type" and reference.marks != marks.TAG:
            # The grammars take the constant in `Array<kSize>` for a type.
            resolution = self.graph.linker.evaluate(unit, reference.source, reference.chain)
        if reference.marks == marks.MEMBER and unit.language != "c":
            resolution = self._through_pointers(unit, reference, resolution)
        if not resolution:
            is_bare = "." not in reference.chain
            # The types of the arguments can lead to another function than `using std::swap` does.
            is_open = is_bare and (reference.marks == marks.LOOSE or unit.language != "c")
            return None if is_open else resolution
        if self._needs_another_overload(unit, reference, resolution):
            return None
        found: dict[Value, None] = {}
        for one in (*resolution, *self._unhidden(resolution[0])):
            if not isinstance(one, Definition) or one.unit.resolver is not self:
                found[one] = None
            elif self.sees(unit, entity := self.declared.of(one)):
                if self._is_doubtful(unit, reference, entity):
                    return None
                found[entity[0]] = None
        return tuple(found) or None

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        name, symbol = reference.chain.rpartition(".")[2], target.symbol
        if target.unit.resolver is not self:
            return not symbol.parameters and (target.is_member or reference.marks != marks.MEMBER)
        if not is_declaration(symbol) or self.is_constructor(target):
            return False
        if marks.PASTE in name and not self._can_paste(unit, reference, target):
            return False
        is_member = (
            target.unit.symbols[home_of(target.unit.symbols, target.number, target.unit.language)].shape
            == "type"
        )
        if not _suits(unit, reference, target, is_member):
            return False
        if is_header(target.unit.path) or (has_linkage(target) and not is_member):
            return True
        return self.includes.sees(target.unit, unit) or self.includes.is_included(target.unit.path)

    def other_names(self, definition: Definition) -> Iterable[str]:
        """Return the starts and the ends of a name, as a macro that pastes it together has them."""
        name = definition.name
        joints = [one.start() for one in _JOINT.finditer(name)] if definition.number else []
        return [form for at in joints for form in (name[:at] + marks.PASTE, marks.PASTE + name[at:])]

    def takes(self, overload: Definition, call: Reference) -> bool:
        return any(
            not is_function(one) or call.arguments in marks.arity(one.symbol.marks)
            for one in self.declared.of(overload)
        )

    def can_override(self, member: Definition, inherited: Definition) -> bool:
        if not is_function(member) or inherited.unit.resolver is not self:
            return False
        is_virtual = any(
            marks.has(one.symbol, marks.VIRTUAL)
            for each in (member, inherited)
            for one in self.declared.of(each)
        )
        return is_virtual and marks.signature(member.symbol.marks) == marks.signature(inherited.symbol.marks)

    def implied_uses(self, target: Definition) -> Iterable[Use]:
        """Yield the fields and the subclasses of a constructor's class, which run one without naming it."""
        linker = self.graph.linker
        if not target.parent or not self.is_constructor(target) or self.declarations(target)[0] != target:
            return
        kinds = set(linker.value_of(target.parent) or ())
        for unit in self.mentioning(target.name):
            for number, symbol in enumerate(unit.symbols):
                one = Definition(unit, number)
                is_field = symbol.kind == "field" and symbol.value.endswith(f"{target.name}.{INSTANCE}")
                if is_field and kinds.intersection(linker.value_of(one) or ()):
                    yield Use(one, one.line, "instantiates", target, target.name, False)
            for base in unit.references_to(target.name):
                if base.kind == "extends" and kinds.intersection(linker.link(unit, base) or ()):
                    yield Use(
                        Definition(unit, base.source), base.line, "instantiates", target, target.name, False
                    )

    def follows_aliases(self, target: Definition) -> bool:
        return False

    def _through_pointers(self, unit: Unit, reference: Reference, resolution: Resolution) -> Resolution:
        linker, scope = self.graph.linker, reference.source
        if is_own_method(linker, unit, scope, reference.chain):
            return None
        chain = without_pointer_steps(linker, unit, scope, reference.chain)
        return resolution if chain == reference.chain else linker.evaluate(unit, scope, chain)

    def _unhidden(self, member: Value) -> Iterator[Value]:
        """Yield the overloads of a base that a `using` in a member's class keeps in reach."""
        if isinstance(member, Definition) and member.is_member:
            for using in member.unit.imports.get((member.symbol.parent, member.name), ()):
                yield from self.graph.linker.imported(member.unit, using) or ()

    def _needs_another_overload(self, unit: Unit, call: Reference, found: Sequence[Value]) -> bool:
        """Return whether a call suits no function in reach, so its arguments' namespace must have one."""
        is_bare_call = unit.language != "c" and call.arguments != NONE and "." not in call.chain
        return is_bare_call and all(
            isinstance(one, Definition)
            and is_function(one)
            and not one.is_member
            and not self.takes(one, call)
            for one in found
        )

    def _is_doubtful(self, unit: Unit, reference: Reference, entity: Sequence[Definition]) -> bool:
        """Return whether a reference may well mean something else than the declarations that it leads to."""
        if all(marks.has(one.symbol, marks.FALLBACK) for one in entity):
            return True
        if all(map(is_announcement, entity)) and self.is_defined_in_family(entity[0].name):
            return True
        is_tag = unit.language == "c" and all(one.symbol.kind in ("struct", "enum") for one in entity)
        return is_tag and reference.kind != "uses_type"

    def _can_paste(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        """Return whether some file has both a macro and the part of a name that the macro leaves open."""
        part = reference.chain.rpartition(".")[2]
        length = len(part) - len(marks.PASTE)
        rest = target.name[length:] if part.endswith(marks.PASTE) else target.name[:-length]
        mentioning = self.graph.sources.mentioning
        return not set(mentioning(rest)).isdisjoint(mentioning(unit.symbols[reference.source].name))

    def _stem(self, path: str) -> tuple[str, str, str]:
        folder, _, name = path.rpartition("/")
        return self.graph.sources.languages[path], folder, name.rpartition(".")[0] or name

    @lazy_property
    def _stems(self) -> Counter[tuple[str, str, str]]:
        return Counter(self._stem(path) for path in self.paths if not path.endswith(_FRAGMENTS))


def _suits(unit: Unit, reference: Reference, target: Definition, is_member: bool) -> bool:
    """Return whether a reference is written as one to this kind of definition would be."""
    if marks.has(target.symbol, marks.MACRO):
        return True
    if reference.marks == marks.MEMBER:
        return is_member and target.symbol.shape != "type"
    if reference.marks == marks.TAG:
        return target.symbol.shape == "type"
    return not is_member or unit.language != "c" or reference.marks == marks.LOOSE
