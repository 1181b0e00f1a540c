"""Languages with no reader of their own, whose calls are matched to definitions by name."""

from functools import cache

from codetray.graph.dialects.base import Resolver

_SHARES_NAMES_WITH = {"cpp": "c"}


def dialect_for(language: str) -> type[Resolver]:
    return _dialect(_SHARES_NAMES_WITH.get(language, language))


@cache
def _dialect(language: str) -> type[Resolver]:
    """A class for each, since names are matched among the files of one dialect."""

    class ByName(Resolver):
        by_name = True

    return ByName
