"""The parser, against expressions that are made up: sound ones, and noise."""

from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from codetray.rules.language.errors import RuleFileError
from codetray.rules.language.expressions import Logic
from codetray.rules.language.lints import lint
from codetray.rules.language.parser import parse
from codetray.rules.language.vocabulary import Dialect
from tests.rules.checking import check, rule

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

LEVELS = {"=>": 0, "OR": 1, "AND": 2, "disjoint": 3, "NOT": 4}
TESTS = [
    "name = 'a) AND b'",
    "name =~ ^(get|set)\\(",
    "lines <= 12",
    "kind != ORDER",
    "uri ~ '**/module:/a\\/b/**'",
    "count(pairs(descendants(fn)), a.name = b.name) = 0",
    "none(shape:callable, NOT name = x => depth > 2)",
    'has_segment("dir", "src")',
    "uri <@ 'lang:python/module:a'",
    "source @> target",
    "target ?= current.target",
    "any(source.ancestors.out_refs, count(target.in_refs) > 0 AND start_byte < current.end_byte)",
    "percentile(shape:callable, fan_out(each), 90) <= avg(method, max(param, lines))",
    "mode(out_refs, target.parent, kind = calls) = source.parent",
    "entropy(in_refs.source.parent) > cv(method, lcom4(self))",
    "cbo(self) < rfc(each)",
    "dit(self) = gini(descendants(class), noc(each))",
    "size(unique(method.name) diff (field.in_refs.source.name union segment.name)) = 0",
    "(method.name intersect param.name) subset field.name",
    "all(pairs(method), a.param.name subset b.param.name AND a.parent = self)",
    "require('**/class:{name}/method:/^{name.snake}/')",
    "vertical_layout(method, public_first, private_after_first_use, max_gap = 3)",
    "acyclic(NOT type_only())",
    "documented()",
]
TOKENS = [
    *LEVELS,
    *"()'\",/\\:$ \n\0é\ud800",
    *TESTS,
    *("any(", "count(", "pairs(", "descendants(", "acyclic(", "segment(", "has_segment(", "max(", "<@"),
    *("size(", "unique(", "mode(", "wmc(", "self", "current.", " subset ", " union ", "require(", ".", "?="),
    *(
        "=",
        "=~",
        "~",
        "<",
        "name",
        "lines",
        "uri",
        "target.",
        "a.",
        "method",
        "shape:",
        "**",
        "1",
        "[",
        "{9}",
    ),
]

trees = st.recursive(
    st.sampled_from(TESTS),
    lambda inner: (
        st.tuples(st.just("NOT"), inner)
        | st.tuples(st.just("=>"), inner, inner)
        | st.builds(
            lambda word, parts: (word, *parts),
            st.sampled_from(["AND", "OR", "disjoint"]),
            st.lists(inner, min_size=2, max_size=3),
        )
    ),
    max_leaves=10,
)

SAMPLE = {
    "a.py": "import b\nclass A(A):\n    def go(self, x):\n        self.__end(b.B())\n"
    "    def __end(self): ...\n",
    "b.py": "import a\nclass B: ...\n",
}
GROUP = "[[workspace.group.where]]\nmembers = 'depth > 0'\ngroup_by = ['kind']\n"
TABLES = ["refs", "shape.namespace", "shape.type", "shape.callable", "workspace.symbol"]


def written(tree, space, level=-1):
    """With no more brackets than precedence asks for."""
    if isinstance(tree, str):
        return tree
    word, *operands = tree
    parts = [written(one, space, LEVELS[word] - (word == "NOT")) for one in operands]
    text = f"NOT{space}{parts[0]}" if word == "NOT" else f"{space}{word}{space}".join(parts)
    return f"({text})" if LEVELS[word] <= level else text


def shape_of(expression):
    if isinstance(expression, Logic):
        return (expression.operator, *map(shape_of, expression.operands))
    return expression.text


@seeded
@given(trees, st.sampled_from([" ", "\n", " \t\n "]))
def test_a_written_tree_is_read_back(tree, space):
    assert shape_of(parse(written(tree, space), Dialect())) == tree


@seeded
@given(st.lists(st.sampled_from(TOKENS), max_size=12).map("".join) | st.text())
@example("name =~ \ud800")
def test_noise_is_read_or_refused(text):
    with suppress(RuleFileError):
        list(lint(parse(text, Dialect()), ("definition",)))


@pytest.mark.parametrize("text", ["name =~ a\ud800", "uri ~ '**/class:/a\ud800/'"])
def test_a_lone_surrogate_in_a_regex_is_refused_in_words_that_can_be_encoded(text):
    with pytest.raises(RuleFileError) as refusal:
        parse(text, Dialect())
    assert refusal.value.message.encode() == rb"The pattern `a\ud800` is not valid Unicode."


@seeded
@given(trees, st.integers(0, 200), st.integers(0, 3), st.sampled_from(TOKENS))
def test_a_damaged_expression_is_read_or_refused(tree, start, length, token):
    text = written(tree, " ")
    start %= len(text)
    with suppress(RuleFileError):
        list(lint(parse(text[:start] + token + text[start + length :], Dialect()), ("reference",)))


@settings(seeded, max_examples=100)
@given(trees, st.sampled_from(["{}", "all(method, {})", "none(out_refs, {})", "any(pairs(segment), {})"]))
def test_any_sound_expression_runs_on_every_kind_of_subject(tree, around):
    expr = around.format(written(tree, " "))
    for_groups = rule("workspace.group", f"all(member, {expr}) AND ({expr})").partition("\n")[2]
    found = check("".join(rule(table, expr) for table in TABLES) + GROUP + for_groups, SAMPLE)
    assert [one.status != "broken" for one in found.rules] == [True] * 6


@pytest.mark.parametrize(
    "text",
    [
        "size(" + "unique(" * 5000 + "method.name" + ")" * 5001 + " = 0",
        "size(" + "(" * 5000 + "method.name" + ")" * 5001 + " = 0",
        "sum(method, " * 5000 + "lines" + ")" * 5000 + " = 0",
        "percentile(method, lines, " + "(" * 5000 + "1" + ")" * 5001 + " = 0",
        "NOT " * 5000 + "lines = 0",
    ],
    ids=range(5),
)
def test_every_kind_of_nesting_is_bounded(text):
    with pytest.raises(RuleFileError, match="nests more than"):
        parse(text, Dialect())
