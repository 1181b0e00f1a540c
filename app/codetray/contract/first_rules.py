"""A first rule file, proposed from the code as it is."""

from codetray.contract.base import Command
from codetray.contract.host import Done
from codetray.contract.phrases import count
from codetray.contract.questions import IndexResult, Paged
from codetray.contract.repos import IndexState
from codetray.contract.rules import RuleStatus

NOTHING_TO_PROPOSE = (
    "There are no rules to propose: no part of this code clearly lies beneath another, and no rule about its "
    "tests or its import cycles would both hold and check anything."
)


class FirstRules(IndexResult, frozen=True, kw_only=True):
    """The `text` for the rule file at `file_path`, and how its rules fare. There may be none to propose."""

    file_path: str
    text: str
    rules: tuple[RuleStatus, ...]
    index: IndexState | None = None  # type: ignore[assignment]  # The command uses no index.


class DraftFirstRules(Paged[FirstRules], frozen=True):
    """Asks for a first rule file. Nothing is written. After a timeout, the cursor goes on."""


class CreateRuleFile(Command[Done], frozen=True):
    """Writes a repository's rule file, unless it has one. Only a person may send it, never a tool."""

    repo_path: str
    text: str


def written_text(written: FirstRules) -> str:
    lines = [
        f"Wrote {count(len(written.rules), 'rule')} to {written.file_path}:",
        *(f"  {one.rule_id}" for one in written.rules),
        "The code keeps to them today. Delete any that you do not mean, and run `codetray check`.",
    ]
    return "\n".join(lines)
