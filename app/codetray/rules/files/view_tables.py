"""Reading the `views` tables of one file."""

import posixpath
from collections.abc import Mapping

from codetray.rules.files.rulebook import Rule, Section, Selector, ViewPlan, short_names
from codetray.rules.files.tables import TomlTable
from codetray.rules.language.errors import RuleFileError, did_you_mean, quoted

_VIEW_KEYS = ("id", "title", "scope", "intent", "summary", "boundaries", "gotchas")
_BOUNDARY_KEYS = ("id", "owns", "forbids", "rationale", "symbols", "rules", "forbid_rules")
_GOTCHA_KEYS = ("id", "rationale", "symbols", "rules", "check")


def read_view(table: TomlTable, folder: str, rules: Mapping[str, Rule]) -> ViewPlan:
    """Read one view's table. `folder` is the folder of the rule file."""
    table.allow(_VIEW_KEYS)
    written = table.text("scope") or "."
    scope = posixpath.normpath(posixpath.join(folder, written))
    if scope.partition("/")[0] in ("", ".."):
        raise RuleFileError(f"The scope {quoted(written)} lies outside the folder.", near="scope")
    # A scope that is spelled out is the start of a path, so `ship` takes in `ship.rs` as well as `ship/`.
    prefix = "" if scope == "." else f"{scope}/" if written == "." or written.endswith("/") else scope
    sections = []
    for key, is_gotcha in (("boundaries", False), ("gotchas", True)):
        for row in table.tables(key):
            with row.reporting():
                sections.append(_section(row, is_gotcha, prefix, rules))
    title, intent, summary = map(table.text, ("title", "intent", "summary"))
    return ViewPlan(table.id(), title, table.file.path, scope, prefix, intent, summary, tuple(sections))


def _section(row: TomlTable, is_gotcha: bool, prefix: str, rules: Mapping[str, Rule]) -> Section:
    row.allow(_GOTCHA_KEYS if is_gotcha else _BOUNDARY_KEYS)
    needed = ("symbols", "rules", "check") if is_gotcha else ("owns", "rationale")
    if not any(map(row.values.get, needed)):
        raise RuleFileError(f"`{row.id()}` needs one of: {', '.join(needed)}.")
    return Section(
        id=row.id(),
        is_gotcha=is_gotcha,
        owns=row.texts("owns"),
        forbids=row.texts("forbids"),
        rationale=row.required("rationale") if is_gotcha else row.text("rationale"),
        check=row.text("check"),
        selectors=tuple(
            Selector(text, prefix, row.file.path, row.line(text)) for text in row.texts("symbols")
        ),
        rules=tuple(_full_id(name, row, rules) for name in row.texts("rules")),
        forbid_rules=tuple(_full_id(name, row, rules) for name in row.texts("forbid_rules")),
    )


def _full_id(name: str, row: TomlTable, rules: Mapping[str, Rule]) -> str:
    found = [name] if name in rules else [rule.id for rule in rules.values() if rule.is_called(name)]
    if len(found) == 1:
        return found[0]
    if found:
        error = RuleFileError(
            f"Several rules are called {quoted(name)}.", f"Write {' or '.join(found)}.", name
        )
    else:
        advice = did_you_mean(name, short_names(rules)) or "Add that rule, or remove its name."
        error = RuleFileError(f"No rule is called {quoted(name)}.", advice, name)
    row.report(error, "warn")
    return name
