"""The resolver for Java."""

import posixpath
import re

from codetray.graph.facts import GLOBAL_PACKAGE, Import, Reference
from codetray.graph.monikers import Moniker
from codetray.graph.units import Unit
from codetray.languages.common.package_resolver import PackageResolver
from codetray.languages.common.typed_resolver import outside

_SDK = ("sdk", "java")
_JAVA_LANG = re.compile(
    r"""Boolean|Byte|Character|CharSequence|Class|Comparable|Deprecated|Double|Enum|Error|Exception|Float
    |FunctionalInterface|Illegal(Argument|State)Exception|Integer|Iterable|Long|Math|NullPointerException|Number
    |Object|Override|Process|Runnable|Runtime|RuntimeException|Short|String|StringBuilder|SuppressWarnings
    |System|Thread|Throwable|UnsupportedOperationException|Void""",
    re.VERBOSE,
)


class JavaResolver(PackageResolver):
    """Resolves Java's imports. Its monikers follow the declared package, not the folders."""

    function_kind = "method"

    def location(self, unit: Unit) -> Moniker:
        stem = posixpath.splitext(posixpath.basename(unit.path))[0]
        return self._module(unit, [*_package(unit), stem])

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        names = [*imported.module.split("."), *filter(None, [imported.member])]
        if names[0] == "java":
            return outside(_SDK, names)
        if imported.member:
            return (*self._module(unit, names), ("path", imported.member))
        if names[-1][:1].isupper():
            return self._module(unit, names)
        return (*self.root(unit), *(("package", name) for name in names))

    def unimported_target(self, unit: Unit, reference: Reference, names: list[str]) -> Moniker | None:
        first, *rest = names
        if _JAVA_LANG.fullmatch(first):
            return (*outside(_SDK, ["java", "lang", first]), *self.steps(rest, reference))
        if first[:1].isupper():
            return (
                *self._module(unit, [*_package(unit), first]),
                ("path", first),
                *self.steps(rest, reference),
            )
        # A name written out in full counts as if it were imported, so that it cannot slip past a rule.
        position = next((position for position, name in enumerate(names) if name[:1].isupper()), 0)
        if position < 2:
            return None
        imported = Import(reference.source, "", ".".join(names[:position]), names[position])
        return (*self.import_target(unit, imported), *self.steps(names[position + 1 :], reference))

    def _module(self, unit: Unit, names: list[str]) -> Moniker:
        return (*self.root(unit), *(("package", name) for name in names[:-1]), ("module", names[-1]))


def _package(unit: Unit) -> list[str]:
    name = unit.facts.packages[0]
    return [] if name == GLOBAL_PACKAGE else name.split(".")
