"""Trying a rule that is in no file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from codetray.contract.errors import CodetrayError, invalid
from codetray.contract.rules import DEFAULT_TABLE, INLINE_FILE, CheckFolder, CheckRules, Problem
from codetray.rules.files.loading import load
from codetray.rules.files.rulebook import Rule, Rulebook
from codetray.rules.files.writing import rule_text
from codetray.rules.language.errors import quoted

_ID = "expr"
_TABLE = re.compile(r"refs|[a-z_]{1,30}(?:\.[a-z_]{1,30}){1,3}")
_TABLE_ADVICE = "Give one such as refs, python.class or shape.callable."


def is_trial(request: CheckRules | CheckFolder) -> bool:
    """Return whether a request has a rule to try, or raise if its arguments contradict each other."""
    if request.expr is None and request.table not in (None, DEFAULT_TABLE):
        raise invalid("table", "table says what an expr is tried on, so it needs an expr.")
    if request.expr is not None and (request.rule or request.profile):
        raise invalid("expr", "An expr is tried alone, so leave out rule and profile.")
    return request.expr is not None


def load_trial(
    request: CheckRules | CheckFolder, texts: Mapping[str, str], inline: Sequence[str] = ()
) -> tuple[Rulebook, Rule]:
    """Return a request's rule, and the book that it would be in if it were in the root file.

    The book has no views, and only the problems that may bear on that rule.
    """
    table = (request.table or DEFAULT_TABLE).strip("[] ").removesuffix(".where")
    if not _TABLE.fullmatch(table):
        raise invalid("table", f"Invalid table {quoted(table)}. {_TABLE_ADVICE}")
    expr = (request.expr or "").strip()
    if not expr or expr != expr.encode(errors="replace").decode():
        raise invalid("expr", "Invalid expr: it is empty, or is not valid Unicode text.")
    text = rule_text(table, id=_ID, severity=request.severity or "error", expr=expr)
    alone = load({}, [text])
    if not alone.rules:
        raise _refusal("table", alone.problems, _TABLE_ADVICE)
    book = load(texts, [*inline, text])
    rule = book.rules[next(iter(alone.rules))]
    own = [one for one in book.problems if one.rule_id == rule.id]
    if rule.expression is None:
        raise _refusal("expr", own, "An alias that it uses has a mistake.")
    shared = [one for one in book.problems if one.rule_id is None and one.severity == "error"]
    return replace(book, views={}, problems=[*own, *shared]), rule


def _refusal(argument: str, problems: Sequence[Problem], otherwise: str) -> CodetrayError:
    sentences = []
    for one in (one for one in problems if one.severity == "error"):
        place = "" if one.file_path == INLINE_FILE else f"{one.file_path}:{one.line}: "
        sentences += [place + one.message, one.suggestion or ""]
    return invalid(argument, f"Invalid {argument}. {' '.join(filter(None, sentences)) or otherwise}")
