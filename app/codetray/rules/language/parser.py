"""Parsing an expression, with its aliases expanded, into a tree."""

import re
from collections.abc import Callable
from typing import Literal

from codetray.rules.language.attributes import type_of, unquoted_attribute
from codetray.rules.language.comparisons import comparison
from codetray.rules.language.errors import RuleFileError, unknown
from codetray.rules.language.expressions import (
    Acyclic,
    Attribute,
    Expression,
    Flag,
    Layout,
    Logic,
    Operand,
    PatternTest,
    Quantified,
    Required,
    Subset,
    Test,
)
from codetray.rules.language.operands import CALL, OperandParser
from codetray.rules.language.patterns import containing, parse_template
from codetray.rules.language.scanner import Scanner
from codetray.rules.language.vocabulary import FLAGS, LAYOUT_POLICIES, TEST_FUNCTIONS, Dialect

_DEFAULT_GAP = 40

_WORDS = {word: re.compile(rf"{word}\b") for word in ("NOT", "AND", "OR", "disjoint")}
_WORD = re.compile(r"\w+")
_OPERATOR = re.compile(r"<@|@>|\?=|!=|!~|=~|<=|>=|=(?!>)|[<>~]")
# Only the `subset` after it tells a multiset from an attribute, or from an expression in brackets.
_BEFORE_SUBSET = re.compile(r"(?:(?!\b(?:NOT|AND|OR|disjoint)\b)[\w.:()\s]){1,1000}?(?=\bsubset\b)")


def parse(text: str, dialect: Dialect) -> Expression:
    """Parse an expression, raising `RuleFileError` and nothing else if it is invalid."""
    return _Parser(text, dialect).whole()


class _Parser:
    def __init__(self, text: str, dialect: Dialect) -> None:
        self._dialect = dialect
        self._scan = Scanner(text)
        self._operands = OperandParser(self._scan, dialect, self._expression)

    def whole(self) -> Expression:
        expression = self._expression()
        if not self._scan.is_at_end():
            raise self._scan.expected("AND, OR, => or the end")
        return expression

    def _expression(self) -> Expression:
        premise = self._joined("OR", self._conjunction)
        if not self._scan.take("=>"):
            return premise
        conclusion = self._joined("OR", self._conjunction)
        if self._scan.take("=>"):
            raise RuleFileError("`=>` cannot be chained.", "Put brackets around one of them.")
        return Logic("=>", (premise, conclusion))

    def _conjunction(self) -> Expression:
        return self._joined("AND", lambda: self._joined("disjoint", self._unary))

    def _joined(self, word: Literal["AND", "OR", "disjoint"], part: Callable[[], Expression]) -> Expression:
        parts = [part()]
        while self._scan.match(_WORDS[word]):
            parts.append(part())
        return Logic(word, tuple(parts)) if len(parts) > 1 else parts[0]

    def _unary(self) -> Expression:
        scan = self._scan
        if scan.match(_WORDS["NOT"]):
            with scan.nested():
                return Logic("NOT", (self._unary(),))
        if (ahead := scan.peek(_BEFORE_SUBSET)) and ahead[0].count("(") == ahead[0].count(")"):
            return self._subset()
        if scan.sees("("):
            with scan.brackets():
                return self._expression()
        if (call := scan.peek(CALL)) and call[0] in TEST_FUNCTIONS:
            return self._call(call[0])
        return self._comparison()

    def _subset(self) -> Subset:
        start, left = self._scan.here(), self._operands.multiset()
        self._scan.need("subset")
        right = self._operands.multiset()
        return Subset(self._scan.since(start), left, right)

    def _call(self, name: str) -> Test:
        start = self._scan.here()
        self._scan.need(name)
        with self._scan.brackets():
            finish = self._arguments(name)
        return finish(self._scan.since(start))

    def _arguments(self, name: str) -> Callable[[str], Test]:
        """Read the arguments of a test. Return what makes that test, once its whole text is known."""
        scan = self._scan
        if name in FLAGS:
            return lambda text: Flag(text, name)
        if name == "acyclic":
            imports = None if scan.sees(")") else self._expression()
            return lambda text: Acyclic(text, imports)
        if name == "require":
            template = parse_template(scan.string()).with_kinds(self._dialect.kind)
            return lambda text: Required(text, template)
        if name == "vertical_layout":
            return self._layout()
        if name == "has_segment":
            kind = self._dialect.kind(scan.string())
            scan.need(",")
            pattern = containing(kind, scan.string())
            return lambda text: PatternTest(text, Attribute((), "uri"), pattern)
        domain = self._operands.domain()
        scan.need(",")
        condition = self._expression()
        return lambda text: Quantified(text, name, domain, condition)

    def _layout(self) -> Callable[[str], Layout]:
        scan, domain = self._scan, self._operands.items()
        policies, max_gap = set(), float(_DEFAULT_GAP)
        while scan.take(","):
            if (word := scan.expect(_WORD, "a policy")[0]) == "max_gap":
                scan.need("=")
                max_gap = scan.number()
            elif word in LAYOUT_POLICIES:
                policies.add(word)
            else:
                raise unknown("policy", word, (*LAYOUT_POLICIES, "max_gap"))
        if domain.reach != "children" or not policies:
            advice = f"Write it as vertical_layout(method, {' or '.join(LAYOUT_POLICIES)})."
            raise RuleFileError("`vertical_layout` needs a kind and a policy.", advice, "vertical_layout")
        return lambda text: Layout(text, domain, frozenset(policies), max_gap)

    def _comparison(self) -> Test:
        scan, start = self._scan, self._scan.here()
        left = self._operands.attribute_or_function("a test")
        operator = scan.expect(_OPERATOR, "an operator such as =, =~ or ~")[0]
        value_start = scan.here()
        right: Operand | None = None
        if scan.sees("'", '"'):
            value = scan.string()
        elif "~" in operator:
            value = scan.unquoted()
        else:
            right = self._operands.function() or unquoted_attribute(scan.unquoted(), type_of(left))
            value = scan.since(value_start)
        return comparison(scan.since(start), left, operator, right, value, self._dialect)
