"""The window's map: the parts of a folder, what each uses, and where that forms a cycle or breaks a rule."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from codetray.analysis.batches import Batch, each
from codetray.analysis.paging import Answer
from codetray.analysis.rule_check import RuleCheck
from codetray.analysis.snapshot import Snapshot
from codetray.contract.code_map import CodeMap, MapArrow, MapCode
from codetray.contract.rules import Violation
from codetray.graph.components import components
from codetray.overview.boxes import boxes_of, code_in, main_folder, outer_folder
from codetray.overview.survey import Survey
from codetray.repos.region import parents

# This is a violation, the file that it is in, and the files that it leads to.
_Offence = tuple[Violation, str, list[str]]


def answer(snapshot: Snapshot, request: MapCode) -> Answer[None, CodeMap]:
    survey = Survey(snapshot, "")
    members = request.members
    if not request.is_exact:
        members = main_folder(code_in(survey, members), members)
    offences: list[_Offence] = []

    def steps() -> Iterator[Batch[None]]:
        files = code_in(survey, members)
        yield from survey.link_all(files)
        if rules := snapshot.rulebook.select(None, None, None):
            check = RuleCheck(snapshot, rules, {one.path for one in files}.__contains__)

            def place(found: tuple[str, Violation]) -> tuple[()]:
                offences.append((found[1], found[0], check.target_paths(found)))
                return ()

            for batch in check.violations():
                if batch.unexamined:
                    yield Batch((), batch.unexamined)
                yield from each(batch.items, place, "violation")

    def result(_: object) -> CodeMap:
        # Reading a file can show that a tool wrote it, so the files are listed again.
        files, links = code_in(survey, members), survey.links()
        boxes = boxes_of(files, members)
        by_member = {member: at for at, box in enumerate(boxes) for member in box.members}
        # A box's generated code has no size and uses nothing, but others may use it.
        box_of = {path: at for path in survey.all_files if (at := _nearest(by_member, path)) is not None}
        uses = Counter(
            (box_of[path], target)
            for path in (one.path for one in files if one.path in links)
            for target in {box_of[one] for one in links[path].paths if one in box_of} - {box_of[path]}
        )
        broken, elsewhere = _placed(offences, box_of, uses)
        cycle_of = _cycles(uses)
        return CodeMap(
            members,
            outer_folder(survey, members),
            tuple(replace(box, violations=elsewhere[at]) for at, box in enumerate(boxes)),
            tuple(
                MapArrow(*ends, number, cycle_of[ends[0]] == cycle_of[ends[1]], tuple(sorted(broken[ends])))
                for ends, number in sorted(uses.items())
            ),
            files_read=sum(one.path in links for one in files),
            total_files=len(files),
            has_rule_errors=any(one.severity == "error" for one in snapshot.rulebook.problems),
        )

    return Answer(steps(), lambda _: (), result)


def _nearest(by_member: Mapping[str, int], path: str) -> int | None:
    members = (path, *(f"{folder}/" for folder in parents(path)))
    return next((by_member[one] for one in members if one in by_member), None)


def _placed(
    offences: list[_Offence], box_of: Mapping[str, int], arrows: Mapping[tuple[int, int], int]
) -> tuple[defaultdict[tuple[int, int], set[str]], Counter[int]]:
    """Return the rules that each arrow breaks, and the number of each box's violations that are on none."""
    broken, elsewhere = defaultdict(set), Counter[int]()
    for violation, path, targets in offences:
        if path in box_of:
            ends = {(box_of[path], box_of[one]) for one in targets if one in box_of} & arrows.keys()
            for one in ends:
                broken[one].add(violation.rule_id)
            elsewhere[box_of[path]] += not ends
    return broken, elsewhere


def _cycles(arrows: Mapping[tuple[int, int], int]) -> dict[int, int]:
    """Return a number for each box, which it shares with those that it is in a cycle with."""
    edges = {str(source): tuple(str(to) for at, to in arrows if at == source) for source, _ in arrows}
    return {int(box): number for number, component in enumerate(components(edges)) for box in component}
