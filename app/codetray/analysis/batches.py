"""Work that can stop when time runs out, and go on from there in a later call.

A feature finds its items as an iterator of batches. When time runs out, the iterator does not end. It yields
a batch that says what is left, and is kept until the cursor comes back with a new budget.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from codetray.contract.budget import OutOfTimeError, checkpoint, current_call
from codetray.contract.phrases import count

T = TypeVar("T")
ItemT = TypeVar("ItemT")


class Batch(NamedTuple, Generic[ItemT]):
    """Some items of an answer. If time ran out after them, `unexamined` says what is left."""

    items: Sequence[ItemT]
    unexamined: str | None = None


def each(
    things: Sequence[T], examine: Callable[[T], Iterable[ItemT]], noun: str, plural: str | None = None
) -> Iterator[Batch[ItemT]]:
    """Yield what `examine` finds in each thing in turn. `noun` names a thing, to say how many are left."""

    def step(done: int) -> Generator[Batch[ItemT], None, list[ItemT]]:
        return attempt(lambda: list(examine(things[done])), lambda: rest_of(len(things), done, noun, plural))

    for done in range(len(things)):
        yield Batch((yield from step(done)))


def in_order(batches: Iterable[Batch[ItemT]], key: Callable[[ItemT], Any]) -> Iterator[Batch[ItemT]]:
    """Find all the items before yielding any, and sort them. After a timeout, the rest are sorted apart."""
    found: list[ItemT] = []
    for batch in batches:
        found += batch.items
        if batch.unexamined:
            yield Batch(sorted(found, key=key), batch.unexamined)
            found = []
    yield Batch(sorted(found, key=key))


def attempt(step: Callable[[], T], unexamined: Callable[[], str]) -> Generator[Batch[Any], None, T]:
    """Return what `step` does, for `yield from`. If time runs out before or in it, pause and run it again.

    The step must be safe to run twice. What it loaded through the snapshot is kept, but what it computed is
    not, so its own work must take much less than a budget.
    """
    while True:
        try:
            checkpoint()
            return step()
        except OutOfTimeError:
            pass  # The pause comes after this block, so that it does not keep the traceback alive.
        yield from pause(unexamined())


def pause(unexamined: str, items: Sequence[ItemT] = ()) -> Iterator[Batch[ItemT]]:
    """Yield the batch that ends this call's work, for `yield from`."""
    call = current_call()
    yield Batch(items, unexamined)
    # A loop that reads on regardless would spin for ever. The error reaches the step that the loop is in.
    if current_call() is call:
        raise OutOfTimeError


def pause_if_due(unexamined: Callable[[], str]) -> Generator[Batch[Any], None, None]:
    """Pause here if time has run out, for `yield from`."""
    return attempt(lambda: None, unexamined)


def rest_of(total: int, done: int, noun: str, plural: str | None = None) -> str:
    """Say how many things are left, as in "3 of 40 files"."""
    return f"{total - done:,} of {count(total, noun, plural)}"
