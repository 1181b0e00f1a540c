"""The replies of `make` and `env`."""

from codetray.contract.builds import (
    AwaitBuild,
    Build,
    BuildReport,
    BuildStatus,
    GetToolchain,
    Make,
    StopBuild,
)
from codetray.contract.phrases import duration
from codetray.mcp.context import Context
from codetray.mcp.tools.replies import MAX_CHARACTERS, Reply, commit_label, longest_that_fits

WAIT_SECONDS = 25.0  # Most clients give up after 60 s, and some after 30.
_PROGRESS_SECONDS = 0.5
_SHOWN_WHILE_RUNNING = 3000  # An agent pays for the output again each time that it waits on.


def make(request: Make, context: Context) -> Reply:
    report = context.command(request)
    budget, run_id = context.budget, report.build.run_id
    while report.build.status.active and budget.spent() < WAIT_SECONDS and not budget.is_cancelled:
        report = context.query(AwaitBuild(run_id, _PROGRESS_SECONDS))
        if report.build.status.active:
            context.report_progress(report.build.last_line or _status_text(report.build))
    if budget.is_cancelled and not request.run_id:  # Nobody would ever learn its id.
        context.command(StopBuild(run_id))
    most = _SHOWN_WHILE_RUNNING if report.build.status.active else MAX_CHARACTERS
    return longest_that_fits(min(len(report.output), most), lambda kept: _make_reply(report, kept))


def env(request: GetToolchain, context: Context) -> Reply:
    found = context.query(request)
    lines = [f"{name} {version}" for name, version in found.tools.items()]
    return Reply(found, "\n".join(lines) or "No build tools are on Codetray's PATH.")


def _make_reply(report: BuildReport, kept: int) -> Reply:
    build, output, cut = report.build, report.output, None
    if kept < len(output):
        head, tail = output[: kept // 4], output[len(output) - kept * 3 // 4 :]
        cut = f"Cut to fit: {report.characters - len(head) - len(tail):,} characters are left out."
        output = f"{head}\n[… {cut} …]\n{tail}"
    fields = {
        "output": output,
        "exit_code": build.exit_code,
        "running": build.status.active,
        "run_id": build.run_id,
        "status": build.status,
        "message": _status_text(build),
        "branch": build.branch,
        "commit": build.commit,
        "cut": cut,
    }
    onward = build.status.active and f"To wait on, call make with run_id={build.run_id}"
    lines = (
        output.rstrip(),
        _status_text(build),
        commit_label(build.repo, build.branch, build.commit),
        onward,
    )
    return Reply(fields, "\n".join(line for line in lines if line))


def _status_text(build: Build) -> str:
    match build.status:
        case BuildStatus.WAITING:
            return "Waiting for its worktree, or for an earlier build of the same files."
        case BuildStatus.RUNNING:
            return f"Still running after {duration(build.seconds)}."
    return build.message or f"Ended with exit code {build.exit_code} after {duration(build.seconds)}."
