"""What kind of query a text is, and whether it asks for tests, documentation or the like."""

import re
from enum import IntEnum

from codetray.analysis.roles import Role
from codetray.search.query.report import BugReport

_LONGEST_SENTENCE = 30
_LONGEST_REQUEST = 16
_SHORTEST_COMPLAINT = 4

_QUESTION = re.compile(r"(?i)(?:how|what|where|which|who|(?P<why>why))\b")
# A sentence has one of these, and a list of keywords has none.
_GRAMMAR = re.compile(r"(?i)\b(?:a|an|are|be|if|is|it|its|that|the|this)\b|\.$")
_PLAIN_COMPLAINT = re.compile(
    r"(?i)n['\u2019]t\b|^(?:bug|fix)(?:\(.*\))?:|\b(?:crashes|hangs|fails)$"
    r"|(?:error|exception) (?:when|while)\b"
)
# These are also the names of things, as in "never type", so it takes a longer line to complain with them.
_COMPLAINT = re.compile(
    r"(?i)\b(?:not|cannot|no longer|never|should|bugs?|fix(?:es)?|fails|breaks|broken|crashes|hangs|leaks"
    r"|ignores|(?:is|are) ignored|wrong(?:ly)?|incorrect(?:ly)?|unexpected(?:ly)?|inconsisten(?:t|cy)"
    r"|(?:issue|problem)s? (?:with|when)|regression (?:in|since)"
    r"|(?:raises|throws) \w+(?:error|exception))\b"
)
_CONDITION = re.compile(r"(?i)\b(?:if|whether|unless|when|that|which|so)\b")

_NOUNS = {
    Role.TEST: r"tests|unit test|test cases?|(?:test|specs?)(?= (?:for|of|that|which))|tested",
    Role.EXAMPLE: r"examples?|benchmarks|(?:sample|demo)(?= (?:of|for))",
    Role.VENDORED: r"vendored",
    Role.GENERATED: r"generated (?:code|files?|client|stubs?|types)",
    Role.TRANSLATION: r"translations?(?= (?:of|for))",
    Role.DOCS: r"docs|documentation|documented|readme|changelog|tutorial",
}
_MENTIONS = {role: re.compile(rf"(?i)\b(?:{noun})\b") for role, noun in _NOUNS.items()}
# The role is what the query is about in "tests for X" and in "X tests", but not in "X fails in the tests".
_REQUESTS = {
    role: re.compile(
        rf"(?i)^(?:\S+ ){{0,4}}(?:{noun}) (?:for|of|on|about|that|which|covering)\b"
        rf"|(?<!\bin)(?<!\bthe)(?<!\bfrom)(?<!\bwith)(?<!ing) (?:{noun})[.?]?$"
    )
    for role, noun in _NOUNS.items()
}


class QueryKind(IntEnum):
    """What a query wants. Each kind has its own column of weights."""

    TOPIC = 0  # "password hashing" wants the right files.
    DESCRIPTION = 1  # "Remove the handler from the list" wants one function.
    REPORT = 2  # A bug report, a trace or a complaint wants the code to fix.


def kind_of(text: str, report: BugReport) -> QueryKind:
    if "\n" in text or len(text.split()) > _LONGEST_SENTENCE:
        return QueryKind.REPORT
    # "The example for hashing doesn't work" opens like a request, but complains.
    is_complaint = text.lower().startswith("the ") and _complains(text)
    if _is_short(text) and any(one.search(text) for one in _REQUESTS.values()) and not is_complaint:
        return QueryKind.TOPIC
    if report.frames or report.errors:
        return QueryKind.REPORT
    question = _QUESTION.match(text)
    if _complains(text) and (not question or question["why"]):
        return QueryKind.REPORT
    return QueryKind.DESCRIPTION if _GRAMMAR.search(text) and not question else QueryKind.TOPIC


def roles_asked_for(text: str, kind: QueryKind) -> set[Role]:
    """Return the roles that a short query is about. A sentence that only mentions one is about the code."""
    if kind is not QueryKind.TOPIC or not _is_short(text):
        return set()
    return {role for role, noun in _MENTIONS.items() if noun.search(text)}


def _is_short(text: str) -> bool:
    return len(text.split()) <= _LONGEST_REQUEST


def _complains(text: str) -> bool:
    found = _PLAIN_COMPLAINT.search(text)
    if not found and len(text.split()) >= _SHORTEST_COMPLAINT:
        found = _COMPLAINT.search(text)
    # "Return None if it is not there." describes a function.
    return bool(found and not (text.endswith(".") and _CONDITION.search(text, 0, found.start())))
