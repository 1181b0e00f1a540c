"""The replies of `list_repositories` and `set_working_directory`."""

from codetray.contract.phrases import count
from codetray.contract.repos import DescribeDirectory, ListRepositories, Repository, RepositoryList
from codetray.mcp.context import Context
from codetray.mcp.tools.replies import Reply, index_line, page_that_fits


def list_repositories(request: ListRepositories, context: Context) -> Reply:
    return page_that_fits(request, context, _repositories_reply)


def set_working_directory(request: DescribeDirectory, context: Context) -> Reply:
    workspace = context.query(request)
    remembered = context.remember_directory(workspace.directory)
    sentences = [f"{workspace.directory} is in project {workspace.project_id}."]
    if workspace.repo is None:
        sentences.append("It is not indexed: call start_indexing_background.")
    else:
        sentences.append(f"Its repository is {workspace.repo}.")
    if not remembered:
        sentences.append(
            "This connection has no session, so nothing was remembered: on each call, pass this directory as "
            f"repo, or project_id={workspace.project_id}."
        )
    message = " ".join(sentences)
    return Reply(workspace, message, remembered=remembered, message=message)


def _repositories_reply(found: RepositoryList) -> Reply:
    lines = [_repository_text(one) for one in found.repositories]
    if found.next_cursor:
        lines.append(f"More: list_repositories cursor={found.next_cursor}")
    return Reply(found, "\n".join(lines) or "No repositories yet. Add one with start_indexing_background.")


def _repository_text(one: Repository) -> str:
    branch = f", branch {one.branch}" if one.branch else ""
    files = f"{count(one.files, 'file')}, {one.skipped:,} skipped"
    warnings = "".join(f"\n  {warning.message}" for warning in one.warnings)
    place = f"{one.path} (project {one.project_id}{branch})"
    return f"{one.name}: {place}, {files}; {index_line(one.index)}{warnings}"
