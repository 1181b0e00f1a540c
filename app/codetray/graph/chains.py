"""Splitting a chain of names into the steps that the linker follows."""

from functools import lru_cache

from codetray.graph.facts import CALL, INSTANCE

_CHAINS_KEPT = 8192


@lru_cache(_CHAINS_KEPT)
def with_roles(chain: str, role: str) -> tuple[str, str, tuple[tuple[str, str], ...]]:
    """Return a chain's first step and the others, each with the role that the steps after it give it."""
    steps = []
    for step in reversed(chain.split(".")):
        steps.append((step, role))
        role = step if step in (CALL, INSTANCE) else INSTANCE if role == INSTANCE else ""
    return *steps.pop(), tuple(reversed(steps))
