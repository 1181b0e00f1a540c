"""Parsing an expression, with its aliases expanded, into a tree."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from codetray.rules.language.comparisons import ATTRIBUTE, attribute, comparison, unquoted_value
from codetray.rules.language.errors import RuleFileError, quoted, unknown, unsupported
from codetray.rules.language.expressions import (
    Acyclic,
    Attribute,
    Count,
    Domain,
    Expression,
    Logic,
    PatternTest,
    Quantified,
    Test,
)
from codetray.rules.language.patterns import containing
from codetray.rules.language.vocabulary import DEFINITION_KINDS, EXTENDED_OPERATORS, SHAPE_NAMES

MAX_NESTING = 40

_SPACE = re.compile(r"\s*")
_WORDS = {word: re.compile(rf"{word}\b") for word in ("NOT", "AND", "OR", "disjoint")}
_QUANTIFIER = re.compile(r"(any|all|none)\s*\(")
_DOMAIN = re.compile(r"[\w.:]+")
_OPERATOR = re.compile(r"!=|!~|=~|<=|>=|=(?!>)|[<>~]")
_EXTENDED_OPERATOR = re.compile("|".join(map(re.escape, EXTENDED_OPERATORS)))
_STRING = re.compile(r"'[^']*'|\"[^\"]*\"")
_VALUE_MARK = re.compile(r"\\.|[()]|\s(?:(?:AND|OR|disjoint)\b|=>)", re.DOTALL)


def parse(text: str, kinds: frozenset[str] = DEFINITION_KINDS) -> Expression:
    """Parse an expression, raising `RuleFileError` and nothing else if it is invalid.

    `kinds` are those that a domain may name.
    """
    return _Parser(text, kinds).whole()


class _Parser:
    def __init__(self, text: str, kinds: frozenset[str]) -> None:
        self._text = text
        self._kinds = kinds
        self._position = 0
        self._depth = 0

    def whole(self) -> Expression:
        expression = self._expression()
        if self._skip_space() < len(self._text):
            raise self._expected("AND, OR, => or the end")
        return expression

    def _expression(self) -> Expression:
        premise = self._joined("OR", self._conjunction)
        if not self._take("=>"):
            return premise
        conclusion = self._joined("OR", self._conjunction)
        if self._take("=>"):
            raise RuleFileError("`=>` cannot be chained.", "Put brackets around one of them.")
        return Logic("=>", (premise, conclusion))

    def _conjunction(self) -> Expression:
        return self._joined("AND", lambda: self._joined("disjoint", self._unary))

    def _joined(self, word: Literal["AND", "OR", "disjoint"], part: Callable[[], Expression]) -> Expression:
        parts = [part()]
        while self._match(_WORDS[word]):
            parts.append(part())
        return Logic(word, tuple(parts)) if len(parts) > 1 else parts[0]

    def _unary(self) -> Expression:
        with self._nested():
            if self._match(_WORDS["NOT"]):
                return Logic("NOT", (self._unary(),))
            if not self._take("("):
                return self._test()
            inner = self._expression()
            self._need(")")
            return inner

    def _test(self) -> Test:
        start = self._skip_space()
        if quantifier := self._match(_QUANTIFIER):
            domain = self._domain()
            self._need(",")
            condition = self._expression()
            self._need(")")
            return Quantified(self._since(start), quantifier[1], domain, condition)
        if self._take("has_segment("):
            kind, _, name, _ = self._string(), self._need(","), self._string(), self._need(")")
            return PatternTest(self._since(start), Attribute((), "uri"), containing(kind, name))
        if self._take("acyclic("):
            imports = None if self._text.startswith(")", self._skip_space()) else self._expression()
            self._need(")")
            return Acyclic(self._since(start), imports)
        return self._comparison(start)

    def _comparison(self, start: int) -> Test:
        left = self._count() or attribute(self._expect(ATTRIBUTE, "a test"))
        if extended := self._match(_EXTENDED_OPERATOR):
            raise unsupported("operator", extended[0])
        operator = self._expect(_OPERATOR, "an operator such as =, =~ or ~")[0]
        value_start = self._skip_space()
        right: Attribute | Count | None = None
        if self._text.startswith(("'", '"'), value_start):
            value = self._string()
        elif "~" in operator:
            value = self._unquoted()
        else:
            right = self._count() or unquoted_value(self._unquoted())
            value = self._since(value_start)
        return comparison(self._since(start), left, operator, right, value)

    def _count(self) -> Count | None:
        if not self._take("count("):
            return None
        counted = Count(self._domain(), self._expression() if self._take(",") else None)
        self._need(")")
        return counted

    def _domain(self) -> Domain:
        if not self._take("pairs("):
            return self._items()
        items = self._items()
        self._need(")")
        return items._replace(in_pairs=True)

    def _items(self) -> Domain:
        name = self._expect(_DOMAIN, "a domain such as method or out_refs")[0]
        match name:
            case "out_refs" | "in_refs" | "segment":
                return Domain(name)
            case "descendants" | "folder":
                self._need("(")
                definitions = self._children(self._expect(_DOMAIN, "a kind or a shape")[0])
                self._need(")")
                return definitions._replace(reach=name)
        return self._children(name)

    def _children(self, name: str) -> Domain:
        if name.startswith("shape:"):
            if (shape := name.removeprefix("shape:")) not in SHAPE_NAMES:
                raise unknown("shape", shape, SHAPE_NAMES)
            return Domain("children", shape=shape)
        if name.endswith((".out_refs", ".in_refs")):
            raise unsupported("domain", name)
        if name not in self._kinds:
            raise unknown("domain", name, self._kinds | {"out_refs", "in_refs", "segment"})
        return Domain("children", kind=name)

    def _string(self) -> str:
        return self._expect(_STRING, "a string with both its quotes")[0][1:-1]

    def _unquoted(self) -> str:
        start, end, depth = self._position, len(self._text), 0
        for mark in _VALUE_MARK.finditer(self._text, start):
            depth += {"(": 1, ")": -1}.get(mark[0], 0)
            if depth < 0 or mark[0][0].isspace():
                end = mark.start()
                break
        if end == start:
            raise self._expected("a value")
        self._position = end
        return self._since(start)

    @contextmanager
    def _nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise RuleFileError(f"The expression nests more than {MAX_NESTING} deep.")
        yield
        self._depth -= 1

    def _since(self, start: int) -> str:
        return self._text[start : self._position].strip()

    def _skip_space(self) -> int:
        if space := _SPACE.match(self._text, self._position):
            self._position = space.end()
        return self._position

    def _take(self, token: str) -> bool:
        found = self._text.startswith(token, self._skip_space())
        self._position += len(token) * found
        return found

    def _need(self, token: str) -> str:
        if not self._take(token):
            raise self._expected(f"`{token}`")
        return token

    def _match(self, token: re.Pattern[str]) -> re.Match[str] | None:
        if found := token.match(self._text, self._skip_space()):
            self._position = found.end()
        return found

    def _expect(self, token: re.Pattern[str], what: str) -> re.Match[str]:
        if (found := self._match(token)) is None:
            raise self._expected(what)
        return found

    def _expected(self, what: str) -> RuleFileError:
        rest = self._text[self._position :].partition("\n")[0]
        return RuleFileError(f"Expected {what}, but found {quoted(rest) if rest else 'the end'}.", near=rest)
