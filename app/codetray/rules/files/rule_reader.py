"""Reading one rule from its table, whatever its subjects are."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from codetray.contract.rules import SEVERITIES
from codetray.rules.files.aliases import Aliases
from codetray.rules.files.placeholders import unknown_placeholders
from codetray.rules.files.rulebook import Rule, Subjects, WrittenPattern
from codetray.rules.files.tables import TomlTable
from codetray.rules.language.attributes import misspelt_attribute
from codetray.rules.language.errors import RuleFileError
from codetray.rules.language.expressions import (
    Attribute,
    Comparison,
    Constant,
    Expression,
    Logic,
    Node,
    PatternTest,
    RegexTest,
    parts,
)
from codetray.rules.language.lints import can_never_match, lint
from codetray.rules.language.parser import parse
from codetray.rules.language.vocabulary import Dialect

_COMMON_KEYS = ("id", "severity", "message", "rationale", "allow_empty")


class _ReportedError(Exception):
    """A rule is broken, and its problems say why already."""


class Draft:
    """A rule while it is being read from its `row`."""

    def __init__(self, rule: Rule, row: TomlTable, reader: "RuleReader") -> None:
        self.rule = rule
        self.row = row
        self._reader = reader

    def expression(self, text: str, dialect: Dialect | None = None) -> Expression:
        """Parse one of the rule's expressions, report its warnings, and note its patterns."""
        row, rule = self.row, self.rule
        dialect = dialect or rule.subjects.dialect
        text, errors = self._reader.aliases.expand(text, row, self._reader.fragment)
        for table, error in errors:
            table.report(error, rule_id=rule.id)
        if errors:
            raise _ReportedError
        expression = parse(text, dialect)
        for warning in lint(expression, (dialect.subject,)):
            row.report(warning, "warn", rule.id)
        if not rule.allows_empty:
            self.rule = replace(rule, patterns=(*rule.patterns, *self._patterns(expression)))
        return expression

    def _patterns(self, node: Node | None) -> Iterator[WrittenPattern]:
        choices = _alternatives(node)
        tests = tuple(filter(None, map(_meant_to_match, choices)))
        for test in tests:
            yield WrittenPattern(test, self.row.line(test.expected), tests)
        for part in (part for one in choices for part in parts(one)):
            yield from self._patterns(part)


class RuleReader:
    """Reads the rules of one file, which is the root file if `fragment` is None."""

    def __init__(self, fragment: str | None, aliases: Aliases) -> None:
        self.fragment = fragment
        self.aliases = aliases

    def rows(
        self,
        rows: list[TomlTable],
        subjects: Subjects,
        keys: Collection[str],
        finish: Callable[[Draft], Rule],
    ) -> Iterator[Rule]:
        """Yield a rule for each row. `finish` reads its `keys`, which are those that not every rule has.

        A rule with an error is reported, and is yielded without an expression.
        """
        for number, row in enumerate(rows):
            with row.reporting():
                name = row.id() if self.fragment or "id" in row.values else None
                draft = self.draft(row, name, subjects, unnamed=f"where_{number}")
                yield self.finished(draft, lambda draft: finish(_with_common_keys(draft, keys)))

    def draft(self, row: TomlTable, name: str | None, subjects: Subjects, unnamed: str = "") -> Draft:
        name = f"{self.fragment}.{name}" if self.fragment else name
        rule_id = f"{row.name.removesuffix('.where')}.{name or unnamed}"
        return Draft(Rule(rule_id, name, subjects, row.file.path, row.line()), row, self)

    def finished(self, draft: Draft, finish: Callable[[Draft], Rule]) -> Rule:
        try:
            return finish(draft)
        except RuleFileError as error:
            draft.row.report(error, rule_id=draft.rule.id)
        except _ReportedError:
            pass
        return replace(draft.rule, patterns=())


def with_expr(draft: Draft, text: str | None = None) -> Rule:
    """Return a draft's rule with its `expr`, or with the expression `text` in place of that."""
    draft.rule = replace(draft.rule, text=text or draft.row.required("expr"))
    expression = draft.expression(draft.rule.text)
    return replace(draft.rule, expression=expression)


def _with_common_keys(draft: Draft, own_keys: Collection[str]) -> Draft:
    row = draft.row
    row.allow((*_COMMON_KEYS, *own_keys))
    draft.rule = rule = replace(
        draft.rule,
        severity=row.choice("severity", SEVERITIES, "error"),
        message=row.text("message"),
        rationale=row.text("rationale"),
        allows_empty=row.flag("allow_empty", default=False),
    )
    for warning in unknown_placeholders(rule.message or "", rule.subjects):
        row.report(warning, "warn", rule.id)
    return draft


def _alternatives(node: Node | None) -> list[Node]:
    """Return what a node joins by OR, however it is bracketed, or else just that node."""
    if isinstance(node, Logic) and node.operator == "OR":
        return [one for operand in node.operands for one in _alternatives(operand)]
    return [] if node is None else [node]


def _meant_to_match(node: Node) -> PatternTest | RegexTest | None:
    """Return a node as a test that should match some moniker or path, unless a lint has warned of it."""
    match node:
        case PatternTest():
            return None if can_never_match(node) else node
        case RegexTest(left=Attribute(field="path")) if node.is_glob or not node.search(""):
            return node  # A library's path is empty, so what matches that needs no file.
        case Comparison(left=Attribute(field="path") as left, right=Constant(value=str(path))):
            is_plain = path and "*" not in path and not misspelt_attribute(path)
            return RegexTest(node.text, left, path.__eq__, False, path, is_glob=True) if is_plain else None
    return None
