"""Partial clones, which leave some of their objects on a remote until they are asked for."""

import subprocess
import tempfile
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from codetray.repos import git
from codetray.repos.hooks import without_hooks
from codetray.system.platform import windowless

# A clone without trees learns which blobs it lacks only once it has the trees.
_ROUNDS = 2
_FETCH = (
    *("-c", "fetch.negotiationAlgorithm=noop", "-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=60"),
    *("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no"),
    *("--filter=blob:none", "--stdin"),
)
# Nobody is there to answer a prompt, and any other protocol would run a program that the remote names.
_UNATTENDED = {
    "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "never",
}


class AbsentObjects(NamedTuple):
    """The ids of the objects that a partial clone lacks, and why it lacks them."""

    ids: frozenset[str] = frozenset()
    reason: str | None = None


def absent_objects(folder: Path, commit: str, while_fetching: Callable[[], None] | None) -> AbsentObjects:
    """Return what a partial clone lacks of a commit, as far as that lies below `folder`.

    With `while_fetching`, all of it is first fetched together. That is called often, and may raise to stop.
    """
    remote = _promisor_remote(folder)
    if remote is None:
        return AbsentObjects()
    absent, failure = _missing(folder, commit), None
    for _ in range(_ROUNDS):
        if absent and while_fetching and not failure:
            failure = _fetch(folder, remote, absent, while_fetching)
            absent = _missing(folder, commit)
    if not absent:
        return AbsentObjects()
    if failure:
        return AbsentObjects(absent, f"this partial clone cannot download it from {remote} ({failure})")
    return AbsentObjects(absent, f"this partial clone has not downloaded it from {remote} yet")


def _promisor_remote(folder: Path) -> str | None:
    keys = r"^(remote\..*\.promisor|extensions\.partialclone)$"
    for setting in (git.run(folder, "config", "--null", "--get-regexp", keys) or b"").split(b"\0")[:-1]:
        key, _, value = setting.decode(errors="replace").partition("\n")
        if key == "extensions.partialclone":
            return value
        if value.lower() not in ("false", "no", "off", "0"):
            return key.removeprefix("remote.").removesuffix(".promisor")
    return None


def _missing(folder: Path, commit: str) -> frozenset[str]:
    command = ("rev-list", "--objects", "--no-walk", "--no-object-names", "--missing=print")
    # The folder's own tree can be named only if the trees above it are here.
    listed = git.run(folder, *command, f"{commit}:./") or git.output(folder, *command, commit)
    return frozenset(line[1:].decode() for line in listed.splitlines() if line.startswith(b"?"))


def _fetch(folder: Path, remote: str, object_ids: Collection[str], check: Callable[[], None]) -> str | None:
    """Download the objects in one pack, and return git's error if that fails."""
    hookless = without_hooks(["git", "-C", str(folder)], git.environment() | _UNATTENDED)
    with tempfile.TemporaryFile() as wanted, tempfile.TemporaryFile() as errors:
        wanted.write("".join(f"{one}\n" for one in object_ids).encode())
        wanted.seek(0)
        with subprocess.Popen(
            [*hookless.command, *_FETCH, "--", remote],
            env=hookless.environment,
            stdin=wanted,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,  # With no terminal, ssh fails instead of asking for a passphrase.
            **windowless(),
        ) as process:
            try:
                while process.poll() is None:
                    check()
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(0.05)
            finally:
                process.terminate()
        errors.seek(0)
        return git.explanation(errors.read()) or "git was stopped" if process.returncode else None
