"""A cached property that takes no lock."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")


class lazy_property(Generic[T]):
    """A property that is computed on first use. If two threads race, both get the first one's value.

    Before Python 3.12, `functools.cached_property` holds one lock for all instances of a class while it
    computes, so a slow question about one repository would stop a quick one about another.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return cast(T, self)
        return cast(T, vars(instance).setdefault(self._compute.__name__, self._compute(instance)))
