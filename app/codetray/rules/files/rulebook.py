"""The merged rules, views and profiles of a set of rule files."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from codetray.contract.errors import CodetrayError, invalid
from codetray.contract.rules import Problem, Severity
from codetray.graph.facts import SHAPES
from codetray.rules.language.errors import unknown
from codetray.rules.language.expressions import (
    Acyclic,
    Attribute,
    Expression,
    Node,
    PatternTest,
    RegexTest,
    Required,
    walk,
)
from codetray.rules.language.regexes import TextPredicate
from codetray.rules.language.vocabulary import TABLE_OF_TAG, TABLES, Dialect, dialect_of
from codetray.system.lazy import lazy_property

Expectation = Literal["reachable", "no_path", "all_paths_via"]


class Subjects(NamedTuple):
    """What a rule applies to: references, unless a `kind`, a `shape` or a `workspace` table is given.

    `language` is the name of a table.
    """

    language: str | None = None
    kind: str | None = None
    shape: str | None = None
    workspace: Literal["symbol", "group", "path"] | None = None

    @property
    def are_references(self) -> bool:
        return not (self.kind or self.shape or self.workspace)

    @property
    def dialect(self) -> Dialect:
        subject = (
            "reference" if self.are_references else "group" if self.workspace == "group" else "definition"
        )
        return dialect_of(self.language)._replace(subject=subject, is_workspace=bool(self.workspace))


class Grouping(NamedTuple):
    """How a `workspace.group` rule makes its subjects. The groups with the `ignored` keys are left out."""

    members: Expression
    keys: tuple[Attribute, ...]
    ignored: frozenset[tuple[str, ...]]


class PathQuery(NamedTuple):
    """What a `workspace.path` rule expects of the paths from the definitions that its expression selects."""

    expect: Expectation
    targets: Expression
    targets_text: str
    via: Expression | None
    relations: frozenset[str]
    require_non_empty: bool
    max_depth: int
    max_symbols: int
    max_edges: int
    min_coverage: int


@dataclass(frozen=True, eq=False)
class Rule:
    """One rule of a rule file.

    It is broken if it has no `expression`. `name` is its id without the table, if it was given one.
    `patterns` has each test that should match something in the repository, with its line.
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
    plan: Grouping | PathQuery | None = None
    patterns: tuple["WrittenPattern", ...] = ()
    allows_empty: bool = False  # Nobody is told if it applies to nothing.
    left_out: frozenset[str] = frozenset()  # Those of its `ids` that a profile or a filter did not select.

    @lazy_property
    def ids(self) -> frozenset[str]:
        """The ids that its violations may have. Those of a `default` rule start with their language."""
        return frozenset({self.id, *map(self.id_in, TABLE_OF_TAG)})

    @property
    def spans_files(self) -> bool:
        """Whether an edit can bring in a violation in a file that has nothing to do with the edited one."""
        return bool(self.subjects.workspace) or any(isinstance(one, Acyclic | Required) for one in self.nodes)

    @property
    def nodes(self) -> list[Node]:
        """The nodes of all its expressions."""
        expressions = (self.expression, *(one for one in self.plan or () if isinstance(one, Expression)))
        return [node for one in expressions for node in walk(one)]

    def id_in(self, tag: str) -> str:
        """Return the id of its violations in the files of one language."""
        table, _, rest = self.id.partition(".")
        has_kind = tag in TABLE_OF_TAG and self.subjects.kind in TABLES[TABLE_OF_TAG[tag]].kinds
        return f"{TABLE_OF_TAG[tag]}.{rest}" if table == "default" and has_kind else self.id

    def is_called(self, name: str) -> bool:
        return is_named(self.ids, name)


class WrittenPattern(NamedTuple):
    """A pattern or a glob, with its line. `alternatives` are all that OR joins it with, and itself."""

    test: PatternTest | RegexTest
    line: int
    alternatives: tuple[PatternTest | RegexTest, ...]


class Profile(NamedTuple):
    enable: tuple[TextPredicate, ...]
    disable: tuple[TextPredicate, ...]

    def keeps(self, ids: Collection[str]) -> bool:
        is_enabled = not self.enable or any(any(map(search, ids)) for search in self.enable)
        return is_enabled and not any(any(map(search, ids)) for search in self.disable)


class Selector(NamedTuple):
    """A pattern for definitions in the files whose paths start with `prefix`, and where it is written."""

    text: str
    prefix: str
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
    prefix: str  # What the paths of its files start with.
    intent: str | None
    summary: str | None
    sections: tuple[Section, ...]


@dataclass(eq=False)
class Rulebook:
    rules: dict[str, Rule] = field(default_factory=dict)
    views: dict[str, ViewPlan] = field(default_factory=dict)
    profiles: dict[str, Profile] = field(default_factory=dict)
    excludes: TextPredicate | None = None
    min_coverage: int = 100
    problems: list[Problem] = field(default_factory=list)

    @property
    def selectors(self) -> list[Selector]:
        return [one for view in self.views.values() for part in view.sections for one in part.selectors]

    def select(self, profile: str | None, name: str | None, severity: str | None) -> tuple[Rule, ...]:
        if profile and profile not in self.profiles:
            raise no_such("profile", profile, self.profiles)
        if name and not any(rule.is_called(name) for rule in self.rules.values()):
            raise no_such("rule", name, short_names(self.rules))

        def keeps(ids: Collection[str]) -> bool:
            return (not profile or self.profiles[profile].keeps(ids)) and (not name or is_named(ids, name))

        selected = []
        for rule in (one for one in self.rules.values() if severity in (None, one.severity)):
            left_out = frozenset(one for one in rule.ids if not keeps({rule.id, one}))
            if left_out != rule.ids:
                selected.append(replace(rule, left_out=left_out) if left_out else rule)
        return tuple(selected)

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
        of_workspace = (rule for rule in rules if rule.subjects.workspace == "symbol" and kind != "comment")
        return [*chosen, *of_workspace]

    def _of_language(self, tag: str) -> list[Rule]:
        tables = {None, *(name for name, table in TABLES.items() if table.tag == tag)}
        return [rule for rule in self.rules.values() if rule.subjects.language in tables]


def is_named(ids: Iterable[str], name: str) -> bool:
    """Return whether a name is one of these ids, or the part of one that follows any of its dots."""
    return any(f".{one}".endswith(f".{name}") for one in ids)


def short_names(rule_ids: Iterable[str]) -> set[str]:
    return {rule_id.rpartition(".")[2] for rule_id in rule_ids}


def no_such(argument: str, name: str, known: Iterable[str]) -> CodetrayError:
    error = unknown(argument, name, known)
    return invalid(argument, f"{error.message} {error.suggestion or ''}".strip())
