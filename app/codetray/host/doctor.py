"""The checks of `codetray doctor`. They start and change nothing, so they work when the host cannot."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from codetray.contract.errors import CodetrayError
from codetray.contract.host import Check, Endpoint, Report
from codetray.contract.jobs import ListJobs
from codetray.contract.phrases import count
from codetray.contract.repos import Freshness, ListRepositories, Repository
from codetray.contract.search import SearchCode
from codetray.embedding.built_in import REPOSITORY, cached_model
from codetray.embedding.model import ModelChoice
from codetray.remote.client import Remote, running_host
from codetray.repos import git
from codetray.repos.watching import system_watcher
from codetray.repos.watching.watcher import CannotWatchError
from codetray.service.connection_checks import try_chroma, try_model
from codetray.storage.chroma.embedded_child import DIRTY_MARKER
from codetray.storage.database import damage_in
from codetray.storage.errors import has_room
from codetray.storage.formats import refuse_newer_data
from codetray.system import bundle
from codetray.system.credentials import Credentials
from codetray.system.home import Home
from codetray.system.ports import PortUnavailableError, free_port, listen
from codetray.system.resources import resource
from codetray.system.settings import load_settings, settings_warnings
from codetray.system.shell import typed_path
from codetray.system.token import keyring_answers

_RAISE_WATCH_LIMIT = (
    "Leave large folders out with .codetrayignore, or raise the limit and restart Codetray: "
    "sudo sysctl fs.inotify.max_user_watches=524288"
)


@dataclass
class _Installation:
    """A data folder, and the host that is running on it, if there is one."""

    home: Home
    host: Remote | None = None
    endpoint: Endpoint | None = None

    def repositories(self) -> tuple[Repository, ...]:
        return self.host.query(ListRepositories()).repositories if self.host else ()

    def warnings(self, kind: str) -> set[str]:
        return {
            warning.message for one in self.repositories() for warning in one.warnings if warning.kind == kind
        }


def examine(home: Home) -> Report:
    """Run every check, and return what they found."""
    installation = _Installation(home, *running_host(home) or ())
    checks: list[Check] = []
    for name, run_checks in _CHECKS.items():
        try:
            checks += run_checks(installation)
        except CodetrayError as error:
            checks.append(Check(name, "problem", error.message, "Put that right, then run this again."))
    return Report(all(check.status != "problem" for check in checks), tuple(checks))


def _settings(installation: _Installation) -> Iterator[Check]:
    load_settings(installation.home)  # A broken file raises.
    advice = "Correct or remove that entry, and restart Codetray."
    findings = [Check("settings", "warning", one, advice) for one in settings_warnings(installation.home)]
    yield from findings or [Check("settings", "ok", "Every setting is understood.")]


def _model(installation: _Installation) -> Iterator[Check]:
    settings = load_settings(installation.home)
    if ModelChoice.of(settings) != ModelChoice():
        yield try_model(settings, partial(Credentials(installation.home).get, "model_key"), installation.home)
        return
    files = cached_model()
    if files is None:
        blocked = installation.host.query(ListJobs(status="blocked")).jobs if installation.host else ()
        cause = next((job.error_message for job in blocked if job.error_type == "MODEL_UNAVAILABLE"), None)
        yield Check(
            "model",
            "problem" if cause else "warning",
            cause or f"{REPOSITORY} is not downloaded yet.",
            "Indexing downloads it from huggingface.co. Offline, copy it into the Hugging Face cache.",
        )
        return
    try:
        files.embed_query("a trial run")
    except Exception as error:  # onnxruntime and tokenizers have errors of their own.
        advice = f"Delete {files.tokenizer.parents[2]} and restart Codetray, which downloads it again."
        advice = "Install Codetray again." if bundle.FOLDER else advice
        yield Check("model", "problem", f"{REPOSITORY} does not run: {error}", advice)
    else:
        yield Check("model", "ok", f"{REPOSITORY} runs.")


def _stores(installation: _Installation) -> Iterator[Check]:
    home = installation.home
    if not home.data.is_dir():
        yield Check("stores", "ok", f"Nothing is stored yet; it will go in {home.data}.")
        return
    refuse_newer_data(home)
    findings = list(_store_findings(installation))
    free = shutil.disk_usage(home.data).free / 1e9
    yield from findings or [
        Check("stores", "ok", f"The data in {home.data} is sound, with {free:,.1f} GB free.")
    ]


def _store_findings(installation: _Installation) -> Iterator[Check]:
    home = installation.home
    if not has_room(home.data):
        advice = "Free some space, or remove a repository. Indexing then goes on by itself."
        yield Check("stores", "problem", f"The disk that holds {home.data} is full.", advice)
    for database in (home.index_database, home.jobs_database):
        if database.exists() and (damage := damage_in(database)):
            advice = "Restart Codetray. It sets the file aside and builds it again from your folders."
            yield Check("stores", "problem", f"{database} is damaged: {damage}", advice)
    if aside := sorted(path.name for path in home.data.glob("*.damaged-*")):
        advice = "Codetray no longer needs them. Delete them when you wish."
        yield Check("stores", "warning", f"Damaged files were set aside: {', '.join(aside)}", advice)

    rebuilding = "It is filled again from SQLite while Codetray runs; keyword search works meanwhile."
    if (settings := load_settings(home)).chroma_url:
        yield try_chroma(settings, partial(Credentials(home).get, "chroma_key"), home)
    elif installation.host is None:
        if any(home.chroma.glob(f"*/{DIRTY_MARKER}")):
            yield Check("stores", "warning", "A ChromaDB store was left in mid-write.", rebuilding)
    elif ModelChoice.of(settings) == ModelChoice() and cached_model():
        for one in installation.repositories():
            search = SearchCode("a trial run", repo=one.path, mode="semantic", limit=1)
            # A store that has only just been started may need longer than one search waits.
            answers = (installation.host.query(search) for _ in range(2))
            # A search leaves the store alone while most of the vectors are still to come.
            is_filled = one.index.semantic and one.index.state is Freshness.READY and not one.index.job_id
            if is_filled and not any(answer.index.semantic for answer in answers):
                yield Check(
                    "stores", "warning", f"The ChromaDB store of {one.name} does not answer.", rebuilding
                )


def _port(installation: _Installation) -> Iterator[Check]:
    port = load_settings(installation.home).port
    if installation.endpoint:
        yield Check(
            "port",
            "ok",
            f"Codetray answers at {installation.endpoint.url} (pid {installation.endpoint.pid}).",
        )
        return
    try:
        listen(port).close()
    except PortUnavailableError as error:
        yield Check("port", "problem", error.message, f"Pick another: codetray --port {free_port()}")
    else:
        yield Check("port", "ok", f"Codetray is not running, and port {port} is free.")


def _keyring(installation: _Installation) -> Iterator[Check]:
    if (
        installation.endpoint.token_file is None
        if installation.endpoint
        else keyring_answers(installation.home)
    ):
        yield Check("keyring", "ok", "The system keyring is available for the token.")
    else:
        yield Check(
            "keyring",
            "warning",
            "No keyring is available, so the token is kept in an owner-only file: "
            f"{installation.home.token_file}",
            "Install or unlock a keyring, such as GNOME Keyring or KWallet, and restart Codetray.",
        )


def _git(installation: _Installation) -> Iterator[Check]:
    if version := git.version():
        advice = "Run `git status` in that folder; it says what to do."
        refusals = [Check("git", "warning", message, advice) for message in installation.warnings("git")]
        yield from refusals or [Check("git", "ok", f"Found {version}.")]
    else:
        message = "git was not found. Ignore files still count, but branches and commits are unknown."
        yield Check("git", "warning", message, "Install git and restart Codetray.")


def _watches(installation: _Installation) -> Iterator[Check]:
    repositories = installation.repositories()
    findings = []
    for one in repositories:
        if one.index.state is Freshness.UNAVAILABLE:
            advice = "Plug in its drive; its index is kept. To forget it, use `codetray remove`."
            findings.append(
                Check("watches", "warning", f"The folder of {one.name} is missing: {one.path}", advice)
            )
        elif one.index.state is Freshness.PARTIAL and not one.index.job_id:
            message = f"The last job on {one.name} did not finish, so its index may be behind."
            findings.append(
                Check("watches", "warning", message, f"Finish it: codetray index {typed_path(one.path)}")
            )
    for message in installation.warnings("polling"):
        advice = (
            _RAISE_WATCH_LIMIT if "inotify" in message else "Changes are found within seconds all the same."
        )
        findings.append(Check("watches", "warning", message, advice))
    if installation.host:
        watched = count(len({one.path for one in repositories}), "folder")
        yield from findings or [Check("watches", "ok", f"Watching {watched}.")]
        return
    watcher = system_watcher()
    try:
        watcher.add(str(resource("icons")), lambda folder, name: None)
        yield Check("watches", "ok", "Folders can be watched.")
    except CannotWatchError as error:
        yield Check("watches", "warning", f"Folders will be polled, because {error}.", _RAISE_WATCH_LIMIT)
    finally:
        watcher.close()


_CHECKS: dict[str, Callable[[_Installation], Iterator[Check]]] = {
    "settings": _settings,
    "model": _model,
    "stores": _stores,
    "port": _port,
    "keyring": _keyring,
    "git": _git,
    "watches": _watches,
}
