"""Reading the text of an expression piece by piece."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from codetray.rules.language.errors import RuleFileError, quoted

MAX_NESTING = 40

_SPACE = re.compile(r"\s*")
_STRING = re.compile(r"'[^']*'|\"[^\"]*\"")
_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?")
_VALUE_MARK = re.compile(r"\\.|[()]|\s(?:(?:AND|OR|disjoint)\b|=>)", re.DOTALL)


class Scanner:
    """A position in a text. Whatever it reads may have white space before it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0
        self._depth = 0

    def here(self) -> int:
        """Move past any white space, and return the position."""
        if space := _SPACE.match(self._text, self._position):
            self._position = space.end()
        return self._position

    def is_at_end(self) -> bool:
        return self.here() == len(self._text)

    def since(self, start: int) -> str:
        return self._text[start : self._position].strip()

    def sees(self, *tokens: str) -> bool:
        return self._text.startswith(tokens, self.here())

    def take(self, token: str) -> bool:
        found = self.sees(token)
        self._position += len(token) * found
        return found

    def need(self, token: str) -> None:
        if not self.take(token):
            raise self.expected(f"`{token}`")

    def peek(self, token: re.Pattern[str]) -> re.Match[str] | None:
        return token.match(self._text, self.here())

    def match(self, token: re.Pattern[str]) -> re.Match[str] | None:
        if found := self.peek(token):
            self._position = found.end()
        return found

    def expect(self, token: re.Pattern[str], what: str) -> re.Match[str]:
        if (found := self.match(token)) is None:
            raise self.expected(what)
        return found

    def string(self) -> str:
        return self.expect(_STRING, "a string with both its quotes")[0][1:-1]

    def sees_number(self) -> bool:
        return bool(self.peek(_NUMBER))

    def number(self) -> float:
        if self.sees("("):  # An alias brings brackets with it.
            with self.brackets():
                return self.number()
        return float(self.expect(_NUMBER, "a number")[0])

    def unquoted(self) -> str:
        """Read a value that runs up to a logical operator, or to a bracket that it did not open."""
        start, end, depth = self.here(), len(self._text), 0
        for mark in _VALUE_MARK.finditer(self._text, start):
            depth += {"(": 1, ")": -1}.get(mark[0], 0)
            if depth < 0 or mark[0][0].isspace():
                end = mark.start()
                break
        if end == start:
            raise self.expected("a value")
        self._position = end
        return self.since(start)

    @contextmanager
    def brackets(self) -> Iterator[None]:
        """Read the brackets around what the block reads."""
        self.need("(")
        with self.nested():
            yield
        self.need(")")

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise RuleFileError(f"The expression nests more than {MAX_NESTING} deep.")
        yield
        self._depth -= 1

    def expected(self, what: str) -> RuleFileError:
        rest = self._text[self._position :].partition("\n")[0]
        return RuleFileError(f"Expected {what}, but found {quoted(rest) if rest else 'the end'}.", near=rest)
