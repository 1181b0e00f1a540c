"""Jobs and languages in the words of the window, so that every page and the tray say them alike."""

import re
from datetime import datetime
from typing import NamedTuple

from codetray.contract.jobs import Job, Status
from codetray.contract.phrases import count, duration
from codetray.ui.kit.text import joined
from codetray.ui.kit.theme import Tone
from codetray.ui.state.summary import AppState, is_paused

_LANGUAGES = {
    "asciidoc": "AsciiDoc",
    "cmake": "CMake",
    "cpp": "C++",
    "csharp": "C#",
    "fsharp": "F#",
    "graphql": "GraphQL",
    "javascript": "JavaScript",
    "latex": "LaTeX",
    "matlab": "MATLAB",
    "objective-c": "Objective-C",
    "ocaml": "OCaml",
    "powershell": "PowerShell",
    "protobuf": "Protocol Buffers",
    "rst": "reStructuredText",
    "typescript": "TypeScript",
}
_ACRONYMS = {"css", "csv", "html", "ini", "json", "php", "sql", "toml", "tsx", "xml", "yaml"}


_NEARLY_A_MINUTE = 45
_PLAIN_WORDS = [
    (re.compile(jargon), words)
    for jargon, words in {
        "^Parsing files": "Reading files",
        "^Computing vectors.*": "Preparing search by meaning",
        "^Storing vectors.*": "Finishing search by meaning",
        "^Waiting for vectors from": "Waiting for",
    }.items()
]


class StatusLabel(NamedTuple):
    """The word, glyph and colour that show a status."""

    word: str
    glyph: str
    tone: Tone


PAUSED = StatusLabel("Paused", "paused", Tone.MUTED)
STATUS_LABELS = {
    Status.RUNNING: StatusLabel("Running", "running", Tone.ACCENT),
    Status.BLOCKED: StatusLabel("Blocked", "warning", Tone.WARNING),
    Status.PENDING: StatusLabel("Waiting", "waiting", Tone.MUTED),
    Status.COMPLETED: StatusLabel("Completed", "done", Tone.GOOD),
    Status.FAILED: StatusLabel("Failed", "failed", Tone.DANGER),
    Status.CANCELLED: StatusLabel("Cancelled", "cancelled", Tone.MUTED),
}


APP_LOOKS = {
    AppState.IDLE: ("done", Tone.GOOD),
    AppState.INDEXING: ("running", Tone.ACCENT),
    AppState.PAUSED: ("paused", Tone.MUTED),
    AppState.ATTENTION: ("warning", Tone.WARNING),
}


def status_label(job: Job, *, all_paused: bool = False) -> StatusLabel:
    if is_paused(job) or (all_paused and job.status is Status.PENDING):
        return PAUSED
    return STATUS_LABELS[job.status]


def progress(job: Job) -> str:
    return joined(f"{job.progress_percentage}%", _time_left(job.estimated_time_remaining_seconds))


def _time_left(seconds: int | None) -> str | None:
    """Say how long is left, with no more precision than an estimate has."""
    if seconds is None:
        return None
    return "under a minute left" if seconds < _NEARLY_A_MINUTE else f"about {duration(max(seconds, 60))} left"


def plain(message: str) -> str:
    """Reword what the host says of a job for someone who has never heard of vectors."""
    for jargon, words in _PLAIN_WORDS:
        message = jargon.sub(words, message)
    return message


def error_text(job: Job) -> str:
    """Return why a job is blocked or failed. Its details keep the technical cause of a missing model."""
    if job.error_type == "MODEL_UNAVAILABLE":
        return "It is waiting for the model that searches by meaning. The job’s details say why."
    return "" if is_paused(job) else job.error_message or ""


def outcome(job: Job) -> str:
    return joined(
        f"{count(job.files_indexed, 'file')} indexed",
        f"{job.files_reused:,} unchanged" if job.files_reused else None,
        f"{job.files_skipped:,} skipped" if job.files_skipped else None,
    )


def ended_at(job: Job) -> str:
    return job.completed_at or job.cancelled_at or job.started_at or job.created_at


def seconds_taken(job: Job) -> float:
    started, ended = (
        datetime.fromisoformat(time) for time in (job.started_at or ended_at(job), ended_at(job))
    )
    return (ended - started).total_seconds()


def language_name(language: str) -> str:
    return language.upper() if language in _ACRONYMS else _LANGUAGES.get(language, language.capitalize())
