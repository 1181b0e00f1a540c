"""What each client command does. Each returns its exit code."""

import time
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from codetray.cli import questions, render
from codetray.cli.paths import absolute, name_or_path
from codetray.cli.terminal import ProgressBar, confirm, say, show
from codetray.contract.arguments import check_project_id
from codetray.contract.builds import AllowBuilds
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.host import GetEndpoint, RotateToken
from codetray.contract.jobs import CancelJob, GetJob, Job, ListJobs, StartIndexing, Status
from codetray.contract.phrases import count, work_done
from codetray.contract.repos import FindRepository, ListRepositories, RemoveRepository
from codetray.remote.client import Remote
from codetray.remote.lifetime import ensure_host, stop_host
from codetray.system import bundle
from codetray.system.home import Home

_POLL_SECONDS = 0.1
_TAKEOVER_SECONDS = 15.0


def endpoint(home: Home, args: Namespace) -> int:
    found = Remote(home).command(RotateToken()) if args.rotate else Remote(home, 10).query(GetEndpoint())
    show(found, f"url    {found.url}\ntoken  {found.token}\npid    {found.pid}", args.json)
    if found.token_notice:
        say(found.token_notice)
    return 0


def index(home: Home, args: Namespace) -> int:
    request = StartIndexing(absolute(args.path), args.name, args.project, args.force, branch=args.branch)
    host = ensure_host(home)
    started = host.command(request)
    if args.no_wait:
        show(started, f"{started.message}\n{started.job_id}", args.json)
        return 0
    if started.code or not args.json:  # It may say what became of a folder's old path.
        say(started.message)
    try:
        job = _follow(host, started.job_id)
    except KeyboardInterrupt:
        say(f"Indexing goes on in the background. To stop it: codetray cancel {started.job_id}")
        raise
    show(job, render.outcome(job), args.json)
    return 0 if job.status is Status.COMPLETED else 1


def jobs(home: Home, args: Namespace) -> int:
    if args.job_id:
        one = GetJob(args.job_id, args.project)
        job = ensure_host(home).query(one)
        show(job, render.job_details(job), args.json)
    else:
        many = ListJobs(args.status, args.repo_path, args.project, args.limit, args.offset)
        page = ensure_host(home).query(many)
        show(page, render.job_table(page), args.json)
    return 0


def cancel(home: Home, args: Namespace) -> int:
    request = CancelJob(args.job_id, True, args.project)
    host = ensure_host(home)
    job = host.query(GetJob(args.job_id, args.project))
    if job.status.active and not args.yes:
        confirm(f"Cancel the indexing of {job.repo_name}? {work_done(job)}")
    done = host.command(request)
    show(done, done.message, args.json)
    return 0


def repos(home: Home, args: Namespace) -> int:
    request = ListRepositories(args.project)
    found = ensure_host(home).query(request)
    show(found, render.repository_table(found), args.json)
    for one in () if args.json else found.repositories:
        for warning in one.warnings:
            say(warning.message)
    return 0


def remove(home: Home, args: Namespace) -> int:
    request = RemoveRepository(name_or_path(args.repo), args.project)
    host = ensure_host(home)
    if not args.yes:
        found = host.query(FindRepository(request.repo, args.project))
        where = f"project {args.project}" if args.project else "every project"
        files = count(found.files, "file")
        confirm(f"Remove {found.name} ({found.path}, {files}) from {where}? The folder stays.")
    done = host.command(request)
    show(done, done.message, args.json)
    return 0


def allow_builds(home: Home, args: Namespace) -> int:
    request = AllowBuilds(name_or_path(args.repo), not args.off, args.project)
    done = ensure_host(home).command(request)
    show(done, done.message, args.json)
    return 0


def stdio(home: Home, args: Namespace) -> int:
    from codetray.remote.bridge import run_bridge

    check_project_id(args.project)
    return run_bridge(home, args.project)


def licenses(home: Home, args: Namespace) -> int:
    show(None, bundle.licenses_text(), as_json=False)
    return 0


def quit_host(home: Home, args: Namespace) -> int:
    done = stop_host(home)
    show(done, done.message, args.json)
    return 0


COMMANDS: dict[str, Callable[[Home, Namespace], int]] = {
    "endpoint": endpoint,
    "index": index,
    "jobs": jobs,
    "cancel": cancel,
    "repos": repos,
    "remove": remove,
    "allow-builds": allow_builds,
    "licenses": licenses,
    "stdio": stdio,
    "quit": quit_host,
    **{spec.name: partial(questions.ask, tool, spec) for tool, spec in questions.question_commands()},
}


def _follow(host: Remote, job_id: str) -> Job:
    """Show progress until the job ends or is blocked, even if the tray app takes over from the host."""
    bar = ProgressBar()
    last_answer = time.monotonic()
    try:
        while True:
            try:
                job = host.query(GetJob(job_id))
            except CodetrayError as error:
                if error.code is not Code.HOST_UNAVAILABLE:
                    raise
                if time.monotonic() - last_answer > _TAKEOVER_SECONDS:
                    raise CodetrayError(
                        error.code, "Codetray has quit. The job resumes at its next start."
                    ) from error
            else:
                if job.status not in (Status.PENDING, Status.RUNNING):
                    return job
                last_answer = time.monotonic()
                bar.update(job)
            time.sleep(_POLL_SECONDS)
    finally:
        bar.clear()
