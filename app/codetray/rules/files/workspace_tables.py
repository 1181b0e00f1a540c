"""Reading the `workspace` tables of one file, whose rules look at the whole repository at once."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import get_args

from codetray.rules.files.rule_reader import Draft, RuleReader, with_expr
from codetray.rules.files.rulebook import Expectation, Grouping, PathQuery, Rule, Subjects
from codetray.rules.files.tables import TomlTable
from codetray.rules.language.attributes import ATTRIBUTE, attribute, is_available, type_of
from codetray.rules.language.errors import RuleFileError, quoted, unknown, unsupported
from codetray.rules.language.expressions import Attribute
from codetray.rules.language.vocabulary import REFERENCE_KINDS

_MIN_COVERAGE = "min_linkage_coverage"
_PERCENT = range(101)
_POSITIVE = range(1, 1_000_000_001)
_MOST_GROUP_KEYS = 16
_GROUP_KEYS = ("expr", "members", "group_by", "suppress")
_PATH_LIMITS = {"max_depth": 12, "max_symbols": 10_000, "max_edges": 50_000}
# One search serves all the pairs of ends, so `max_pairs` has nothing to limit.
_PATH_KEYS = (
    *("from", "to", "via", "expect", "relation", "require_non_empty", "min_coverage", "max_pairs"),
    *_PATH_LIMITS,
)
_OTHER_GROUP_KEYS = {
    "name": Attribute((), "full_name"),
    "lang": Attribute((), "segment", "lang"),
    "source.root": Attribute((), "root"),
}


def read_min_coverage(top: TomlTable, default: int) -> int:
    return top.table("workspace").number(_MIN_COVERAGE, default, _PERCENT)


def read_workspace_rules(top: TomlTable, reader: RuleReader, min_coverage: int) -> Iterator[Rule]:
    with top.reporting():
        workspace = top.table("workspace")
        with workspace.reporting():
            yield from reader.rows(
                _where(workspace, "symbol"), Subjects(workspace="symbol"), ["expr"], with_expr
            )
        with workspace.reporting():
            yield from reader.rows(
                _where(workspace, "group"), Subjects(workspace="group"), _GROUP_KEYS, _group
            )
        with workspace.reporting():
            finish = partial(_path, min_coverage=min_coverage)
            yield from reader.rows(workspace.tables("path"), Subjects(workspace="path"), _PATH_KEYS, finish)
        with workspace.reporting():
            of_root = () if reader.fragment else (_MIN_COVERAGE, "source_group")
            workspace.allow(("symbol", "group", "path", *of_root))
            _check_source_groups(workspace.tables("source_group"))


def _where(workspace: TomlTable, key: str) -> list[TomlTable]:
    table = workspace.table(key)
    with table.reporting():
        table.allow(["where"])
    return table.tables("where")


def _check_source_groups(rows: list[TomlTable]) -> None:
    """Refuse a root that names its source set, since that would change monikers.

    Any other only says which folders may use each other, and Codetray follows the imports for that.
    """
    for row in rows:
        with row.reporting():
            row.allow(["roots"])
            roots = row.values.get("roots")
            if isinstance(roots, list) and any(isinstance(one, dict) and "srcset" in one for one in roots):
                raise unsupported("key of a source group", "srcset")


def _group(draft: Draft) -> Rule:
    row = draft.row
    keys = tuple(map(_group_key, row.texts("group_by")))
    if not 0 < len(keys) <= _MOST_GROUP_KEYS:
        message = f"`group_by` needs from 1 to {_MOST_GROUP_KEYS} attributes."
        raise RuleFileError(message, 'Write it as group_by = ["lang", "name"].', "group_by")
    ignored = set()
    for one in row.tables("suppress"):
        one.allow(["values"])
        if len(values := one.texts("values")) != len(keys):
            raise RuleFileError("`values` needs one text for each attribute of `group_by`.", near="values")
        ignored.add(values)
    members = draft.expression(row.required("members"), Subjects(workspace="symbol").dialect)
    return replace(with_expr(draft), plan=Grouping(members, keys, frozenset(ignored)))


def _group_key(text: str) -> Attribute:
    if text in _OTHER_GROUP_KEYS:
        return _OTHER_GROUP_KEYS[text]
    key = (written := ATTRIBUTE.fullmatch(text)) and attribute(written)
    if not key or type_of(key) != "text" or not is_available(key, "definition"):
        raise RuleFileError(
            f"Definitions cannot be grouped by {quoted(text)}.", "Name a text attribute.", text
        )
    return key


def _path(draft: Draft, min_coverage: int) -> Rule:
    row = draft.row
    expect: Expectation = row.choice("expect", get_args(Expectation))
    if "via" in row.values and expect != "all_paths_via":
        raise RuleFileError('Only expect = "all_paths_via" takes a `via`.', near="via")
    ends = {key: row.required(key) for key in ("from", "to", "via")[: 2 + (expect == "all_paths_via")]}
    text = " ".join([expect, *(f"{key} ({written})" for key, written in ends.items())])
    draft.rule = replace(draft.rule, text=text)
    relations = row.texts("relation") or ("calls", "method_call")
    for kind in (kind for kind in relations if kind not in REFERENCE_KINDS):
        raise unknown("relation", kind, REFERENCE_KINDS)
    selections = {key: draft.expression(written) for key, written in ends.items()}
    query = PathQuery(
        expect=expect,
        targets=selections["to"],
        targets_text=ends["to"],
        via=selections.get("via"),
        relations=frozenset(relations),
        require_non_empty=row.flag("require_non_empty", default=False),
        min_coverage=row.number("min_coverage", min_coverage, _PERCENT),
        **{key: row.number(key, default, _POSITIVE) for key, default in _PATH_LIMITS.items()},
    )
    return replace(draft.rule, expression=selections["from"], plan=query)
