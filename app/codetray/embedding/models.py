"""The model that is chosen now, and the earlier ones that some indexes are still in."""

from collections.abc import Callable

import msgspec

from codetray.contract.model import ModelState
from codetray.embedding.model import ModelChoice
from codetray.embedding.source import ModelSource


class Models:
    def __init__(
        self, choice: ModelChoice, key: Callable[[], str], on_change: Callable[[ModelState], None]
    ) -> None:
        self._key = key
        self._on_change = on_change
        self._earlier: dict[ModelChoice, ModelSource] = {}
        self.current = self._new_source(choice)

    def choose(self, choice: ModelChoice) -> None:
        before, self.current = self.current, self._new_source(choice)
        self._earlier = {before.choice: before}
        self.current.try_now()

    def serving(self, recorded: str | None) -> ModelSource:
        """Return the model that answers for an index that was last complete in the `recorded` model.

        That model goes on answering until the index is complete in the current one, unless it is a service:
        nothing more is sent to one that the user has stopped using.
        """
        choice = self.current.choice if recorded is None else msgspec.json.decode(recorded, type=ModelChoice)
        if choice == self.current.choice or choice.url:
            return self.current
        if choice not in self._earlier:
            self._earlier[choice] = ModelSource(choice)
        return self._earlier[choice]

    def _new_source(self, choice: ModelChoice) -> ModelSource:
        """Make a source whose changes of state are reported only while it is the current one."""

        def report(state: ModelState) -> None:
            if source is self.current:
                self._on_change(state)

        source = ModelSource(choice, self._key, report)
        return source


def as_record(choice: ModelChoice) -> str:
    return msgspec.json.encode(choice).decode()
