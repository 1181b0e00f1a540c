"""Timestamps in the format that the contract uses."""

import time
from datetime import UTC, datetime


def timestamp(seconds: float | None = None) -> str:
    """Return a time, by default the present, as ISO 8601 in UTC. Later times sort later as text."""
    moment = datetime.fromtimestamp(time.time() if seconds is None else seconds, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def ago(seconds: float) -> str:
    return timestamp(time.time() - seconds)


def seconds_of(stamp: str) -> float:
    return datetime.fromisoformat(stamp).timestamp()
