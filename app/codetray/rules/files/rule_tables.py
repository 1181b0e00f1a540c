"""Reading the tables of one file whose subjects are references or definitions."""

from collections.abc import Iterator

from codetray.rules.files.rule_reader import Draft, RuleReader, with_expr
from codetray.rules.files.rulebook import Rule, Subjects
from codetray.rules.files.tables import TomlTable
from codetray.rules.language.errors import RuleFileError, unknown
from codetray.rules.language.vocabulary import SHAPE_NAMES, TABLES, VISIBILITIES, dialect_of

RULE_TABLES = ("refs", "shape", "default", *TABLES)
_DOC_COMMENT = "require_doc_comment"


def read_rules(top: TomlTable, reader: RuleReader) -> Iterator[Rule]:
    for table, subjects in _subject_tables(top):
        with table.reporting():
            yield from reader.rows(table.tables("where"), subjects, ["expr"], with_expr)
            if _DOC_COMMENT in table.values and not subjects.are_references:
                yield reader.finished(reader.draft(table, _DOC_COMMENT, subjects), _with_doc_comment)
            table.allow(["where"] if subjects.are_references else ["where", _DOC_COMMENT])


def _with_doc_comment(draft: Draft) -> Rule:
    visibility = draft.row.choice(_DOC_COMMENT, ("any", *VISIBILITIES))
    return with_expr(draft, f"visibility = {visibility} => " * (visibility != "any") + "documented()")


def _subject_tables(top: TomlTable) -> Iterator[tuple[TomlTable, Subjects]]:
    for key in (key for key in top.values if key in RULE_TABLES):
        with top.reporting():
            if key in TABLES:
                yield from _below(top.table(key), key, dialect_of(key).kinds | {"refs", "shape"})
            elif key == "default":
                yield from _below(top.table(key), None, dialect_of(None).kinds)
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
        yield table, Subjects(language, kind=None if key == "refs" else dialect_of(language).kind(key))
        return
    for shape in table.values:
        with table.reporting():
            if shape not in SHAPE_NAMES:
                raise _located(unknown("shape", shape, SHAPE_NAMES), table, shape)
            yield table.table(shape), Subjects(language, shape=shape)


def _located(error: RuleFileError, table: TomlTable, key: str) -> RuleFileError:
    return RuleFileError(error.message, error.suggestion, f"{table.name}.{key}")
