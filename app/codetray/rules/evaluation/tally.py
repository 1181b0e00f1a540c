"""How much work a rule had."""

from dataclasses import dataclass


@dataclass(slots=True)
class Tally:
    """A rule's `subjects`, how many of them it `applied` to, and how many verdicts were unknown."""

    subjects: int = 0
    applied: int = 0
    undecided: int = 0

    def add(self, other: "Tally") -> None:
        self.subjects += other.subjects
        self.applied += other.applied
        self.undecided += other.undecided
