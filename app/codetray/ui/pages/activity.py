"""Agents' tool calls as rows, so that the user sees what they did and read."""

from dataclasses import replace
from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QWidget

from codetray.contract.activity import ToolCall
from codetray.contract.phrases import count
from codetray.ui.actions import Actions
from codetray.ui.activity_wording import agent_of, is_refused_build, sentence
from codetray.ui.kit.rows import Row, RowAction
from codetray.ui.kit.text import joined, moment, short_name
from codetray.ui.kit.theme import Tone
from codetray.ui.pages.lists import ListSheet
from codetray.ui.state.store import UiStore

_MAX_TEXT_LENGTH = 300


class ActivityRows:
    """Makes the rows of the latest calls. Their dialogs open over the window of `page`."""

    def __init__(self, page: QWidget, store: UiStore, actions: Actions) -> None:
        self._page, self._store, self._actions = page, store, actions

    def rows(self) -> list[Row]:
        """Return a row for each call. An agent that waits for something repeats one, and gets one row."""
        runs = groupby(
            self._store.activity.calls, lambda one: (one.client, one.tool, one.about, one.repos, one.error)
        )
        return [self._row(*calls) for _, calls in runs]

    def refused_builds(self) -> list[Row]:
        """Return a row for each repository where a build was refused, unless the user has answered that."""
        calls = reversed(self._store.activity.calls)
        latest = {one.repo_path: one for one in calls if is_refused_build(one)}
        return [
            self._refusal(call, hint)
            for path, call in latest.items()
            if self._allowing(call) and not self._store.has_seen(hint := f"declined-builds:{path}")
        ]

    def _row(self, call: ToolCall, *earlier: ToolCall) -> Row:
        about = short_name(call.about, _MAX_TEXT_LENGTH)
        times = count(len(earlier) + 1, "time") if earlier else None
        key = f"call:{hash(earlier[-1] if earlier else call)}"
        if is_refused_build(call):
            refused = joined(about, "It was not allowed", times)
            return Row(key, sentence(call), glyph="cancelled", lines=(refused,), actions=self._allowing(call))
        files = RowAction(count(len(call.files), "file"), partial(self._show_files, call))
        detail = joined(about and f"“{about}”", times)
        return Row(
            key,
            sentence(call),
            glyph="failed" if call.error else "search" if call.tool == "search_code" else "code",
            tone=Tone.WARNING if call.error else Tone.MUTED,
            lines=(detail,) if detail else (),
            note=short_name(call.error or "", _MAX_TEXT_LENGTH),
            actions=(files,) if call.files else (),
            open=files.run if call.files else None,
        )

    def _refusal(self, call: ToolCall, hint: str) -> Row:
        decline = RowAction("No thanks", partial(self._actions.mark_seen, hint))
        return Row(
            hint,
            sentence(call),
            glyph="warning",
            tone=Tone.WARNING,
            lines=("A build runs the repository’s own code, so you have to allow it.",),
            actions=(decline, *(replace(one, primary=True) for one in self._allowing(call))),
        )

    def _allowing(self, call: ToolCall) -> tuple[RowAction, ...]:
        """Return the action that allows builds where a call asked for one, if they are still not allowed."""
        there = (
            one for one in self._store.repositories if one.path == call.repo_path and not one.builds_allowed
        )
        return tuple(RowAction("Allow…", partial(self._actions.allow_builds, one)) for one in there)[:1]

    def _show_files(self, call: ToolCall) -> None:
        about = short_name(call.about, _MAX_TEXT_LENGTH)
        text = joined(about, moment(call.at, seconds=True), f"answered in {call.milliseconds:,} ms")
        rows = [Row(path, path) for path in call.files]
        ListSheet(self._page.window(), f"What {agent_of(call).name} was shown", text, rows).open()
