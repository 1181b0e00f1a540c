"""Finding rule files, and merging them."""

import os
import posixpath
from collections.abc import Iterable, Mapping, Sequence

from codetray.contract.rules import FRAGMENT_FILE, INLINE_FILE, ROOT_FILE, Problem
from codetray.rules.files.aliases import Aliases
from codetray.rules.files.rule_reader import RuleReader
from codetray.rules.files.rule_tables import RULE_TABLES, read_rules
from codetray.rules.files.rulebook import Profile, Rulebook
from codetray.rules.files.tables import RuleFile, TomlTable
from codetray.rules.files.view_tables import read_view
from codetray.rules.files.workspace_tables import read_min_coverage, read_workspace_rules
from codetray.rules.language.errors import RuleFileError, unknown, unsupported
from codetray.rules.language.regexes import glob_matcher, searcher
from codetray.rules.language.vocabulary import TABLES, UNSUPPORTED_TABLES

# `telemetry` and `rules` configure parts of code-moniker that check nothing, so they are never read.
_ROOT_KEYS = ("default_rules", "exclude", "profiles", "telemetry", "rules")
_FRAGMENT_KEYS = ("fragment", "enabled")
_SHARED_KEYS = ("aliases", "views", "workspace", *RULE_TABLES)
_TABLE_NAMES = {
    alias: name for name, table in reversed(TABLES.items()) for alias in (table.tag, table.language)
}


def rule_paths(paths: Iterable[str]) -> list[str]:
    """Return the rule files among `paths`, with the root file first."""
    named = [path for path in paths if path.endswith((ROOT_FILE, FRAGMENT_FILE))]
    fragments = sorted(path for path in named if _is_fragment(path) and not is_hidden(path))
    return [ROOT_FILE, *fragments] if ROOT_FILE in named else fragments


def is_hidden(path: str) -> bool:
    return "/." in f"/{path}"


def load(texts: Mapping[str, str], inline: Sequence[str] = ()) -> Rulebook:
    """Read rule files and merge them into a rulebook.

    `texts` are by path, the root file's first. An absolute path is that of a file from elsewhere. Each of the
    `inline` texts is read as a further root file, and its rules replace those that have the same ids.
    """
    book, aliases = Rulebook(), Aliases()
    roots: list[TomlTable] = []
    fragments: dict[str, TomlTable] = {}
    for path, text in texts.items():
        top = RuleFile(path, text, book.problems).top
        with top.reporting():
            if _is_fragment(path) or (path != ROOT_FILE and "fragment" in top.values):
                _add_fragment(top, fragments)
            else:
                roots.append(top)
    overlays = [RuleFile(INLINE_FILE, text, book.problems).top for text in inline]
    for top in (*roots, *overlays):
        with top.reporting():
            _read_settings(top, book)
        with top.reporting():
            aliases.define(top, None)
    for fragment, top in fragments.items():
        with top.reporting():
            aliases.define(top, fragment)
    layers = {**dict.fromkeys(roots), **{top: name for name, top in fragments.items()}}
    layers |= dict.fromkeys(overlays)
    for top, name in layers.items():
        _add_rules(top, name, aliases, book)
    for table, error in aliases.errors_in_unused():
        table.report(error)
    for top in layers:
        with top.reporting():
            _add_views(top, book)
    book.problems[:] = dict.fromkeys(book.problems)
    return book


def _is_fragment(path: str) -> bool:
    return posixpath.basename(path) == FRAGMENT_FILE


def _add_fragment(top: TomlTable, layers: dict[str, TomlTable]) -> None:
    if not top.file.is_toml:
        return
    if (fragment := top.id("fragment")) in layers:
        message = f"The fragment `{fragment}` is already in {layers[fragment].file.path}."
        raise RuleFileError(message, "Give each its own id.", "fragment")
    if top.flag("enabled"):
        layers[fragment] = top
        _check_keys(top, _FRAGMENT_KEYS)


def _read_settings(top: TomlTable, book: Rulebook) -> None:
    _check_keys(top, _ROOT_KEYS)
    exclude, profiles = top.table("exclude"), top.table("profiles")
    with exclude.reporting():
        exclude.allow(["uris"])
        book.excludes = glob_matcher(globs) if (globs := exclude.texts("uris")) else book.excludes
    with top.reporting():
        book.min_coverage = read_min_coverage(top, book.min_coverage)
    for name in profiles.values:
        profile = profiles.table(name)
        with profile.reporting():
            profile.allow(Profile._fields)
            book.profiles[name] = Profile(
                *(tuple(map(searcher, profile.texts(key))) for key in Profile._fields)
            )
    if "default_rules" in top.values and top.flag("default_rules"):
        error = RuleFileError(
            "Codetray has no built-in rules.", "Write those that you want.", "default_rules"
        )
        top.report(error, "warn")


def _check_keys(top: TomlTable, own: tuple[str, ...]) -> None:
    for key in (key for key in top.values if key not in (*own, *_SHARED_KEYS)):
        if key in UNSUPPORTED_TABLES:
            top.report(unsupported("table", key))
        elif key in _ROOT_KEYS:
            top.report(RuleFileError(f"A fragment cannot have `{key}`.", f"Move it to {ROOT_FILE}.", key))
        elif key in _TABLE_NAMES:
            top.report(RuleFileError(f"Unknown key `{key}`.", f"Did you mean `{_TABLE_NAMES[key]}`?", key))
        else:
            top.report(unknown("key", key, (*own, *_SHARED_KEYS)))


def _add_rules(top: TomlTable, fragment: str | None, aliases: Aliases, book: Rulebook) -> None:
    reader = RuleReader(fragment, aliases)
    rules = (*read_rules(top, reader), *read_workspace_rules(top, reader, book.min_coverage))
    for rule in sorted(rules, key=lambda rule: rule.line):
        if fragment and (earlier := book.rules.get(rule.id)):
            message = f"The rule `{rule.id}` is already at {earlier.file_path}:{earlier.line}."
            book.problems.append(
                Problem("error", rule.file_path, rule.line, message, "Give each its own id.")
            )
        else:
            book.rules[rule.id] = rule


def _add_views(top: TomlTable, book: Rulebook) -> None:
    folder = "" if os.path.isabs(top.file.path) else posixpath.dirname(top.file.path)
    for table in top.tables("views"):
        with table.reporting():
            view = read_view(table, folder, book.rules)
            if earlier := book.views.get(view.id):
                message = f"The view `{view.id}` is already in {earlier.file_path}."
                raise RuleFileError(message, "Give each its own id.", view.id)
            book.views[view.id] = view
