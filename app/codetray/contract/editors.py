"""Connecting editors and agents to the endpoint."""

from typing import Literal

from codetray.contract.arguments import check_choice
from codetray.contract.base import Command, Data, Query
from codetray.contract.host import Done

CLIENT_NAMES = {
    "claude-code": "Claude Code",
    "claude-desktop": "Claude Desktop",
    "cursor": "Cursor",
    "vscode": "VS Code",
    "windsurf": "Windsurf",
    "codex": "Codex",
    "gemini": "Gemini CLI",
    "zed": "Zed",
    "opencode": "OpenCode",
    "antigravity": "Antigravity",
    "copilot-cli": "Copilot CLI",
    "cline": "Cline",
    "roo": "Roo Code",
    "kilo": "Kilo Code",
    "lm-studio": "LM Studio",
    "junie": "Junie",
}
CLIENTS = tuple(CLIENT_NAMES)


# A guide tells an agent which tool suits which task, and a hook checks the agent's edits.
Extra = Literal["guide", "hook"]


class Editor(Data, frozen=True):
    """An editor or agent, and whether it is connected.

    `found` means that it seems to be installed. `snippet` is what to put in `file` by hand.
    An `outdated` entry has another port or token; connecting again mends it. An `unreadable` file is
    left alone, and `problem` says what is wrong with it.
    `extras` are those of `available_extras` that are installed.
    """

    client: str
    name: str
    found: bool
    state: Literal["connected", "not_connected", "outdated", "unreadable"]
    file: str
    snippet: str
    problem: str | None = None
    extras: tuple[Extra, ...] = ()
    available_extras: tuple[Extra, ...] = ()


class Snippet(Data, frozen=True):
    """Settings to paste into a client that Codetray cannot set up itself. `where` says where they go."""

    name: str
    where: str
    text: str


class EditorList(Data, frozen=True):
    editors: tuple[Editor, ...]
    snippets: tuple[Snippet, ...]


class ListEditors(Query[EditorList], frozen=True):
    pass


class EditorChange(Data, frozen=True):
    """An editor after a change. `message` says what was done, and what the person has to do next."""

    editor: Editor
    message: str


class ConnectEditor(Command[EditorChange], frozen=True):
    """Adds Codetray to an editor's settings, with any of these extras. Those that it already has stay.

    A file that cannot be parsed gives an error whose details hold `file` and `snippet`.
    """

    client: str
    guide: bool = False
    hook: bool = False

    @property
    def extras(self) -> tuple[Extra, ...]:
        wanted: dict[Extra, bool] = {"guide": self.guide, "hook": self.hook}
        return tuple(extra for extra in wanted if wanted[extra])

    def __post_init__(self) -> None:
        check_choice("client", self.client, CLIENTS)


class DisconnectEditor(Command[EditorChange], frozen=True):
    client: str

    def __post_init__(self) -> None:
        check_choice("client", self.client, CLIENTS)


class OpenInEditor(Command[Done], frozen=True):
    """Opens a file in a code editor that is installed. It never runs the file."""

    repo_path: str
    file_path: str
    line: int = 1
