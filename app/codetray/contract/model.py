"""Getting the embedding model ready."""

from typing import Literal

from codetray.contract.base import Command, Data, Event, Query

Stage = Literal["not_loaded", "loading", "downloading", "ready", "failed"]


class ModelState(Data, frozen=True):
    """How far the model is from being ready.

    `percentage` is of the download. After a failure, `problem` says why, and it is tried again.
    """

    state: Stage
    percentage: int = 0
    problem: str | None = None
    is_built_in: bool = True


class ModelChanged(Event, frozen=True):
    model: ModelState


class GetModel(Query[ModelState], frozen=True):
    pass


class FetchModel(Command[ModelState], frozen=True):
    """Starts loading or downloading the model without waiting for a job to need it, and answers at once."""
