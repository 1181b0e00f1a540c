"""The merged rules, views and profiles of a set of rule files."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from codetray.contract.errors import CodetrayError, invalid
from codetray.contract.rules import Problem, Severity
from codetray.graph.facts import SHAPES
from codetray.rules.language.errors import unknown
from codetray.rules.language.expressions import Expression
from codetray.rules.language.regexes import TextPredicate
from codetray.rules.language.vocabulary import TABLES


class Subjects(NamedTuple):
    """What a rule applies to: references, unless a `kind` or a `shape` is given.

    `language` is the name of a table.
    """

    language: str | None = None
    kind: str | None = None
    shape: str | None = None

    @property
    def are_references(self) -> bool:
        return not (self.kind or self.shape)


@dataclass(frozen=True, eq=False)
class Rule:
    """One rule of a rule file.

    It is broken if it has no `expression`. `name` is its id without the table, if it was given one.
    """

    id: str
    name: str | None
    subjects: Subjects
    file_path: str
    line: int
    severity: Severity = "error"
    text: str = ""
    message: str | None = None
    rationale: str | None = None
    expression: Expression | None = None

    def is_called(self, name: str) -> bool:
        return f".{self.id}".endswith(f".{name}")


class Profile(NamedTuple):
    enable: tuple[TextPredicate, ...]
    disable: tuple[TextPredicate, ...]

    def keeps(self, rule: Rule) -> bool:
        is_enabled = not self.enable or any(search(rule.id) for search in self.enable)
        return is_enabled and not any(search(rule.id) for search in self.disable)


class Selector(NamedTuple):
    """A pattern for definitions in the files below `scope`, written at `line` of `file_path`."""

    text: str
    scope: str
    file_path: str
    line: int


class Section(NamedTuple):
    """A boundary or a gotcha. Rules are named by their full ids, or as written where there is none."""

    id: str
    is_gotcha: bool
    owns: tuple[str, ...]
    forbids: tuple[str, ...]
    rationale: str | None
    check: str | None
    selectors: tuple[Selector, ...]
    rules: tuple[str, ...]
    forbid_rules: tuple[str, ...]


class ViewPlan(NamedTuple):
    id: str
    title: str | None
    file_path: str
    scope: str
    intent: str | None
    summary: str | None
    sections: tuple[Section, ...]


@dataclass(eq=False)
class Rulebook:
    rules: dict[str, Rule] = field(default_factory=dict)
    views: dict[str, ViewPlan] = field(default_factory=dict)
    profiles: dict[str, Profile] = field(default_factory=dict)
    excludes: TextPredicate | None = None
    problems: list[Problem] = field(default_factory=list)

    @property
    def selectors(self) -> list[Selector]:
        return [one for view in self.views.values() for part in view.sections for one in part.selectors]

    def select(self, profile: str | None, name: str | None, severity: str | None) -> tuple[Rule, ...]:
        if profile and profile not in self.profiles:
            raise no_such("profile", profile, self.profiles)
        if name and not any(rule.is_called(name) for rule in self.rules.values()):
            raise no_such("rule", name, short_names(self.rules))
        return tuple(
            rule
            for rule in self.rules.values()
            if not profile or self.profiles[profile].keeps(rule)
            if (not name or rule.is_called(name)) and severity in (None, rule.severity)
        )

    def is_excluded(self, root: Path, path: str) -> bool:
        if self.excludes is None:
            return False
        absolute = f"{root.as_posix()}/{path}"
        return any(map(self.excludes, (path, f"./{path}", absolute, f"file://{absolute}")))

    def for_references(self, tag: str) -> list[Rule]:
        return [rule for rule in self._of_language(tag) if rule.subjects.are_references]

    def for_definitions(self, tag: str, kind: str) -> list[Rule]:
        """Return the rules for one kind of definition in one language.

        A rule hides a more general one of the same name, and a language's own table hides the default.
        """
        rules = self._of_language(tag)
        by_kind = [rule for rule in rules if rule.subjects.kind == kind]
        chosen = [rule for rule in by_kind if rule.subjects.language] or by_kind
        by_shape = [rule for rule in rules if rule.subjects.shape == SHAPES.get(kind, "value")]
        for rule in sorted(by_shape, key=lambda rule: rule.subjects.language is None):
            if rule.name is None or all(rule.name != one.name for one in chosen):
                chosen.append(rule)
        return chosen

    def _of_language(self, tag: str) -> list[Rule]:
        tables = {None, *(name for name, table in TABLES.items() if table.tag == tag)}
        return [rule for rule in self.rules.values() if rule.subjects.language in tables]


def short_names(rule_ids: Iterable[str]) -> set[str]:
    return {rule_id.rpartition(".")[2] for rule_id in rule_ids}


def no_such(argument: str, name: str, known: Iterable[str]) -> CodetrayError:
    error = unknown(argument, name, known)
    return invalid(argument, f"{error.message} {error.suggestion or ''}".strip())
