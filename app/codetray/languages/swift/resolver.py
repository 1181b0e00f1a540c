"""The resolver for Swift."""

from collections.abc import Iterable

from codetray.graph.facts import Reference
from codetray.graph.units import Definition
from codetray.languages.common.by_name_marks import LABEL, marked_name
from codetray.languages.common.by_name_resolver import ByNameResolver


class SwiftResolver(ByNameResolver):
    """Knows extensions, the labels of initialisers, and the names that a property wrapper adds."""

    has_clauses = True
    own_members_win = True

    def other_names(self, definition: Definition) -> Iterable[str]:
        is_wrapped = "wrapped" in definition.symbol.marks.split()
        return (
            [f"${definition.name}", f"_{definition.name}"] if is_wrapped else super().other_names(definition)
        )

    def suits(self, reference: Reference, target: Definition) -> bool:
        label = marked_name(reference.marks, LABEL)
        return (not label or LABEL + label in target.symbol.marks.split()) and super().suits(
            reference, target
        )

    def has_one_home(self, kind: Definition) -> bool:
        namesakes = self.types.definitions_of(kind.name)
        return sum(one.qualified_name == kind.qualified_name for one in namesakes) <= 1
