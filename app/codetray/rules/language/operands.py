"""Parsing what tests are made of: domains, multisets, and the functions that give a value."""

import re
from collections.abc import Callable

from codetray.rules.language.attributes import ATTRIBUTE, attribute, known_attribute, type_of
from codetray.rules.language.errors import RuleFileError, quoted, unknown
from codetray.rules.language.expressions import (
    Aggregate,
    Attribute,
    Combined,
    Constant,
    Count,
    Domain,
    Expression,
    Function,
    Metric,
    Multiset,
    Operand,
    Projection,
    Unique,
)
from codetray.rules.language.scanner import Scanner
from codetray.rules.language.vocabulary import (
    AGGREGATES,
    FUNCTIONS,
    METRICS,
    NUMERIC_AGGREGATES,
    SHAPE_NAMES,
    Dialect,
)

CALL = re.compile(r"\w+(?=\s*\()")

_MOST_DOMAINS = 4
_WORD = re.compile(r"[\w:]+")
_OWNERS = re.compile(r"(?:[ab]\.)?(?:(?:source(?:\.ancestors)?|target)\.(?=(?:out|in)_refs\b))?")
_COMBINATION = re.compile(r"(?:intersect|union|diff)\b")
_BINDING = re.compile(r"(?:self|each)\b")


class OperandParser:
    """Reads from a scanner that it shares with the parser, whose `expression` reads the filters."""

    def __init__(self, scanner: Scanner, dialect: Dialect, expression: Callable[[], Expression]) -> None:
        self._scan = scanner
        self._dialect = dialect
        self._expression = expression

    def attribute_or_function(self, what: str) -> Attribute | Function:
        return self.function() or attribute(self._scan.expect(ATTRIBUTE, what))

    def function(self) -> Function | None:
        """Read a call of a function that gives a value, if one comes next."""
        scan, start = self._scan, self._scan.here()
        if (call := scan.peek(CALL)) is None or (name := call[0]) not in FUNCTIONS:
            return None
        scan.need(name)
        if name == "count":
            with scan.brackets():
                domain, condition = self.domain(), self._filter()
            return Count(scan.since(start), domain, condition)
        if name in METRICS:
            with scan.brackets():
                binding = scan.expect(_BINDING, "`self` or `each`")[0]
            return Metric(scan.since(start), name, of_self=binding == "self")
        with scan.brackets():
            values, percent = self._aggregated(name) if name in AGGREGATES else (self.multiset(), 0)
        return Aggregate(scan.since(start), name, values, percent)

    def domain(self) -> Domain:
        if not self._scan.sees("pairs("):
            return self.items()
        self._scan.need("pairs")
        with self._scan.brackets():
            return self.items()._replace(in_pairs=True)

    def items(self) -> Domain:
        """Read a domain of single items."""
        owners = tuple(self._scan.expect(_OWNERS, "a domain")[0].split(".")[:-1])
        name = self._scan.expect(_WORD, "a domain such as method or out_refs")[0]
        match name:
            case "in_refs" if self._dialect.is_workspace:
                return Domain("workspace_in_refs", owners=owners)
            case "member" if self._dialect.subject == "group":
                return Domain("member")
            case "out_refs" | "in_refs" | "segment":
                return Domain(name, owners=owners)
            case "descendants" | "folder":
                with self._scan.brackets():
                    definitions = self._children(self._scan.expect(_WORD, "a kind or a shape")[0])
                return definitions._replace(reach=name, owners=owners)
        return self._children(name)._replace(owners=owners)

    def multiset(self) -> Multiset:
        first, others = self._one_multiset(), []
        while word := self._scan.match(_COMBINATION):
            others.append((word[0], self._one_multiset()))
        return Combined(first, tuple(others)) if others else first

    def _one_multiset(self) -> Multiset:
        is_unique = self._scan.take("unique")
        if not (is_unique or self._scan.sees("(")):
            return self._projection()
        with self._scan.brackets():
            inner = self.multiset()
        return Unique(inner) if is_unique else inner

    def _projection(self) -> Projection:
        """Read domains that are joined by dots, and an attribute. With none, an item gives its moniker."""
        scan, domains = self._scan, [self.items()]
        value = None
        while value is None and scan.take("."):
            written = scan.peek(ATTRIBUTE)
            if written and (value := known_attribute(written)):
                scan.match(ATTRIBUTE)
            elif written and "." not in written[1] and written[1] not in self._domain_names():
                attribute(written)  # It is a misspelt attribute rather than a domain, so this raises.
            elif len(domains) < _MOST_DOMAINS:
                domains.append(self.items())
            else:
                raise RuleFileError(f"A multiset may go through at most {_MOST_DOMAINS} domains.")
        if domains[-1].reach == "segment":
            value = Attribute(("segment",), value.field if value else "name")
        return Projection(tuple(domains), value or Attribute((), "uri"))

    def _aggregated(self, function: str) -> tuple[Projection, float]:
        scan, start = self._scan, self._scan.here()
        projection = self._projection()
        is_bare = projection.value == Attribute((), "uri")
        value = self._value() if is_bare and scan.take(",") else projection.value
        if function in NUMERIC_AGGREGATES and type_of(value) != "a number":
            message = (
                f"`{function}` needs a number for each item, and {quoted(scan.since(start))} gives none."
            )
            raise RuleFileError(message, f"Write it as {function}(method, lines).", function)
        percent = 0.0
        if function == "percentile":
            scan.need(",")
            if not 0 <= (percent := scan.number()) <= 100:
                raise RuleFileError("A percentile is from 0 to 100.", near=function)
        return Projection(projection.domains, value, self._filter()), percent

    def _value(self) -> Operand:
        if self._scan.sees("("):  # An alias brings brackets with it.
            with self._scan.brackets():
                return self._value()
        if self._scan.sees_number():
            return Constant(self._scan.number())
        return self.attribute_or_function("a value for each item")

    def _filter(self) -> Expression | None:
        return self._expression() if self._scan.take(",") else None

    def _children(self, name: str) -> Domain:
        if name.startswith("shape:"):
            if (shape := name.removeprefix("shape:")) not in SHAPE_NAMES:
                raise unknown("shape", shape, SHAPE_NAMES)
            return Domain("children", shape=shape)
        if name not in self._dialect.kinds:
            raise unknown("domain", name, self._domain_names())
        return Domain("children", kind=self._dialect.kind(name))

    def _domain_names(self) -> frozenset[str]:
        of_groups = {"member"} if self._dialect.subject == "group" else set()
        return self._dialect.kinds | {"out_refs", "in_refs", "segment"} | of_groups
