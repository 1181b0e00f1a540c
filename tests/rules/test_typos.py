"""Typing mistakes that the format would let pass are reported where they are."""

import pytest

from tests.rules.checking import check, rule

FILES = {"a.py": "def Bad():\n    pass\n"}


@pytest.mark.parametrize(
    ("expr", "operator"),
    [
        ("name != Bad and lines < 5", "and"),
        ("name =~ ^b || lines < 5", "||"),
        ("name !== Bad", "!=="),
        ("name == Bad", "=="),
    ],
)
def test_another_languages_operator_is_warned_of(expr, operator):
    (problem,) = check(rule("python.function", expr), FILES).problems
    assert (problem.severity, problem.line) == ("warn", 2)
    assert f"`{operator}` is read as part of the value" in problem.message


@pytest.mark.parametrize("expr", ["name != 'this and that == more'", "name != Bad AND lines <= 5"])
def test_a_quoted_value_may_hold_one(expr):
    assert check(rule("python.function", expr), FILES).problems == ()


def test_single_brackets_are_reported_at_their_own_line():
    rules = rule("python.function", "lines < 9") + "\n[python.class.where]\nexpr = 'lines < 9'\n"
    assert [problem.line for problem in check(rules, FILES).problems] == [4]
