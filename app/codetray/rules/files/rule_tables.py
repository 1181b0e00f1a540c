"""Reading the `where` tables of one file."""

from collections.abc import Iterator
from dataclasses import replace

from codetray.contract.rules import SEVERITIES
from codetray.rules.files.aliases import Aliases
from codetray.rules.files.rulebook import Rule, Subjects
from codetray.rules.files.tables import TomlTable
from codetray.rules.language.errors import RuleFileError, unknown
from codetray.rules.language.lints import lint
from codetray.rules.language.parser import parse
from codetray.rules.language.vocabulary import DEFINITION_KINDS, SHAPE_NAMES, TABLES

RULE_TABLES = ("refs", "shape", "default", *TABLES)
_KEYS = ("id", "severity", "expr", "message", "rationale")


def read_rules(top: TomlTable, fragment: str | None, aliases: Aliases) -> Iterator[Rule]:
    """Yield a file's rules in the order that they are written.

    A rule with an error is reported, and is yielded without an expression.
    """
    rows = []
    for table, subjects in _subject_tables(top):
        with table.reporting():
            rows += [(row, subjects, number) for number, row in enumerate(table.tables("where"))]
            table.allow(["where"])
    for row, subjects, number in sorted(rows, key=lambda found: found[0].offset):
        with row.reporting():
            name = row.id() if fragment or "id" in row.values else None
            name = f"{fragment}.{name}" if fragment else name
            rule_id = f"{row.name.removesuffix('.where')}.{name or f'where_{number}'}"
            yield _completed(Rule(rule_id, name, subjects, row.file.path, row.line()), row, fragment, aliases)


def _completed(rule: Rule, row: TomlTable, fragment: str | None, aliases: Aliases) -> Rule:
    try:
        row.allow(_KEYS)
        if (severity := row.text("severity") or "error") not in SEVERITIES:
            raise unknown("severity", severity, SEVERITIES)
        rule = replace(
            rule,
            severity="warn" if severity == "warn" else "error",
            text=row.required("expr"),
            message=row.text("message"),
            rationale=row.text("rationale"),
        )
        text, errors = aliases.expand(rule.text, row, fragment)
        for table, error in errors:
            table.report(error, rule_id=rule.id)
        if errors:
            return rule
        language = rule.subjects.language
        expression = parse(text, TABLES[language].kinds if language else DEFINITION_KINDS)
    except RuleFileError as error:
        row.report(error, rule_id=rule.id)
        return rule
    for warning in lint(expression, "reference" if rule.subjects.are_references else "definition"):
        row.report(warning, "warn", rule.id)
    return replace(rule, expression=expression)


def _subject_tables(top: TomlTable) -> Iterator[tuple[TomlTable, Subjects]]:
    for key in (key for key in top.values if key in RULE_TABLES):
        with top.reporting():
            if key in TABLES:
                yield from _below(top.table(key), key, TABLES[key].kinds | {"refs", "shape"})
            elif key == "default":
                yield from _below(top.table(key), None, DEFINITION_KINDS)
            else:
                yield from _of_key(top, key, None)


def _below(
    table: TomlTable, language: str | None, keys: frozenset[str]
) -> Iterator[tuple[TomlTable, Subjects]]:
    for key in table.values:
        with table.reporting():
            if key not in keys:
                raise _located(unknown("kind", key, keys), table, key)
            yield from _of_key(table, key, language)


def _of_key(parent: TomlTable, key: str, language: str | None) -> Iterator[tuple[TomlTable, Subjects]]:
    table = parent.table(key)
    if key != "shape":
        yield table, Subjects(language, kind=None if key == "refs" else key)
        return
    for shape in table.values:
        with table.reporting():
            if shape not in SHAPE_NAMES:
                raise _located(unknown("shape", shape, SHAPE_NAMES), table, shape)
            yield table.table(shape), Subjects(language, shape=shape)


def _located(error: RuleFileError, table: TomlTable, key: str) -> RuleFileError:
    return RuleFileError(error.message, error.suggestion, f"{table.name}.{key}")
