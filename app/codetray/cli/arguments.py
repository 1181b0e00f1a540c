"""The commands and their options."""

import argparse

from codetray import __version__
from codetray.cli.questions import add_options, question_commands
from codetray.contract.editors import CLIENTS
from codetray.contract.hooks import HOOK_COMMAND
from codetray.contract.jobs import STATUSES
from codetray.contract.rules import DEFAULT_TABLE, ROOT_FILE, SEVERITIES


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="codetray",
        description="One local MCP endpoint to one index of your code. With no command, opens the tray app.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"codetray {__version__}")
    parser.set_defaults(
        folder=None, json=False, port=None, background=False, headless=False, unattended=False
    )
    _port_option(parser)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(
        name: str, summary: str, *, project: bool = True, json: bool = True
    ) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if project:
            sub.add_argument("--project", "--project-id", metavar="ID", help="the project to act in")
        if json:
            sub.add_argument("--json", action="store_true", help="print the result as JSON")
        return sub

    sub = command("open", "open the tray app, or raise the running one", project=False, json=False)
    sub.add_argument("folder", nargs="?", metavar="FOLDER", help="a folder to add and index")
    sub.add_argument("--background", action="store_true", help="start in the tray, with no window")
    sub.add_argument("--unattended", action="store_true", help="exit instead of asking, if it cannot start")
    _port_option(sub)

    sub = command("serve", "run the host in the foreground", project=False, json=False)
    sub.add_argument("--headless", action="store_true", help="with no tray icon and no window")
    _port_option(sub)

    sub = command("endpoint", "print the running host's url, token and pid", project=False)
    sub.add_argument(
        "--rotate", action="store_true", help="replace the token first; connected editors follow"
    )

    sub = command("connect", "connect an editor or agent, or list them", project=False)
    sub.add_argument("client", nargs="?", choices=CLIENTS, metavar="CLIENT", help=", ".join(CLIENTS))
    sub.add_argument("--guide", action="store_true", help="also give its agent a short guide to the tools")
    sub.add_argument("--hook", action="store_true", help="also tell its agent what each of its edits breaks")
    sub.add_argument("--snippets", action="store_true", help="also print what to paste into other clients")

    sub = command("disconnect", "take Codetray out of an editor's settings", project=False)
    sub.add_argument("client", choices=CLIENTS, metavar="CLIENT", help=", ".join(CLIENTS))

    # `main` runs this one before it builds the parser, so it is here only to be listed.
    command(
        HOOK_COMMAND,
        "check an agent's edit; `connect --hook` has its client run this",
        project=False,
        json=False,
    )

    command("stdio", "serve MCP on standard input and output, through the host", json=False)

    sub = command("config", "show the settings, or one, or set one", project=False)
    sub.add_argument("words", nargs="*", metavar="NAME [VALUE]", help="or several of NAME=VALUE")
    sub.add_argument("--test", action="store_true", help="try the model and the Chroma server; save nothing")
    sub.add_argument("-y", "--yes", action="store_true", help="do not ask before using a server or a service")

    sub = command("index", "index a folder, showing progress")
    sub.add_argument("path", metavar="PATH")
    sub.add_argument("--name", help="what to call it (default: the folder's name)")
    sub.add_argument("--branch", help="a branch, tag or commit to index (default: the checkout)")
    sub.add_argument("--force", action="store_true", help="parse and embed every file again")
    sub.add_argument("--no-wait", action="store_true", help="start the job and return")

    for tool, spec in question_commands():
        add_options(command(spec.name, spec.summary), tool, spec)

    _check_options(
        command("check", "check a folder against its architecture rules", project=False, json=False)
    )

    sub = command(
        "rules", "write a first rule file from the code as it is: `rules init`", project=False, json=False
    )
    summary = f"write a first {ROOT_FILE}, with a few rules that the code keeps to today"
    actions = sub.add_subparsers(required=True, metavar="ACTION")
    sub = actions.add_parser("init", help=summary, description=summary, allow_abbrev=False)
    sub.add_argument("directory", nargs="?", default=".", metavar="DIR")
    sub.add_argument("--json", action="store_true", help="print the result as JSON")

    sub = command("jobs", "list jobs, newest first, or show one")
    sub.add_argument("job_id", nargs="?", metavar="JOB_ID")
    sub.add_argument("--status", choices=STATUSES)
    sub.add_argument("--repo-path", metavar="TEXT", help="only jobs whose path contains this")
    sub.add_argument("--limit", type=int, default=20, metavar="N")
    sub.add_argument("--offset", type=int, default=0, metavar="N")

    sub = command("cancel", "cancel a job")
    sub.add_argument("job_id", metavar="JOB_ID")
    sub.add_argument("-y", "--yes", action="store_true", help="do not ask")

    command("repos", "list the repositories")

    sub = command("remove", "forget a repository and delete its index")
    sub.add_argument("repo", metavar="REPO", help="its name or its path")
    sub.add_argument("-y", "--yes", action="store_true", help="do not ask")

    sub = command("allow-builds", "let agents run make in a repository, which runs its code as you")
    sub.add_argument("repo", metavar="REPO", help="its name or its path")
    sub.add_argument("--off", action="store_true", help="take that back, and stop its builds")

    command("install", "install the single file for this user, with a menu entry", project=False)

    sub = command("uninstall", "remove Codetray, and restore your editors' settings", project=False)
    sub.add_argument("--data", action="store_true", help="also delete the index, the settings and the logs")
    sub.add_argument("-y", "--yes", action="store_true", help="do not ask")

    command("doctor", "check the model, stores, port, keyring, git and watches", project=False)
    command("licenses", "print the licences of what a packaged build holds", project=False, json=False)
    command("quit", "stop the host; unfinished jobs resume at its next start", project=False)
    return parser


