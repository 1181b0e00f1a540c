"""What a rule about the whole repository came to."""

from typing import NamedTuple

from codetray.contract.rules import Violation
from codetray.rules.evaluation.tally import Tally


class Outcome(NamedTuple):
    """A rule's violations. `doubt` says why it may have more, if it may."""

    violations: list[Violation]
    tally: Tally
    doubt: str | None = None
