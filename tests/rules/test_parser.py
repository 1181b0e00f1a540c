"""The parser, against expressions that are made up: sound ones, and noise."""

from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from codetray.rules.language.errors import RuleFileError
from codetray.rules.language.expressions import Logic
from codetray.rules.language.lints import lint
from codetray.rules.language.parser import parse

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
]
TOKENS = [
    *LEVELS,
    *"()'\",/\\:$ \n\0é\ud800",
    *TESTS,
    *("any(", "count(", "pairs(", "descendants(", "acyclic(", "segment(", "has_segment(", "max(", "<@"),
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
    assert shape_of(parse(written(tree, space))) == tree


@seeded
@given(st.lists(st.sampled_from(TOKENS), max_size=12).map("".join) | st.text())
@example("name =~ \ud800")
def test_noise_is_read_or_refused(text):
    with suppress(RuleFileError):
        list(lint(parse(text), "definition"))


@pytest.mark.parametrize("text", ["name =~ a\ud800", "uri ~ '**/class:/a\ud800/'"])
def test_a_lone_surrogate_in_a_regex_is_refused_in_words_that_can_be_encoded(text):
    with pytest.raises(RuleFileError) as refusal:
        parse(text)
    assert refusal.value.message.encode() == rb"The pattern `a\ud800` is not valid Unicode."


@seeded
@given(trees, st.integers(0, 200), st.integers(0, 3), st.sampled_from(TOKENS))
def test_a_damaged_expression_is_read_or_refused(tree, start, length, token):
    text = written(tree, " ")
    start %= len(text)
    with suppress(RuleFileError):
        list(lint(parse(text[:start] + token + text[start + length :]), "reference"))
