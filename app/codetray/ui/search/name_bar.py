"""The strip under the preview, which leads from a name to its definition and to its callers."""

from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from codetray.contract.errors import CodetrayError
from codetray.contract.names import LookUpName, NameMeanings
from codetray.contract.phrases import count
from codetray.contract.symbols import FindUsages
from codetray.ui.kit.blocks import Label
from codetray.ui.kit.controls import Button
from codetray.ui.kit.layout import across
from codetray.ui.kit.text import short_name
from codetray.ui.places import CodePlace
from codetray.ui.state.bridge import Bridge, LatestTask

_HINT = "Click a name to find its definition and its callers."
_UNSURE = "Possibly, going by the name"
_MOST_USES = 200
_CALLABLE_KINDS = ("function", "method", "func", "fn", "constructor")


class Trail(NamedTuple):
    """The places that a name led to, under a heading. `remark` says what may be missing or wrong."""

    name: str
    heading: str
    groups: dict[str, list[CodePlace]]
    remark: str = ""


class NameBar(QWidget):
    followed = Signal(object)  # It carries a Trail.

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._looking, self._following = LatestTask(bridge), LatestTask(bridge)
        self._found: tuple[CodePlace, NameMeanings] | None = None
        self.label = Label(_HINT, scale=0.93, muted=True)
        self.definition_button = Button("Definition", self.go_to_definition)
        self.callers_button = Button("Callers", self.list_callers)
        buttons = self.definition_button, self.callers_button
        self.setLayout(across(self.label, *buttons, grow=self.label, margins=(14, 6, 10, 6)))
        self.setMinimumHeight(self.definition_button.sizeHint().height() + 20)
        self.clear()

    def clear(self, text: str = _HINT) -> None:
        self._looking.cancel()
        self._following.cancel()
        self._show(text, None)

    def look_up(self, place: CodePlace, line: int, name: str, *, is_member: bool) -> None:
        self.clear(short_name(name) or _HINT)
        if name:
            request = LookUpName(
                place.file_path, line, name, is_member, repo=place.repo_path, branch=place.branch
            )
            self._looking.run(self._look_up(place, request))

    def go_to_definition(self) -> None:
        if self._found:
            place, meanings = self._found
            name, places = meanings.definitions[0].name, [*map(place.at_definition, meanings.definitions)]
            remark = "" if meanings.is_certain else "Codetray could match it only by name."
            remark += f" These are the first {len(places)}." * (len(places) < meanings.total_count)
            self.followed.emit(Trail(name, f"Definition of {name}", {"": places}, remark.strip()))

    def list_callers(self) -> None:
        if self._found:
            self._following.run(self._list_callers(*self._found))

    async def _look_up(self, place: CodePlace, request: LookUpName) -> None:
        name = short_name(request.name)
        try:
            meanings = await self._bridge.ask(request)
        except CodetrayError as error:
            self._show(error.message, None)
            return
        if not meanings.definitions:
            why = "has not been found so far" if meanings.so_far else "has no definition of its own here"
            self._show(f"{name} {why}.", None)
            return
        first, *others = meanings.definitions
        where = count(meanings.total_count, "definition") if others else f"{first.kind} in {first.file_path}"
        self._show(f"{name}: {'' if meanings.is_certain else 'perhaps '}{where}", (place, meanings))

    async def _list_callers(self, place: CodePlace, meanings: NameMeanings) -> None:
        one = meanings.definitions[0]
        request = FindUsages(one.moniker, limit=_MOST_USES, repo=place.repo_path, branch=place.branch)
        found = await self._bridge.ask(request)
        groups: dict[str, list[CodePlace]] = {"": [], _UNSURE: []}
        for use in found.usages:
            groups["" if use.confidence == "certain" else _UNSURE].append(place.at_usage(use))
        uses = f"{count(found.total_count, 'use')} of {one.name}{found.so_far}"
        if not found.usages:
            self.label.setText(f"Codetray finds no use of {short_name(one.name)}{found.so_far}.")
            return
        remark = f"These are the first {len(found.usages):,}." * (len(found.usages) < found.total_count)
        self.followed.emit(Trail(one.name, uses, groups, remark))

    def _show(self, text: str, found: tuple[CodePlace, NameMeanings] | None) -> None:
        self._found = found
        definitions = found[1].definitions if found else ()
        self.label.setText(text)
        self.definition_button.setVisible(bool(definitions))
        self.callers_button.setVisible(len({one.moniker for one in definitions}) == 1)
        is_callable = any(one.kind in _CALLABLE_KINDS for one in definitions)
        self.callers_button.relabel("Callers" if is_callable else "Uses")
