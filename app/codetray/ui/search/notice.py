"""A one-line notice of why search results may be incomplete. The host's full account is a click away."""

import re

from codetray.contract.repos import Freshness
from codetray.contract.search import SearchResults
from codetray.ui.dialogs import WIDE_SHEET, Sheet
from codetray.ui.kit.blocks import Notice
from codetray.ui.kit.controls import Button
from codetray.ui.kit.text import short_name, short_path
from codetray.ui.kit.theme import Tone

_MAX_SHOWN_LENGTH = 180
_MAX_EXPLAINED_LENGTH = 400
_JARGON = re.compile("(?i)vector|chunk|chroma|onnx|project|pause_on_battery|`")


class SearchNotice(Notice):
    """Shows the host's notices, or a summary if they are technical or would crowd out the results."""

    def __init__(self) -> None:
        why_button = Button("Why?", self._explain, "quiet")
        why_button.setAccessibleName("Why results may be missing")
        super().__init__(Tone.ACCENT, why_button)
        self.why_button = why_button
        self._notices: tuple[str, ...] = ()

    def show_notices(self, answer: SearchResults, *, paused: bool) -> None:
        self._notices = answer.notices
        whole = " ".join(answer.notices)
        fits = len(whole) <= _MAX_SHOWN_LENGTH and not answer.timed_out and not _JARGON.search(whole)
        self.why_button.setVisible(not fits)
        self.say(whole if fits else _summary(answer, paused=paused))

    def _explain(self) -> None:
        text = "\n".join(f"• {short_name(short_path(one), _MAX_EXPLAINED_LENGTH)}" for one in self._notices)
        sheet = Sheet(self.window(), "Why results may be missing", text, width=WIDE_SHEET)
        sheet.offer_close()
        sheet.open()


def _summary(answer: SearchResults, *, paused: bool) -> str:
    if answer.timed_out:
        return "The search ran out of time, so some results may be missing."
    if answer.weak:
        return "Every match is weak, so what you ask for may not be here."
    if paused:
        return "Indexing is paused, so some results may be missing."
    if answer.index.state is Freshness.PARTIAL:
        return "Indexing is not finished, so some results may be missing."
    return "Some results may be missing or out of date."
