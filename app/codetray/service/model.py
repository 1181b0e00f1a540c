"""The state of the embedding model."""

from dataclasses import dataclass

from codetray.contract.base import Caller
from codetray.contract.model import FetchModel, GetModel, ModelState
from codetray.embedding.models import Models


@dataclass
class ModelHandlers:
    """Handles the requests that report on the model and fetch it."""

    models: Models

    def get(self, request: GetModel, caller: Caller) -> ModelState:
        return self.models.current.state

    def fetch(self, request: FetchModel, caller: Caller) -> ModelState:
        self.models.current.try_now()
        return self.models.current.state