def _check_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directory", nargs="?", default=".", metavar="DIR")

    add = parser.add_argument_group("which rules").add_argument
    add("--expr", help="try only this rule, such as \"source.path ~ 'web/**' => NOT target.path ~ 'db/**'\"")
    add("--table", help=f"what --expr is about, such as python.class (default: {DEFAULT_TABLE})")
    add("--rule", metavar="ID", help="only this rule")
    add("--profile", help="only the rules of this profile")
    add("--severity", choices=SEVERITIES, help="only the rules of this severity")
    add("--rules", metavar="PATH", help="a rule file to use in place of DIR's own")
    add("--rules-inline", dest="inline", action="append", default=[], metavar="TOML", help="further rules")
    add("--default-rules", choices=("on", "off"), help="has no effect, as there are no built-in rules")

    add = parser.add_argument_group("which code").add_argument
    add("--path", help="a file, folder or glob in DIR")
    add(
        "--file", dest="files", action="append", default=[], metavar="FILE", help="only this file; repeatable"
    )
    add("--branch", help="a branch, tag or commit (default: the files on disk)")
    add("--base", type=_ref, metavar="REF", help="report only the violations that are new since REF")

    output = parser.add_argument_group("output")
    output.add_argument("--report", action="store_true", help="also list how often each rule applied")
    output.add_argument(
        "--max-violations", type=_count, metavar="N", help="print at most N violations as text"
    )
    formats = output.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print the result as JSON")
    formats.add_argument("--sarif", action="store_true", help="print the result as SARIF")


def _ref(text: str) -> str:
    if not text:  # A variable that is not set in CI must not turn the option off.
        raise argparse.ArgumentTypeError("it is empty")
    return text


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"a count is a number from 0 up, not {text}")
    return int(text)


def _port_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=_port,
        default=argparse.SUPPRESS,
        metavar="N",
        help="listen here from now on; 0 picks a free port",
    )


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to 65535, not {text}")
    return int(text)
