"""The rule violations that a change brings in, as opposed to those that it only moves or leaves."""

from collections.abc import Callable, Hashable, Mapping
from functools import cache, partial

from codetray.analysis.comparison import SnapshotComparison
from codetray.analysis.snapshot import Snapshot
from codetray.contract.phrases import count, one_line
from codetray.contract.rules import Violation
from codetray.features.review_changes.matching import Matching
from codetray.features.review_changes.outlines import FileOutline
from codetray.languages.registry import is_layout_file, module_name
from codetray.repos.region import parents
from codetray.rules.baseline import Placed, Version, brought_in, comparable, one_per_cycle
from codetray.rules.files.loading import rule_paths


def new_violations(comparison: SnapshotComparison, matching: Matching) -> list[Violation]:
    """Return the violations that were not there before."""
    before, after = comparison.before, comparison.after
    if not after.rulebook.rules or not comparison.paths:
        return []
    found = _violations(after, _concerned(comparison, matching))
    if not found:
        return []
    earlier = _violations(before, {*comparison.paths, *(path for path, _ in found)}.__contains__)

    def definition(outlines: Mapping[str, FileOutline], placed: Placed) -> Hashable | None:
        """Return the earlier self of the definition that starts where a violation does, if there is one."""
        outline = outlines.get(placed[0])
        for part in outline.root.walk() if outline else ():
            if placed[1].line in ((part.definition.line, part.lines.start) if part.definition else (None,)):
                return matching.predecessors.get(part, part)
        return None

    old = Version(earlier, cache(before.lines), lambda path: path, partial(definition, matching.before))
    new = Version(found, cache(after.lines), matching.earlier_path, partial(definition, matching.after))
    return one_per_cycle(brought_in(old, new, comparison.paths))


def rule_problems(comparison: SnapshotComparison) -> list[str]:
    """Return a notice if a mistake in a rule file keeps rules from running, lest they seem to hold."""
    errors = [one for one in comparison.after.rulebook.problems if one.severity == "error"]
    if not errors or not comparison.paths:
        return []
    first = f"{errors[0].file_path}:{errors[0].line}: {one_line(errors[0].message)}"
    return [f"Some rules were not checked, for {count(len(errors), 'mistake')} in their files. {first}"]


def _concerned(comparison: SnapshotComparison, matching: Matching) -> Callable[[str], bool] | None:
    """Return a test for the files whose own verdicts a change can alter, or None if that could be any.

    Those are its own, those that may link differently, and those that may stand for a folder around it.
    """
    if rule_paths(comparison.paths) or any(map(is_layout_file, comparison.paths)):
        return None
    edits = (one for one in matching.edits if one.kind != "body")
    names = {part.short_name for one in edits for side in (one.old, one.new) if side for part in side.walk()}
    files = (*matching.before.values(), *matching.after.values())
    names |= {module_name(one.path, one.language) for one in files if not all(comparison.paths[one.path])}
    paths = {path for name in names for path in comparison.after.graph.sources.mentioning(name)}
    folders = {folder for path in comparison.paths for folder in parents(path)}
    return lambda path: path in paths or path.rpartition("/")[0] in folders


def _violations(snapshot: Snapshot, keeps: Callable[[str], bool] | None) -> list[Placed]:
    """Return the violations in some files, and all those of the rules that span files."""
    found = []
    for spans_files, where in ((False, keeps), (True, None)):
        if rules := tuple(one for one in snapshot.rulebook.rules.values() if one.spans_files == spans_files):
            with snapshot.checker(rules) as checker:
                checker.check(snapshot.graph, where)
                found += comparable(checker, where)
    return found
