"""The first rule file that the window offers for a repository with none."""

from codetray.analysis.paging import Answer, Page
from codetray.analysis.snapshot import Snapshot
from codetray.contract.first_rules import DraftFirstRules, FirstRules
from codetray.contract.rules import ROOT_FILE
from codetray.overview.first_rules.proposal import propose


def answer(snapshot: Snapshot, request: DraftFirstRules) -> Answer[FirstRules, FirstRules]:
    def result(page: Page[FirstRules]) -> FirstRules:
        unfinished = FirstRules(file_path=str(snapshot.root / ROOT_FILE), text="", rules=())
        return page.items[0] if page.items else unfinished

    return Answer(propose(snapshot.root, snapshot.graph), lambda _: (), result)
