"""An expression as a tree. Nodes compare by identity, so each can be the key of what is known about it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from codetray.graph.monikers import Moniker
from codetray.rules.language.patterns import Pattern
from codetray.rules.language.regexes import TextPredicate

Reach = Literal[
    "children", "descendants", "folder", "member", "segment", "out_refs", "in_refs", "workspace_in_refs"
]


class Attribute(NamedTuple):
    """An attribute of a subject, such as `name` or `target.kind`.

    `a.parent.name` has the `owners` a and parent. `segment('K')` is the field `segment` of `kind` K.
    """

    owners: tuple[str, ...]
    field: str
    kind: str = ""

    @property
    def of_owner(self) -> "Attribute":
        """The same attribute, as its first owner has it."""
        return self._replace(owners=self.owners[1:])


class Domain(NamedTuple):
    """The items that a quantifier or a function ranges over. Definitions are of one `kind` or one `shape`.

    They are the subject's own items, or those of its `owners`, as in `target.in_refs` and `a.param`.
    """

    reach: Reach
    kind: str | None = None
    shape: str | None = None
    owners: tuple[str, ...] = ()
    in_pairs: bool = False

    @property
    def items(self) -> str:
        """What each item is: a definition, a reference or a segment."""
        if self.reach == "segment":
            return "segment"
        return "reference" if self.reach.endswith("_refs") else "definition"

    @property
    def subject(self) -> str:
        """What a filter over it is asked of."""
        return f"pair of {self.items}" if self.in_pairs else self.items


@dataclass(frozen=True, eq=False)
class Projection:
    """The multiset of one value for each item, as in `method.name`.

    Each of the `domains` is taken of the items of the one before. The `filter` is for those of the last.
    """

    domains: tuple[Domain, ...]
    value: "Operand"
    filter: "Expression | None" = None


@dataclass(frozen=True, eq=False)
class Unique:
    of: "Multiset"


@dataclass(frozen=True, eq=False)
class Combined:
    """Multisets that are joined from left to right, each by `intersect`, `union` or `diff`."""

    first: "Multiset"
    others: tuple[tuple[str, "Multiset"], ...]


Multiset = Projection | Unique | Combined


@dataclass(frozen=True, eq=False)
class Count:
    text: str
    domain: Domain
    filter: "Expression | None"


@dataclass(frozen=True, eq=False)
class Aggregate:
    """A function of a multiset, such as `size` or `median`. Only `percentile` has a `percent`."""

    text: str
    function: str
    of: Multiset
    percent: float = 0


@dataclass(frozen=True, eq=False)
class Metric:
    """A measure of the rule's own subject if it is `of_self`, and otherwise of the item at hand."""

    text: str
    name: str
    of_self: bool


@dataclass(frozen=True, eq=False)
class Constant:
    value: str | float | Moniker


Function = Count | Aggregate | Metric
Operand = Attribute | Function | Constant


@dataclass(frozen=True, eq=False)
class Comparison:
    """A comparison of two operands. `text` is the whole test as written, and `expected` its right side."""

    text: str
    left: Attribute | Function
    operator: str
    right: Operand
    expected: str


@dataclass(frozen=True, eq=False)
class RegexTest:
    """A search with the regular expression `expected`, or a match against it if it `is_glob`."""

    text: str
    left: Attribute
    search: TextPredicate
    is_negated: bool
    expected: str
    is_glob: bool = False


@dataclass(frozen=True, eq=False)
class PatternTest:
    text: str
    left: Attribute
    pattern: Pattern

    @property
    def expected(self) -> str:
        return self.pattern.text


@dataclass(frozen=True, eq=False)
class Subset:
    text: str
    left: Multiset
    right: Multiset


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
class Required:
    """A test that some definition matches a pattern, once the subject's name is put into that."""

    text: str
    pattern: Pattern


@dataclass(frozen=True, eq=False)
class Layout:
    """A test of the order in which a subject declares the definitions of a domain."""

    text: str
    domain: Domain
    policies: frozenset[str]
    max_gap: float


@dataclass(frozen=True, eq=False)
class Flag:
    """A test with no arguments, such as `type_only()`."""

    text: str
    name: str


@dataclass(frozen=True, eq=False)
class Logic:
    operator: Literal["NOT", "AND", "OR", "=>", "disjoint"]
    operands: tuple["Expression", ...]


Test = Comparison | RegexTest | PatternTest | Subset | Quantified | Acyclic | Required | Layout | Flag
Expression = Test | Logic
Node = Expression | Operand | Multiset | Domain


def walk(node: Node | None) -> Iterator[Node]:
    """Yield a node and all the nodes within it, each before its own parts."""
    pending = [node]
    while pending:
        if (one := pending.pop()) is not None:
            yield one
            pending += reversed(parts(one))


def split_implication(expression: Expression) -> tuple[Expression | None, Expression]:
    """Return an expression's condition, if it has one, and what must hold where that does."""
    premises = []
    while isinstance(expression, Logic) and expression.operator == "=>":
        premise, expression = expression.operands
        premises.append(premise)
    return Logic("AND", tuple(premises)) if len(premises) > 1 else next(iter(premises), None), expression


def parts(node: Node) -> tuple[Node | None, ...]:
    """Return the nodes that lie directly within a node. A filter that is left out is None."""
    match node:
        case Logic():
            return node.operands
        case Comparison() | Subset():
            return node.left, node.right
        case RegexTest() | PatternTest():
            return (node.left,)
        case Quantified() | Count():
            return node.domain, node.filter
        case Acyclic():
            return (node.filter,)
        case Layout():
            return (node.domain,)
        case Aggregate() | Unique():
            return (node.of,)
        case Projection():
            return *node.domains, node.value, node.filter
        case Combined():
            return node.first, *(other for _, other in node.others)
    return ()
