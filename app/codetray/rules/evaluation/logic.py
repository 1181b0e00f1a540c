"""Three-valued logic, as closures. None means unknown."""

from collections.abc import Callable, Sequence
from typing import Any

Verdict = bool | None
Predicate = Callable[[Any], Verdict]


def combine(operator: str, parts: Sequence[Predicate]) -> Predicate:
    match operator:
        case "NOT":
            return _negation(parts[0])
        case "=>":
            return _implication(*parts)
        case "disjoint":
            return _at_most_one(parts)
    return _decided_by(operator == "OR", parts)


def undecided(subject: object) -> None:
    return None


def _negation(part: Predicate) -> Predicate:
    return lambda subject: None if (verdict := part(subject)) is None else not verdict


def _implication(premise: Predicate, conclusion: Predicate) -> Predicate:
    def predicate(subject: object) -> Verdict:
        verdict = premise(subject)
        return conclusion(subject) if verdict else None if verdict is None else True

    return predicate


def _decided_by(decisive: bool, parts: Sequence[Predicate]) -> Predicate:
    def predicate(subject: object) -> Verdict:
        result: Verdict = not decisive
        for part in parts:
            verdict = part(subject)
            if verdict is decisive:
                return decisive
            if verdict is None:
                result = None
        return result

    return predicate


def _at_most_one(parts: Sequence[Predicate]) -> Predicate:
    def predicate(subject: object) -> Verdict:
        verdicts = [part(subject) for part in parts]
        holding = verdicts.count(True)
        return False if holding > 1 else None if holding + verdicts.count(None) > 1 else True

    return predicate
