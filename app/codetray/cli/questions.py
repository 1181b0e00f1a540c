"""The commands that ask a question about the code. Their options and text come from the table of tools."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from codetray.cli.paths import name_or_path, working_directory
from codetray.cli.terminal import say, show
from codetray.contract.arguments import Argument, arguments_of
from codetray.contract.base import R
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.questions import Scoped
from codetray.contract.search import SearchResults
from codetray.mcp.tools.table import TOOLS
from codetray.mcp.tools.tool import CommandSpec, QuestionTool
from codetray.remote.lifetime import ensure_host
from codetray.system.home import Home


def question_commands() -> Iterator[tuple[QuestionTool, CommandSpec]]:
    return ((one, one.command) for one in TOOLS if isinstance(one, QuestionTool) and one.command)


def add_options(parser: ArgumentParser, tool: QuestionTool, command: CommandSpec) -> None:
    """Add an option for each of the request's arguments. Every command has `--project` already."""
    for name, argument in arguments_of(tool.request).items():
        explanation = argument.schema["description"].replace("%", "%%")
        if name == command.positional:
            count = "*" if command.joins_words else None if argument.required else "?"
            parser.add_argument(name, nargs=count, type=argument.kind, metavar=name.upper(), help=explanation)
        elif name != "project_id":
            flag = f"--{name.replace('_', '-')}"
            parser.add_argument(flag, required=argument.required, help=explanation, **_option_kind(argument))


def ask(tool: QuestionTool, command: CommandSpec, home: Home, args: Namespace) -> int:
    request = _request(tool, command, args)
    found = _ask_here(home, request)
    show(found, (command.text or tool.text)(found), args.json)
    if args.json:
        return 0
    for notice in found.notices:
        say(notice)
    # A ranked search always has more, lower results, so it offers its cursor only after a timeout.
    is_ranked = isinstance(found, SearchResults) and found.is_ranked
    if found.next_cursor and (found.timed_out or not is_ranked):
        say(f"More: --cursor {found.next_cursor}")
    return 0


def _option_kind(argument: Argument) -> dict[str, Any]:
    if argument.kind is bool:
        return {"action": "store_const", "const": True}
    if "enum" in argument.schema:
        return {"choices": argument.schema["enum"]}
    return {"type": argument.kind, "metavar": "N" if argument.kind is int else argument.name.upper()}


def _request(tool: QuestionTool, command: CommandSpec, args: Namespace) -> Scoped[Any]:
    values = vars(args) | {"project_id": args.project, "repo": args.repo and name_or_path(args.repo)}
    if command.positional and command.joins_words:
        words = values[command.positional]
        values[command.positional] = " ".join(words) if words else None
    request = tool.request(
        **{name: values[name] for name in arguments_of(tool.request) if values[name] is not None}
    )
    if values.get("limit") is None and not values.get("cursor") and (limit := command.limit(request)):
        return replace(request, limit=limit)
    return request


def _ask_here(home: Home, request: Scoped[R]) -> R:
    """Ask the host. A question about one repository is about the working directory's, if that is indexed."""
    host = ensure_host(home)
    if not (request.covers_all_repositories or request.repo or getattr(request, "cursor", None)):
        try:
            return host.query(replace(request, repo=working_directory()))
        except CodetrayError as error:
            if error.code is not Code.REPO_NOT_FOUND or "ignored_by" in error.details:
                raise
    return host.query(request)
