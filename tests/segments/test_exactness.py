"""The index of n-grams and the scan of blocks never rule out a text in which a plain scan finds a match."""

import sys
import threading
import time
import unicodedata

import numpy as np
import pytest
import re2
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

from codetray.analysis.segments import texts as text_tables
from codetray.analysis.segments.coverage import Coverage, DistinctContents
from codetray.analysis.segments.grams import sieve_for
from codetray.analysis.segments.texts import TextTable
from codetray.analysis.text_index import TextIndex
from codetray.contract.budget import Budget, OutOfTimeError, checking
from codetray.contract.errors import CodetrayError
from codetray.search.exact import TextMatcher
from codetray.search.literals import required_by
from codetray.storage.snapshots import IndexedFile

# Few letters, so that queries often match. Among them are letters with three cases or with two spellings.
LETTERS = [*"aabbABks \n\n_.0]{", *"\u212a\u017fßẞΣσςİıéÉ索引", "e\u0301"]
TEXT = st.lists(st.sampled_from(LETTERS), max_size=24).map("".join)
TEXTS = st.lists(TEXT, min_size=1, max_size=8)
SYNTAX = r"""
    | ( ) (?: (?i) (?i: (?s) (?-m) (?P<n> * + ? *? {2} {0} {0,2} {1,} {,2} {01} { } . ^ $
    \b \B \A \z \n \s \w \d \. \] \x61 \x{7d22} \141 \pL \p{Han} \Q \E \C
    [ab] [^a] []a] [^]a] [[:alpha:]] [\]a] [a|(] [[:^digit:]a] [[:]
"""
INSERTION = st.tuples(st.integers(0, 12), st.sampled_from(SYNTAX.split()))
PLENTY = settings(max_examples=400, deadline=None, suppress_health_check=list(HealthCheck))


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(text_tables, "_BLOCK_BYTES", 40)


def left_to_read(texts, matcher):
    """Return the numbers of the texts that the index does not rule out. They are in two tables."""
    files = [IndexedFile(str(number), number, "text", 1) for number in range(len(texts))]
    halves = [ids for ids in (range(0, len(texts), 2), range(1, len(texts), 2)) if ids]
    tables = [TextTable.of(ids, [texts[one].encode() for one in ids]) for ids in halves]
    index = TextIndex(Coverage(DistinctContents(files), tables))
    passing = index.passing(sieve_for(matcher.requirement()))
    return [int(passing[at]) for run in index.matching(passing, matcher.finder) for at in run.likely()]


def assert_as_a_plain_scan(texts, matcher):
    def has_match(number):
        return any(matcher.lines(texts[number].encode()))

    assert [*filter(has_match, left_to_read(texts, matcher))] == [*filter(has_match, range(len(texts)))]


@st.composite
def texts_and_a_part(draw):
    text = draw(st.sampled_from(texts := draw(TEXTS)))
    start = draw(st.integers(0, len(text)))
    return texts, text[start : start + draw(st.integers(1, 12))] or "a"


@PLENTY
@given(texts_and_a_part(), st.sampled_from(["NFC", "NFD", None]))
@example((["a索", "索a", "ab"], "索"), None)
@example((["xe\u0301", "abce\u0301"], "abce"), None)
@example((["ab\nba"], "b\r\nb"), None)
def test_a_string(case, form):
    texts, part = case
    query = unicodedata.normalize(form, part) if form else part
    assert_as_a_plain_scan(texts, TextMatcher(query, is_regex=False))


@PLENTY
@given(texts_and_a_part(), st.sampled_from([str.upper, str.lower, str.swapcase]))
@example((["a\u212a\u017fb"], "aksb"), str.upper)
@example((["ΣΣΣa"], "σσς"), str.lower)
def test_a_literal_in_another_case(case, change):
    texts, part = case
    assert_as_a_plain_scan(texts, TextMatcher(f"(?i){re2.escape(change(part))}", is_regex=True))


@settings(PLENTY, max_examples=1500)
@given(texts_and_a_part(), st.lists(INSERTION, max_size=4), st.booleans())
@example((["aab", "aaba"], "aaba"), [(4, "(?i)"), (5, "?")], False)
@example((["aab"], "aaba"), [(4, r"\Q"), (5, r"\E"), (6, "*")], False)
@example((["b", "aab", "b"], "aab"), [(0, r"\A"), (4, r"\z")], False)
def test_a_pattern(case, insertions, like_grep):
    texts, part = case
    pieces = [re2.escape(letter) if letter == "." else letter for letter in part]
    for place, piece in insertions:
        pieces.insert(place, piece)
    try:
        matcher = TextMatcher("".join(pieces), is_regex=True, like_grep=like_grep)
    except CodetrayError:
        assume(False)
    assert_as_a_plain_scan(texts, matcher)


def test_letters_that_re2_takes_for_one_are_folded_alike_or_not_required():
    letters = "".join(chr(one) for one in range(sys.maxunicode + 1) if not 0xD800 <= one <= 0xDFFF)
    cased = b"".join(re2.findall(rb"[\p{Lu}\p{Ll}\p{Lt}\p{Nl}\p{So}\p{Mn}]", letters.encode())).decode()
    pairs = [
        (letter, twin)
        for letter in cased
        if unicodedata.category(letter) != "So" or letter.lower() != letter.upper()
        for twin in re2.findall(f"(?i){re2.escape(letter)}".encode(), cased.encode())
    ]
    unlike = [letter for letter, twin in pairs if letter.casefold() != twin.decode().casefold()]
    assert len(pairs) > 5000
    assert all(required_by(letter) == required_by(".") for letter in unlike)


@pytest.mark.parametrize(
    ("query", "is_regex"),
    [
        ("retry_later", False),
        ("y_l", False),
        ("稍", False),
        ("later()\n    # 稍", False),
        (r"(?i)RETRY_LATER", True),
        (r"\bdef \w+_later\(", True),
        (r"nothing|(?:try_)+later|nobody", True),
        (r"[a-z]{5}_[a-z]{5}", True),
    ],
)
def test_what_cannot_match_is_ruled_out(query, is_regex):
    texts = ["def retry(): later", "def retry_later()\n    # 稍后\n", "def other(): pass"]
    assert left_to_read(texts, TextMatcher(query, is_regex=is_regex)) == [1]


def test_a_damaged_block_rules_nothing_out():
    table = TextTable.of([0], [b"def retry_later(): pass"])
    table.blocks = table.blocks ^ np.uint8(1)
    index = TextIndex(Coverage(DistinctContents([IndexedFile("a", 0, "text", 1)]), [table]))
    (run,) = index.matching(np.array([0]), TextMatcher("other", is_regex=False).finder)
    assert run.likely().tolist() == [0]


def test_slow_scans_hold_up_no_other_and_stop_when_their_time_is_up():
    files = [IndexedFile(str(number), number, "text", 1) for number in range(40)]
    index = TextIndex(Coverage(DistinctContents(files), [TextTable.of(range(40), [b"x" * 30] * 40)]))
    every, release, budget = np.arange(40), threading.Event(), Budget(0.05)

    def stuck(text, position):
        release.wait(60)

    with checking(budget.check, budget.left):
        slow = [next(index.matching(every, stuck)) for _ in range(4)]
        with pytest.raises(OutOfTimeError):
            slow[0].likely()
    assert [at for run in index.matching(every, lambda *_: None) for at in run.likely()] == []
    time.sleep(0.05)
    release.set()
    # Each has searched at most the block that it had begun, and leaves the others to be read.
    assert all(set(run.likely().tolist()) >= set(range(1, 8)) for run in slow)
