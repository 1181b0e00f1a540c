"""The rule that forbids an arrow of the window's map, tried on the code as it is."""

from codetray.analysis.batches import each
from codetray.analysis.paging import Answer
from codetray.analysis.snapshot import Snapshot
from codetray.contract.code_map import DraftBan, DraftRule, Members
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.phrases import listed
from codetray.contract.rules import ROOT_FILE
from codetray.overview.boxes import code_in, folder_around, holds
from codetray.overview.survey import Survey
from codetray.rules.checker import Checker
from codetray.rules.files.loading import load
from codetray.rules.files.rulebook import short_names
from codetray.rules.files.writing import RuleSide, as_glob, ban_expression, ban_text


def answer(snapshot: Snapshot, request: DraftBan) -> Answer[None, DraftRule]:
    survey, book = Survey(snapshot, ""), snapshot.rulebook
    source, target = _side(survey, request.source), _side(survey, request.target)
    for rule in book.rules.values():
        if rule.text == ban_expression(source, target):
            message = f"The rule {rule.id} forbids this already, at {rule.file_path}:{rule.line}."
            raise CodetrayError(Code.INVALID_STATUS, message)
    text = ban_text(source, target, short_names(book.rules))
    draft = load({ROOT_FILE: text})
    draft.excludes = book.excludes
    checker = Checker(snapshot.root, draft, tuple(draft.rules.values()), is_reused=False)

    def is_source(path: str) -> bool:
        return holds(request.source, path)

    def check(_: object) -> tuple[()]:
        checker.check(snapshot.graph, is_source)
        return ()

    def result(_: object) -> DraftRule:
        return DraftRule(text, sum(len(one.violations) for one in checker.findings(is_source).values()))

    return Answer(each([draft], check, "rule"), lambda _: (), result)


def _side(survey: Survey, members: Members) -> RuleSide:
    """Describe a box. If it has all the files that are directly in a folder, it stands for later ones too."""
    folder = folder_around(members)
    own = {one.path for one in code_in(survey, (folder,)) if "/" not in one.path[len(folder) :]}
    if len(members) > 1 and own == set(members):
        return RuleSide(f"the files in {as_glob(folder) or 'the top folder'}", [f"{as_glob(folder)}*"])
    names = [as_glob(one.removesuffix("/")) for one in members]
    return RuleSide(listed(names, most=2), [as_glob(one) + "**" * one.endswith("/") for one in members])
