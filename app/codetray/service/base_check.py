"""`codetray check --base`: leaving out the violations that the code already had."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from codetray.contract.errors import Code, CodetrayError
from codetray.contract.phrases import count
from codetray.contract.rules import CheckOptions, RuleReport, Violation
from codetray.graph.graph import Graph, Sources
from codetray.repos import git, refs
from codetray.repos.differences import merge_base
from codetray.rules import report
from codetray.rules.baseline import Placed, Version, brought_in, comparable, one_per_cycle
from codetray.rules.checker import Checker
from codetray.rules.cycle_findings import imports_of

# As in git, a file that keeps this share of its lines under another name was renamed.
_LIKE_WHEN_RENAMED = 0.5


class Base(NamedTuple):
    """The commit where the checked code parted from the ref with this `name`."""

    root: Path
    ref: refs.Ref
    name: str

    @staticmethod
    def find(root: Path, branch: refs.Ref | None, options: CheckOptions) -> "Base":
        try:
            commit, _ = merge_base(root, branch or refs.find(root, "HEAD"), options.branch, options.base)
        except CodetrayError as error:
            if git.run(root, "rev-parse", "--is-shallow-repository") != b"true\n":
                raise
            advice = "This clone is shallow: fetch the base, and the history that leads to it."
            raise CodetrayError(error.code, f"{error.message} {advice}", **error.details) from None
        if commit is None:
            raise CodetrayError(Code.GIT_ERROR, f"{root} has no commit at {options.base} to compare with.")
        return Base(root, refs.Ref(commit, commit), f"{commit[:12]}, the merge base with {options.base}")

    def without_old(
        self,
        found: RuleReport,
        checker: Checker,
        graph: Graph,
        keeps: Callable[[str], bool] | None,
        read_earlier: Callable[[], Graph],
    ) -> RuleReport:
        """Return the report of a checker that has seen every file, with only the violations that are new."""
        new = self._new(checker, graph, read_earlier()) if found.violations else []
        shown = one_per_cycle([one for one in new if keeps is None or keeps(one[0])])
        old = _count_old(found.violations, [one for _, one in new])
        notice = f"Left out {count(old, 'old violation')}, as of {self.name}."
        # A rule with nothing but old violations is one that the change keeps to.
        rules = (replace(one, status="holds", violations=0) if one.violations else one for one in found.rules)
        found = replace(found, rules=tuple(rules), old_violations=old, notices=(*found.notices, notice))
        return report.recount(found, shown)

    def _new(self, checker: Checker, graph: Graph, earlier: Graph) -> list[Placed]:
        violations, changed = comparable(checker), _changed(earlier.sources, graph.sources)
        at_base = Checker(self.root, checker.book, checker.rules, is_reused=False)
        at_base.check(earlier, changed.union(path for path, _ in violations).__contains__)
        before = _version(earlier, comparable(at_base), {})
        gone = {path for path, _ in before.violations if path not in graph.sources.languages}
        come = {path for path, _ in violations if path not in earlier.sources.languages}
        return brought_in(before, _version(graph, violations, _renames(earlier, gone, graph, come)), changed)


def _count_old(every: Iterable[Violation], new: Collection[Violation]) -> int:
    closing = {imports_of(one)[0] for one in new if one.cycle}
    return (Counter(one for one in every if closing.isdisjoint(imports_of(one))) - Counter(new)).total()


def _changed(earlier: Sources, later: Sources) -> set[str]:
    return {path for path in {*earlier.languages, *later.languages} if earlier.text(path) != later.text(path)}


def _version(graph: Graph, violations: list[Placed], renames: Mapping[str, str]) -> Version:
    def earlier_path(path: str) -> str:
        return renames.get(path, path)

    def definition(placed: Placed) -> Hashable | None:
        for unit in graph.units([placed[0]]):
            for number, symbol in enumerate(unit.symbols):
                if number and symbol.start_line == placed[1].line:
                    names = (unit.symbols[outer].name for outer in unit.outwards(number) if outer)
                    return earlier_path(unit.path), *names
        return None

    lines = cache(lambda path: (graph.sources.text(path) or "").split("\n"))
    return Version(violations, lines, earlier_path, definition)


def _renames(earlier: Graph, gone: Collection[str], later: Graph, come: Collection[str]) -> dict[str, str]:
    """Return the earlier path of each renamed file. git would not know of one that is not staged."""
    old = {path: _distinct_lines(earlier, path) for path in sorted(gone)}
    holders = defaultdict(list)
    for path, lines in old.items():
        for line in lines:
            holders[line].append(path)
    pairs = []
    for path in come:
        lines = _distinct_lines(later, path)
        shared = Counter(holder for line in lines for holder in holders.get(line, ()))
        pairs += [(-same / max(len(lines), len(old[other])), path, other) for other, same in shared.items()]
    renames: dict[str, str] = {}
    for unlikeness, path, other in sorted(pairs):
        if -unlikeness >= _LIKE_WHEN_RENAMED and path not in renames and other in old:
            renames[path] = other
            del old[other]
    return renames


def _distinct_lines(graph: Graph, path: str) -> set[str]:
    return set(map(str.strip, (graph.sources.text(path) or "").split("\n"))) - {""}
