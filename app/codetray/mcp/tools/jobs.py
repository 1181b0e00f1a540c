"""The replies of the four job tools."""

import json

from msgspec.structs import replace

from codetray.contract.jobs import (
    MAX_SKIPPED_LISTED,
    CancelJob,
    GetJob,
    Job,
    JobPage,
    ListJobs,
    StartIndexing,
)
from codetray.contract.phrases import count, duration
from codetray.mcp.context import Context
from codetray.mcp.tools.replies import Reply, longest_that_fits

_DEFAULT_PAGE = ListJobs().limit


def start_indexing_background(request: StartIndexing, context: Context) -> Reply:
    started = context.command(request)
    facts = f"job_id {started.job_id}, {started.status}, project {started.project_id}"
    code = f"{started.code}: " if started.code else ""
    return Reply(started, f"{code}{started.message} ({facts}). Follow it with get_job_status.")


def get_job_status(request: GetJob, context: Context) -> Reply:
    job = context.query(request)

    def reply_with(listed: int) -> Reply:
        lines = [_job_text(job), _counts_text(job)]
        lines += [f"skipped {one.path}: {one.reason}" for one in job.skipped[:listed]]
        lines += [f"cut by lines {one.path}: {one.reason}" for one in job.cut_by_lines[:listed]]
        if listed < job.files_skipped:
            lines.append(f"(and {job.files_skipped - listed:,} more skipped)")
        return Reply(
            replace(job, skipped=job.skipped[:listed], cut_by_lines=job.cut_by_lines[:listed]),
            "\n".join(lines),
        )

    return longest_that_fits(MAX_SKIPPED_LISTED, reply_with)


def list_background_jobs(request: ListJobs, context: Context) -> Reply:
    page = context.query(request)
    reply = _page_reply(page)
    if reply.fits:
        return reply
    brief = tuple(replace(job, skipped=(), cut_by_lines=()) for job in page.jobs)

    def reply_with(shown: int) -> Reply:
        shorter = replace(page, jobs=brief[:shown], next_call=request.next_call(shown, page.total_count))
        return _page_reply(shorter, "Cut to fit: get_job_status lists a job's skipped files.")

    # Whoever raises the limit has asked for a long answer.
    return (
        reply_with(len(brief))
        if request.limit > _DEFAULT_PAGE
        else longest_that_fits(len(brief), reply_with, 1)
    )


def cancel_job(request: CancelJob, context: Context) -> Reply:
    done = context.command(request)
    work = f"{count(done.files_indexed, 'file')} indexed, {count(done.chunks_created, 'chunk')} created"
    return Reply(done, f"{done.message} (job_id {done.job_id}, {done.status}, {work})")


def _page_reply(page: JobPage, *notices: str) -> Reply:
    lines = [
        f"{len(page.jobs)} of {count(page.total_count, 'job')}, newest first",
        *map(_job_text, page.jobs),
    ]
    if page.next_call:
        lines.append(f"More: list_background_jobs {json.dumps(page.next_call, ensure_ascii=False)}")
    return Reply(page, "\n".join([*lines, *notices]), **({"notices": notices} if notices else {}))


def _job_text(job: Job) -> str:
    seconds = job.estimated_time_remaining_seconds
    left = f", about {duration(seconds)} left" if seconds else ""
    return (
        f"{job.job_id} {job.status} {job.progress_percentage}% {job.repo_name} ({job.repo_path}, project "
        f"{job.project_id}): {job.progress_message}{left}"
    )


def _counts_text(job: Job) -> str:
    return (
        f"phase {job.phase}, {'searchable' if job.searchable else 'not fully searchable'}; files: "
        f"{job.files_scanned} scanned, {job.files_indexed} indexed, {job.files_reused} reused, "
        f"{job.files_skipped} skipped; chunks: {job.chunks_created} created, {job.chunks_embedded} embedded"
    )
