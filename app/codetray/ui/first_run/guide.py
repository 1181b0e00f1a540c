"""The guide around its steps: a title, the row of steps, and the buttons that turn them."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from codetray.ui.actions import Actions
from codetray.ui.first_run.steps import EditorsStep, FoldersStep, GuideStep, InstallStep, TryStep
from codetray.ui.kit.blocks import Brand, Divider, Label
from codetray.ui.kit.controls import Button
from codetray.ui.kit.layout import STRETCH, across, down
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore


class FirstRun(QWidget):
    """The guide's widget. It borrows the window's `notices`, so its buttons stay put as those come and go."""

    turned = Signal()
    finished = Signal()

    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions, notices: QLayout) -> None:
        super().__init__()
        self.setAccessibleName("Set up Codetray")
        self.install = InstallStep(store, actions) if store.program and store.program.can_install else None
        self.folders = FoldersStep(bridge, store, actions)
        self.editors = EditorsStep(bridge, store, actions)
        self.try_it = TryStep(store, actions, lambda: self.turn_to(self._first_missing()))
        self.steps: list[GuideStep] = [*filter(None, [self.install]), self.folders, self.editors, self.try_it]
        self.title = Label(scale=1.75, strong=True)
        self.indicator = _StepIndicator(self.steps)
        self.skip_button = Button("Skip setup", self.finished.emit, "quiet")
        self.back_button = Button("Back", lambda: self.turn_to(self.steps[self._stack.currentIndex() - 1]))
        self.next_button = _NextButton("Continue", self._next_step)
        self._about = Label(muted=True)
        self._stack = QStackedWidget()
        for step in self.steps:
            self._stack.addWidget(step)
            step.changed.connect(self._refresh)
        for change in (store.repositories_changed, store.editors_changed, store.activity_changed):
            change.connect(self._refresh)

        brand = Brand()
        top = across(brand, self.indicator, grow=brand)
        words = down(self.title, self._about, gap=4, margins=(2, 6, 0, 0))
        buttons = across(self.skip_button, STRETCH, self.back_button, self.next_button)
        self.setLayout(down(top, words, self._stack, notices, buttons, grow=self._stack, gap=16))
        self._refresh()

    @property
    def step(self) -> GuideStep:
        return self.steps[self._stack.currentIndex()]

    def turn_to(self, step: GuideStep) -> None:
        self._stack.setCurrentWidget(step)
        self._refresh()
        self.turned.emit()

    def _first_missing(self) -> GuideStep:
        return self.editors if self.folders.is_done else self.folders

    def _refresh(self) -> None:
        step = self.step
        self.indicator.mark(step)
        self.title.setText(step.title)
        self._about.setText(step.about)
        self.back_button.setVisible(step is not self.steps[0])
        self.skip_button.setVisible(step is not self.steps[-1])
        self.next_button.relabel(step.next_label)
        self.next_button.restyle("primary" if step.is_ready else "plain")

    def _next_step(self) -> None:
        self.step.leave()
        if self.step is self.steps[-1]:
            self.finished.emit()
        else:
            self.turn_to(self.steps[self._stack.currentIndex() + 1])


class _NextButton(Button):
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore the second click, which would skip a step that has not been seen."""


class _StepIndicator(QWidget):
    """A row of the steps, with the current one marked and those that are done ticked."""

    def __init__(self, steps: Sequence[GuideStep]) -> None:
        super().__init__()
        self.badges = {step: Label(scale=0.9, strong=True) for step in steps}
        layout = across()
        for step, badge in self.badges.items():
            if layout.count():
                link = Divider()
                link.setFixedWidth(28)
                layout.addWidget(link)
            badge.setFixedSize(24, 24)
            badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
            name = Label(step.name, muted=True)
            name.setWordWrap(False)
            layout.addWidget(badge)
            layout.addWidget(name)
        self.setLayout(layout)

    def mark(self, current: GuideStep) -> None:
        for number, (step, badge) in enumerate(self.badges.items(), start=1):
            if step is current:
                self.setAccessibleName(f"Step {number} of {len(self.badges)}")
            badge.setText("✓" if step.is_done else str(number))
            badge.setProperty("step", "current" if step is current else "done" if step.is_done else "ahead")
            badge.style().polish(badge)  # The style sheet does not notice a property by itself.
