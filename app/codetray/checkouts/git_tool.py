"""The `git` tool: reading a repository's state and history, and fetching."""

from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from codetray.checkouts.confinement import Confinement
from codetray.checkouts.guarded_git.allowlist import Command, not_allowed, parse
from codetray.checkouts.guarded_git.fetching import fetch
from codetray.checkouts.guarded_git.history import History
from codetray.checkouts.guarded_git.objects import open_objects
from codetray.checkouts.guarded_git.operands import pathspec, within_root
from codetray.checkouts.guarded_git.process import FailedError, Git, Output
from codetray.checkouts.words import split_args


class Finished(NamedTuple):
    output: str
    exit_code: int


def run_git(root: Path, args: str) -> Finished:
    words = split_args(args)
    command = parse(words[1:] if words[:1] == ["git"] else words)
    confinement = Confinement(root, "args")
    try:
        output = _run(command, Git(confinement.root), confinement)
    except FailedError as failure:
        output = failure.output
    parts = [output.stdout, output.stderr]
    if output.is_cut:
        parts.append(b"[The output stops here: it is too long. Narrow it with -n, a range or a path.]\n")
    text = b"".join(part if part.endswith(b"\n") else part + b"\n" for part in parts if part)
    return Finished(text.decode(errors="replace"), output.exit_code)


def _run(command: Command, git: Git, confinement: Confinement) -> Output:
    match command.name:
        case "fetch":
            return fetch(command, git)
        case "branch":
            return _branches(command, git)
        case "status":
            paths = [pathspec(word, confinement) for word in command.operands]
            return git.run("status", "--ignore-submodules=dirty", *command.flags, "--", *within_root(paths))
    with (
        open_objects(git, confinement) as objects,
        git.sparing_the_index() if command.name == "diff" else nullcontext(),
    ):
        return History(command, git, objects, confinement).run()


def _branches(command: Command, git: Git) -> Output:
    if command.operands and not command.has("-l", "--list"):
        raise not_allowed("git branch is allowed only to list branches. For a pattern, write --list PATTERN.")
    return git.run("branch", *command.flags, "--", *command.operands)
