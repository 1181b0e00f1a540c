"""An expression as a tree. Nodes compare by identity, so each can be the key of what is known about it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from codetray.graph.monikers import Moniker
from codetray.rules.language.patterns import Pattern
from codetray.rules.language.regexes import TextPredicate


class Attribute(NamedTuple):
    """An attribute of a subject, such as `name` or `target.kind`.

    `a.parent.name` has the `owners` a and parent. `segment('K')` is the field `segment` of `kind` K.
    """

    owners: tuple[str, ...]
    field: str
    kind: str = ""


class Domain(NamedTuple):
    """The items that a quantifier or count ranges over. Definitions are of one `kind` or one `shape`."""

    reach: Literal["children", "descendants", "folder", "out_refs", "in_refs", "segment"]
    kind: str | None = None
    shape: str | None = None
    in_pairs: bool = False

    @property
    def items(self) -> str:
        return {"out_refs": "reference", "in_refs": "reference", "segment": "segment"}.get(
            self.reach, "definition"
        )


@dataclass(frozen=True, eq=False)
class Count:
    domain: Domain
    filter: "Expression | None"


@dataclass(frozen=True, eq=False)
class Constant:
    value: str | float | Moniker


Operand = Attribute | Count | Constant


@dataclass(frozen=True, eq=False)
class Comparison:
    """A comparison of two operands. `text` is the whole test as written, and `expected` its right side."""

    text: str
    left: Attribute | Count
    operator: str
    right: Operand
    expected: str


@dataclass(frozen=True, eq=False)
class RegexTest:
    text: str
    left: Attribute
    search: TextPredicate
    is_negated: bool
    expected: str


@dataclass(frozen=True, eq=False)
class PatternTest:
    text: str
    left: Attribute
    pattern: Pattern


@dataclass(frozen=True, eq=False)
class Quantified:
    text: str
    quantifier: str
    domain: Domain
    filter: "Expression"


@dataclass(frozen=True, eq=False)
class Acyclic:
    """A test that is false for an import on a cycle of imports, all of which pass the filter."""

    text: str
    filter: "Expression | None"


@dataclass(frozen=True, eq=False)
class Logic:
    operator: Literal["NOT", "AND", "OR", "=>", "disjoint"]
    operands: tuple["Expression", ...]


Test = Comparison | RegexTest | PatternTest | Quantified | Acyclic
Expression = Test | Logic
