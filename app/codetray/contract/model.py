"""The embedding model's download."""

from typing import Literal

from codetray.contract.base import Command, Data, Event, Query


class ModelState(Data, frozen=True):
    """`percentage` is of the download. After a failure, `problem` says why, and it is tried again."""

    state: Literal["not_loaded", "loading", "downloading", "ready", "failed"]
    percentage: int = 0
    problem: str | None = None


class ModelChanged(Event, frozen=True):
    model: ModelState


class GetModel(Query[ModelState], frozen=True):
    pass


class FetchModel(Command[ModelState], frozen=True):
    """Start loading or downloading it now, without waiting for a job to need it. Returns at once."""
