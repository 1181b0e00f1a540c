"""The resolver for Scala."""

from collections.abc import Iterable

from codetray.graph.facts import Reference
from codetray.graph.units import Definition
from codetray.languages.common.by_name_resolver import ByNameResolver

# The compiler calls these of an object that is applied or matched.
_IMPLIED = frozenset({"apply", "unapply", "unapplySeq"})


class ScalaResolver(ByNameResolver):
    """Knows setters, auxiliary constructors and the methods that are called without being named."""

    has_clauses = True
    own_members_win = True

    def is_constructor(self, definition: Definition) -> bool:
        return definition.name == "this"

    def other_names(self, definition: Definition) -> Iterable[str]:
        name = definition.name
        plain = name.removesuffix("_=").removeprefix("unary_")
        if name == "unapplySeq":
            return ["unapply"]
        return [plain] if plain != name else super().other_names(definition)

    def suits(self, reference: Reference, target: Definition) -> bool:
        return reference.kind == "writes" if target.name.endswith("_=") else super().suits(reference, target)

    def may_have(self, receiver: str, owner: Definition, member: Definition) -> bool:
        if member.name in _IMPLIED:
            return receiver in self.types.heirs_of(owner.name)
        return super().may_have(receiver, owner, member)
