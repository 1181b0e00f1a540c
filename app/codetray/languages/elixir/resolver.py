"""The resolver for Elixir."""

from codetray.graph.units import Definition
from codetray.languages.common.by_name_resolver import ByNameResolver


class ElixirResolver(ByNameResolver):
    """Knows that a module has only its own functions, and those that `use` gives it."""

    has_clauses = True
    own_members_win = True

    def may_have(self, receiver: str, owner: Definition, member: Definition) -> bool:
        if member.symbol.kind in ("module", "interface"):  # Its full name depends on the aliases around it.
            return super().may_have(receiver, owner, member)
        if receiver in self.types.heirs_of(owner.name):
            return True
        # The module of `defimpl Size, for: Cart` is `Size.Cart`.
        named = owner.unit.references_to(receiver) if owner.symbol.hidden else []
        return any(one.line == owner.line for one in named)
