"""Hides the macros of C and C++ that stand around declarations, between them, or in lists."""

import re
from collections.abc import Iterator

from codetray.languages.c.tokens import blank, directives
from codetray.languages.c.words import words_in

# These also stand where no declaration is looked for: in casts, in type arguments and before locals.
_ANNOTATION = re.compile(
    rb"_(?:(?<=\W_)(?:_(?:user|iomem|rcu|percpu|force|maybe_unused|always_unused|restrict)|Nonnull|Nullable)"
    rb"|(?<=\Wabsl_)(?:nonnull|nullable|nullability_unknown))\b"
)
# Each of these starts a line, as no statement in a function does. Its groups are what is hidden.
_AT_THE_MARGIN = re.compile(
    rb"""\n(?:
        ([A-Z][A-Z\d_]++[ \t]*+\([^\n;{}]*\)) (?=[ \t\r]*\n[A-Z][A-Z\d_]++[ \t]*\()  # A run of macros.
        | ([A-Z][A-Z\d_]++\() \w++[ \t*][\w\s*]*+ \([^;{}()]*+\) (\)) (?=\s*[{;])  # EXPORT(int run(void));
        | (?!return\b)\w[\w \t*]*+ (?<=[ \t*])(\() \w++ (\)) (?=[ \t]*\()  # int (run)(void);
    )""",
    re.VERBOSE,
)
# The grammar cannot read the type arguments of an operator, as in `friend bool operator== <>(A, A)`.
_OPERATOR_ARGUMENTS = re.compile(rb"operator ?[-+*/<>=!]{1,2} (<[^(){};]{0,200}>)\s*\(")
_BEFORE_STATEMENT = re.compile(
    rb"""[;{}]\s*+ (?:
        ([A-Z][A-Za-z]*+_[A-Z\d_]++) (?=
            \s++\{ | [ \t\r]*+\n\s*+[\w}]  # TRY_BLOCK {, or a line of its own.
            | \s++(?:static|constexpr|return|if|for|while|switch)\b | \s++\w++\(\);
        )
        | if[ ]([A-Z][A-Z\d_]++) (?=[ ]?\([^;{}]*+\{)  # if CONSTEXPR (small) {
    )""",
    re.VERBOSE,
)
_EMIT = re.compile(rb"\s(emit|Q_EMIT) +\w")  # Qt puts this before the call of a signal.
_ODD_ENUMERATOR = re.compile(rb"[{,]\s*+(\w++)\s*+[\w(]")


def stray_macros(code: bytes) -> Iterator[tuple[int, int]]:
    """Yield the spans to hide, in a text without prose and directives."""
    for found in _ANNOTATION.finditer(code):
        yield found.start() - len(b"absl") * code.endswith(b"absl", 0, found.start()), found.end()
    yield from (found.span(1) for found in _OPERATOR_ARGUMENTS.finditer(code))
    for found in _AT_THE_MARGIN.finditer(code):
        yield from (found.span(group) for group, text in enumerate(found.groups(), 1) if text)


def clean_body(text: bytearray, code: bytes, start: int, end: int) -> None:
    """Blank the macros before a function's statements, which would turn those into declarations."""
    for found in _BEFORE_STATEMENT.finditer(code, start, end):
        blank(text, *found.span(1 if found[1] else 2))
    for found in _EMIT.finditer(code, start, end):
        blank(text, *found.span(1))


def clean_enum(text: bytearray, code: bytes, start: int, end: int) -> None:
    """Leave one name of each item in an enum's body. The others decorate it, or expand to more items."""
    hide_directives(text, start, end)
    depth = 0
    for found in _ODD_ENUMERATOR.finditer(code, start, end):
        depth += code.count(b"(", start, found.start()) - code.count(b")", start, found.start())
        start = found.start()
        words = [] if depth else words_in(code, found.start(1), end - 1)
        name = next((one for one in words if one.is_name and not one.is_call), None)
        for word in words:
            if word != name and (word.is_name or (word.text == b"," and name is None)):
                blank(text, word.start, word.end)


def hide_directives(text: bytearray, start: int, end: int) -> None:
    """Blank the directives in a list between braces, where the grammars allow none."""
    for _, first, last in directives(bytes(text[start:end])):
        blank(text, start + first, start + last)
