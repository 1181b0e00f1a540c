"""Taking a bug report apart: its title, prose, code, stack frames and messages, without its form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from codetray.search.query.frames import Frame, read_trace
from codetray.search.query.vocabulary import CHATTER

_SHORTEST_TITLE = 3
_COMMENT = re.compile(r"(?<!`)<!--(?:(?!<!--).)*?-->", re.DOTALL)
_QUOTING = re.compile(r"^(?:> |>$)+")
_FENCE = re.compile(r"\s*(?:```|~~~)[^`]*$")
_CODE_LINE = re.compile(r"    |\t|\s*(?:>>>|\.\.\.:?|In ?\[\d+\]:|Out ?\[\d+\]:|\$ )")
_HEADING = re.compile(r"\s*(?:#{1,6} +(.*)|\*\*([^*]+)\*\*:?)$")
_ABOUT_THE_MACHINE = re.compile(r"(?i)\b(?:environment|versions?|system info\w*|platform|checklist)\b")
# These are the words of which issue templates make their headings.
_TEMPLATE = re.compile(
    r"(?i)(?:\W*\b(?:a|actual|additional|and|any|behaviou?r|bug|code|context|current|describe|description"
    r"|details|did|do|errors?|example|expect(?:ed)?|feature|happen(?:ed|s)?|how|info(?:rmation)?|is|issue"
    r"|logs?|minimal|of|output|problem|procedure|report|repro|reproduc\w+|request|results?|screenshots|see"
    r"|solution|steps|summary|the|to|what|you|your)\b)++\W*"
)
_FORM_LINE = re.compile(
    r"(?i)\s*(?:[-*] \[[ x]\].*|_no response_|traceback \(most recent call last\):|stack ?(?:back)?trace:"
    r"|goroutine \d+ \[.*|during handling of the above.*|[\w-]+-by: .*|at|from|#\d+ \{main\})"
)
_VERSION = re.compile(r"(?<![\d.])\d+\.\d+")
# This is a name of up to four words with a version and little else, or a line about the machine.
_VERSION_LINE = re.compile(
    r"(?i)[\s*|-]*+(?:(?:[\w.@/()-]++[ :|=]*+){1,4}?(?<=[ :|=])|[\w.@/-]+@)"
    r"[v^~]?\d++\.\d++[^\s(]*+(?: +[(\[].*|[\s|]*)|\W*(?:platform|plugins|os)\b.*\d.*"
)
# In a section about the machine, this is a line of a list rather than a sentence.
_ENTRY = re.compile(r"[^:\d]{1,40}:|\s*\S+(?:\s+\S+){0,4}$")
# These are links, addresses and hashes, and HTML's tags.
_NOISE = re.compile(
    r"\bhttps?://\S+|\b(?:0x[0-9a-fA-F]+|(?=[a-f]*\d)[0-9a-f]{7,40})\b|</?(?:details|summary|br|p)>"
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_PATH = re.compile(r"(?<![\w./\\-])[\w./\\-]++(?<=\w)")
_JOINT = re.compile(r"\w[./\\][^\W\d]")
_LINKED_FILE = re.compile(r"https?://\S+?/blob/[^/\s]+/([\w./-]+\w)")
# A message follows the name of an exception, a word such as "panic", or the first frame of Ruby. An exception
# may have any name on the line below a trace's last, which is indented.
_ERROR = re.compile(
    r"(?m)(?:^  .*\n(?:\w+\.)*[A-Z][a-z]+[A-Z]\w+|^(?:\w+\.)+[A-Z]\w+|(?:Error|Exception|Warning)\b"
    r"|\b(?i:error|warning|panic|fatal)\b|panicked at \S*\d|\.rb:\d+:in [`'][^'\n]*')(?:\[\w+\])?:\s+(\S.*)"
)
_OPENS_WITH_A_TRACE = re.compile(
    r"(?:\s*```\w*\n)?\s*(?:(?P<python>Traceback|File \")|Exception in thread|thread '|panic:"
    r"|(?:PHP )?Fatal error|Unhandled exception|Uncaught|[\w.$]*(?:Error|Exception):|(?:\w+\.)+[A-Z]\w+:"
    r"|\S+\.rb:\d+:in)"
)


@dataclass(frozen=True)
class BugReport:
    """The parts of a text. The title is its first line, or the message of a trace that it opens with."""

    title: str
    prose: str
    code: str
    frames: tuple[Frame, ...]  # The innermost first.
    errors: tuple[str, ...]  # The messages of exceptions, panics and warnings.
    paths: tuple[str, ...]  # Whatever has a slash or a dot in it, and so may name a file or a module.
    is_bare_trace: bool  # It has frames, and no title that a person wrote.

    @property
    def said(self) -> str:
        return "\n".join([self.title, self.prose, self.code])

    @staticmethod
    def of(text: str) -> "BugReport":
        plain = _COLOUR.sub("", _COMMENT.sub("", text))
        text = "\n".join(_QUOTING.sub("", line).rstrip() for line in plain.splitlines())
        frames, rest = read_trace(text)
        errors = _ERROR.findall(text)
        lines = list(_without_the_form(rest))
        prose = [line for line, is_code in lines if not is_code]
        code = [line for line, is_code in lines if is_code]
        opening = _OPENS_WITH_A_TRACE.match(text) if frames else None
        is_bare_trace = bool(opening or (frames and not prose))
        if opening:
            title = errors[-1 if opening["python"] else 0] if errors else ""
        else:
            title = _take_title(prose) if prose else next(iter(errors or code), "")
        spelled = (one.replace("\\", "/") for one in _PATH.findall(rest) if _JOINT.search(one))
        paths = [*_LINKED_FILE.findall(text), *spelled]
        return BugReport(
            title,
            "\n".join(prose),
            "\n".join(code),
            tuple(dict.fromkeys(frames)),
            tuple(dict.fromkeys(errors)),
            tuple(dict.fromkeys(paths)),
            is_bare_trace,
        )


def _take_title(prose: list[str]) -> str:
    """Remove and return the first line. If it says too little, like a greeting, the next goes with it."""
    title = prose.pop(0)
    words = re.findall(r"\w+", title.lower())
    is_vague = len(words) < _SHORTEST_TITLE or sum(word not in CHATTER for word in words) <= 1
    return f"{title} {prose.pop(0)}" if is_vague and prose else title


def _without_the_form(text: str) -> Iterator[tuple[str, bool]]:
    """Yield the lines that say something about the bug, each with whether it is code."""
    is_fenced = is_about_the_machine = has_title = False
    for line in text.split("\n"):
        if _FENCE.match(line):
            is_fenced = not is_fenced
            continue
        if not is_fenced and (heading := _HEADING.match(line)):
            words = heading[1] or heading[2]
            is_about_the_machine = len(words.split()) <= 4 and bool(_ABOUT_THE_MACHINE.search(words))
            if is_about_the_machine:
                continue
        is_form = _FORM_LINE.fullmatch(line.rstrip()) or (not is_fenced and _TEMPLATE.fullmatch(line))
        if _VERSION.search(line):
            # A title may well look like such a line, as "Crash in 2.3" does.
            is_form = is_form or ((has_title or is_about_the_machine) and _VERSION_LINE.fullmatch(line))
            is_form = is_form or (is_about_the_machine and _ENTRY.match(line))
        if not is_form and re.search(r"\w", said := _NOISE.sub(" ", line)):
            yield said, is_fenced or (has_title and bool(_CODE_LINE.match(line)))
            has_title = True
