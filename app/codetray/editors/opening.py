"""Showing a file in a code editor.

Only the editors named here are started. The system's default application for a script may well run it.
"""

import os
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

from codetray.contract.errors import Code, CodetrayError
from codetray.editors.machine import Machine
from codetray.system.bundle import user_environment
from codetray.system.platform import start_detached


def open_in_editor(file: Path, line: int) -> str:
    file, line = file.absolute(), max(line, 1)  # No absolute path looks like an option.
    if not os.path.isfile(file):
        raise CodetrayError(Code.FILE_NOT_FOUND, f"There is no file at {file}.", file=str(file))
    editor, command = choose(Machine.current(), file, line)
    try:
        process = start_detached(
            command,
            cwd=Path(command[0]).parent,
            env=_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
    except OSError as error:
        message = f"Cannot start {editor.name} ({command[0]}): {error.strerror}."
        raise CodetrayError(Code.NOT_ALLOWED, message, file=str(file)) from error
    threading.Thread(target=process.wait, name="editor", daemon=True).start()  # This reaps the process.
    place = f" at line {line}" if any("{line}" in argument for argument in editor.arguments) else ""
    return f"Opened {file.name}{place} in {editor.name}."


@dataclass(frozen=True)
class CodeEditor:
    name: str
    arguments: tuple[str, ...]
    programs: tuple[str, ...] = ()  # These are looked for on the PATH.
    macos: str | None = None  # This and `windows` are paths inside the applications folders.
    windows: str | None = None


def choose(machine: Machine, file: Path, line: int) -> tuple[CodeEditor, list[str]]:
    """Return the best editor that is installed, and the command that starts it."""
    installed = ((editor, _locate(machine, editor)) for editor in _EDITORS)
    editor, program = next((pair for pair in installed if pair[1]), None) or _plain_editor(machine)
    if program is None:
        message = (
            "No code editor was found. Install one, such as VS Code, Zed or Kate, with its command on the "
            f"PATH, or open {file} yourself."
        )
        raise CodetrayError(Code.NOT_ALLOWED, message, file=str(file))
    return editor, [str(program), *(argument.format(file=file, line=line) for argument in editor.arguments)]


def _locate(machine: Machine, editor: CodeEditor) -> Path | None:
    candidates = [program for name in editor.programs if (program := machine.program(name))]
    if machine.system == "win32":
        # Windows runs a .cmd launcher through cmd.exe, which would obey an & or a % in the file's name.
        # The real program is in a folder above its launcher.
        launchers, candidates = candidates, [program for program in candidates if program.suffix == ".exe"]
        if editor.windows:
            name = Path(editor.windows).name
            candidates += [folder / name for launcher in launchers for folder in launcher.parents[:4]]
            candidates += machine.applications(editor.windows)
    elif machine.system == "darwin" and editor.macos:
        candidates += machine.applications(editor.macos)
    return next(filter(os.path.isfile, candidates), None)


def _plain_editor(machine: Machine) -> tuple[CodeEditor, Path | None]:
    if machine.system == "win32":
        windows = machine.folder("SYSTEMROOT", machine.root / "Windows")
        editor, program = CodeEditor("Notepad", ("{file}",)), windows / "System32/notepad.exe"
    else:
        editor, program = CodeEditor("your text editor", ("-t", "{file}")), machine.root / "usr/bin/open"
    # On Linux, `open` is another name for xdg-open.
    return editor, program if machine.system in ("win32", "darwin") and os.path.isfile(program) else None


def _environment() -> dict[str, str]:
    environment = user_environment()
    # Inherited from an editor that started Codetray, this makes VS Code and its forks run the file.
    environment.pop("ELECTRON_RUN_AS_NODE", None)
    return environment


_GOTO = ("--goto", "{file}:{line}")
_COLON = ("{file}:{line}",)
_LINE = ("--line", "{line}", "{file}")
_PLUS = ("+{line}", "{file}")


def _like_vscode(name: str, program: str, bundle: str, windows: str) -> CodeEditor:
    return CodeEditor(name, _GOTO, (program,), f"{bundle}.app/Contents/Resources/app/bin/{program}", windows)


def _jetbrains(name: str, program: str) -> CodeEditor:
    programs = (program, f"{program}64", f"{program}.sh")
    return CodeEditor(
        name, _LINE, programs, f"{name}.app/Contents/MacOS/{program}", f"{name}/bin/{program}64.exe"
    )


_EDITORS = (
    _like_vscode("VS Code", "code", "Visual Studio Code", "Microsoft VS Code/Code.exe"),
    _like_vscode("Cursor", "cursor", "Cursor", "cursor/Cursor.exe"),
    _like_vscode("Windsurf", "windsurf", "Windsurf", "Windsurf/Windsurf.exe"),
    _like_vscode("VSCodium", "codium", "VSCodium", "VSCodium/VSCodium.exe"),
    CodeEditor("VS Code Insiders", _GOTO, ("code-insiders",)),
    CodeEditor("Zed", _COLON, ("zeditor", "zedit", "zed"), "Zed.app/Contents/MacOS/cli", "Zed/bin/zed.exe"),
    _jetbrains("IntelliJ IDEA", "idea"),
    _jetbrains("PyCharm", "pycharm"),
    _jetbrains("WebStorm", "webstorm"),
    _jetbrains("GoLand", "goland"),
    _jetbrains("CLion", "clion"),
    _jetbrains("RustRover", "rustrover"),
    _jetbrains("PhpStorm", "phpstorm"),
    _jetbrains("RubyMine", "rubymine"),
    _jetbrains("Rider", "rider"),
    CodeEditor(
        "Sublime Text",
        _COLON,
        ("subl",),
        "Sublime Text.app/Contents/SharedSupport/bin/subl",
        "Sublime Text/subl.exe",
    ),
    CodeEditor("Notepad++", ("-n{line}", "{file}"), windows="Notepad++/notepad++.exe"),
    CodeEditor("Kate", _LINE, ("kate",)),
    CodeEditor("Geany", _LINE, ("geany",)),
    CodeEditor("Text Editor", _PLUS, ("gnome-text-editor",)),
    CodeEditor("gedit", _PLUS, ("gedit",)),
    CodeEditor("KWrite", _LINE, ("kwrite",)),
    CodeEditor("Xed", _PLUS, ("xed",)),
    CodeEditor("Pluma", _PLUS, ("pluma",)),
    CodeEditor("Mousepad", _LINE, ("mousepad",)),
    CodeEditor("gVim", _PLUS, ("gvim",)),
)
