"""Results as text for a person."""

from codetray.cli.terminal import table
from codetray.contract.host import Report
from codetray.contract.jobs import Job, JobPage, Status
from codetray.contract.phrases import count, progress_text
from codetray.contract.repos import RepositoryList


def outcome(job: Job) -> str:
    if job.status is not Status.COMPLETED:
        return f"{job.repo_name}: {job.status}. {job.progress_message}"
    why = f"\nSee what was skipped, and why: codetray jobs {job.job_id}" if job.files_skipped else ""
    return f"{job.repo_name}: {job.progress_message}.{why}"


def job_table(page: JobPage) -> str:
    if not page.jobs:
        return "No jobs."
    rows = [
        (
            job.job_id,
            job.status.value,
            f"{job.progress_percentage}%",
            job.repo_name,
            job.project_id,
            progress_text(job),
        )
        for job in page.jobs
    ]
    more = (
        f"\n{page.total_count:,} in all. More: --offset {page.next_call['offset']}" if page.next_call else ""
    )
    return table(("JOB", "STATUS", "DONE", "REPOSITORY", "PROJECT", "PROGRESS"), rows) + more


def job_details(job: Job) -> str:
    lines = [
        f"{job.repo_name} ({job.repo_path}), project {job.project_id}",
        f"{job.status}, {job.progress_percentage}%: {progress_text(job)}",
        f"{count(job.files_scanned, 'file')}: {job.files_indexed:,} indexed, {job.files_reused:,} reused, "
        f"{job.files_skipped:,} skipped",
        f"{count(job.chunks_created, 'chunk')} created, {count(job.chunks_embedded, 'vector')} computed",
        *(f"  cut by lines {one.path}: {one.reason}" for one in job.cut_by_lines),
        *(f"  skipped {one.path}: {one.reason}" for one in job.skipped),
    ]
    if job.files_skipped > len(job.skipped):
        lines.append(f"  and {job.files_skipped - len(job.skipped):,} more")
    return "\n".join(lines)


def repository_table(found: RepositoryList) -> str:
    rows = [
        (one.name, one.index.state.value, f"{one.files:,}", one.branch or "-", one.project_id, one.path)
        for one in found.repositories
    ]
    header = ("NAME", "INDEX", "FILES", "BRANCH", "PROJECT", "PATH")
    return table(header, rows) if rows else "No repositories yet. Index a folder with: codetray index PATH"


def report(found: Report) -> str:
    lines = []
    for check in found.checks:
        lines.append(f"{check.status:9}{check.name:10}{check.message}")
        lines += [f"{'':19}{check.advice}"] if check.advice else []
    return "\n".join(lines)
