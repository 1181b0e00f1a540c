"""The frames of stack traces, as Python, Node, the JVM, Go, Rust, .NET, Ruby and PHP print them."""

import re
from typing import NamedTuple

from codetray.languages.registry import language_of

_LONGEST_LINE = 600
_LINE = r"(?P<line>\d{1,7})"
_PATH = r"(?P<path>(?:(?<!\w)[A-Za-z]:)?(?<![^\s\"'`(\[:,])[^\s\"'`()\[\]:,]+\.[A-Za-z]\w{0,6})"
_PYTHON_PATH = r"(?<!\S)(?P<path>\S+\.pyx?)"

# The first format that fits a line reads it. Only Python prints the innermost frame last.
_PYTHON = (
    rf'File "(?P<path>[^"]+)", line {_LINE}(?:,? in (?P<name>\S+))?',
    rf"{_PYTHON_PATH}:{_LINE}[:,] in (?P<name>[\w.<>]+)",  # pytest, and IPython 8.
    rf"{_PYTHON_PATH}c? in (?P<name>[\w<>]+)(?:\(|$)",  # Earlier IPython.
)
_OTHERS = (
    # The JVM.
    rf"\bat (?:\S*/)?(?P<name>[\w$.<>-]+)\((?P<file>[\w$-]+\.\w+)(?::{_LINE})?\)",
    # Node, and then Firefox and Safari.
    rf"\bat (?:async |new )?(?P<name>[^\s()]+)(?: \[as \S+\])? \((?P<path>[^()]+?):{_LINE}:\d+\)",
    rf"^\s*(?P<name>[\w$./<*]+)@(?P<path>\S+?):{_LINE}:\d+$",
    # .NET, and the JVM where it does not know the file.
    rf"\bat (?P<name>\w+\.[^\s()]+) ?\([^()]*\)(?: in (?P<path>.+):line {_LINE})?(?:$| \[0x)",
    # Ruby.
    rf"{_PATH}:{_LINE}:in [`'](?:[^'`]* in )?(?P<name>[^'`]+)'",
    # Go.
    r"^(?=.*\f)\s*(?:created by )?(?P<name>[\w/-]+\.\S+?)(?:\([^()]*\))?(?: in goroutine \d+)?"
    rf"\f(?P<path>.+\.go):{_LINE}",
    # Rust.
    rf"^\s*\d+: +(?:0x\w+ - )?(?P<name>[\w<][^\f]*::[^\f]+)(?:\fat (?P<path>.+\.rs):{_LINE}|$)",
    # PHP.
    rf"#\d+ (?:(?P<path>.+)\({_LINE}\)|\[internal function\]): (?P<callee>[^\s(]+)\(.*",
)
_FORMATS = [(re.compile(one), one in _PYTHON) for one in (*_PYTHON, *_OTHERS)]
# This is any other mention of a line, such as that of a panic, of a compiler, or in a link.
_PLACE = re.compile(rf"(?:\bhttps?:)?{_PATH}(?::| on line |#L){_LINE}\b(?::\d+)?")
_CAUSE = re.compile(r"\s*Caused by: ")
# Go and Rust give a frame's file on a line of its own, which is joined to the line above with a form feed.
_BEFORE_FILE = re.compile(r"(?<=\S)\n[ \t]+(?=at \S+\.rs:\d|\S+\.go:\d)")

# Compilers wrap a function's name when they make a lambda or a state machine of it.
_WRAPPED = re.compile(r"(?:lambda|\$anonfun)\$(\w+)\$\d+|<(\w+)>[a-z]__[\w|]+(?:\.MoveNext)?")
_DECORATION = re.compile(
    r"<>c\w*|"  # .NET's class for closures.
    r" as [^>]*>|\[[^\]]*\]|`\d+|(?<=\w)<[^<>]*>"  # Traits and type arguments.
    r"|\{+closure[^}]*\}+|\.func\d[\d.]*$|\$(?:\d+|default|lambda\S*)"  # Closures and other made-up parts.
    r"|<(?:anonymous|lambda|module|main|locals|\w+comp|genexpr|top \(required\))>"
    r"|::h[0-9a-f]{16}$|^.*/(?=\w)"  # Rust's hash, and Go's import path.
)
_CONSTRUCTOR = re.compile(r"\.(?:<init>|<clinit>|\.c?ctor)$")
_NAME = re.compile(r"\w+[?!=]?")


class Frame(NamedTuple):
    """A place that a trace names. Whatever the trace leaves out is empty or 0."""

    path: str
    line: int
    owner: str  # The type or module that `function` is in.
    function: str


def read_trace(text: str) -> tuple[list[Frame], str]:
    """Return the frames in a text, the innermost first, and the text without their lines."""
    frames: list[Frame] = []
    rest, at = [], 0
    for line in _BEFORE_FILE.sub("\f", text).split("\n"):
        if _CAUSE.match(line):
            at = 0  # A cause is printed after what it led to, and lies further in.
        found, is_inwards = _match(line[:_LONGEST_LINE])
        fields = found.groupdict("") if found else {}
        # PHP gives the place of a call beside the function that is called, which holds the place before.
        if callee := fields.get("callee"):
            owner, function = _owner_and_function(callee)
            before = frames.pop() if frames and not frames[-1].function else Frame("", 0, "", "")
            frames.append(Frame(before.path, before.line, owner, function))
            at = len(frames)
        if found and ((frame := _frame(fields)).path or frame.function):
            frames.insert(0 if is_inwards else at, frame)
            at += 1
        rest.append(line[: found.start()] + line[found.end() :] if found else line)
    return frames, "\n".join(rest)


def _match(line: str) -> tuple[re.Match[str] | None, bool]:
    """Return the frame in a line, and whether its trace goes from the outermost frame inwards."""
    for pattern, is_inwards in _FORMATS:
        if found := pattern.search(line):
            return found, is_inwards
    # A host and its port look just like a place.
    return next((one for one in _PLACE.finditer(line) if language_of(one["path"], "") != "text"), None), False


def _frame(fields: dict[str, str]) -> Frame:
    name, path = fields.get("name", ""), fields.get("path", "").replace("\\", "/")
    if file := fields.get("file"):
        path = "/".join([*re.findall(r"(?:^|(?<=\.))[a-z]\w*(?=\..*\.)", name), file])
    return Frame(path, int(fields.get("line") or 0), *_owner_and_function(name))


def _owner_and_function(qualified: str) -> tuple[str, str]:
    plain = _DECORATION.sub("", _WRAPPED.sub(r"\1\2", _CONSTRUCTOR.sub("", qualified)))
    *_, owner, function = "", "", *_NAME.findall(plain)
    return (function, function) if _CONSTRUCTOR.search(qualified) else (owner, function)
