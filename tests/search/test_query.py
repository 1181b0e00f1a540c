"""How a query is read, before anything is searched."""

import pytest

from codetray.analysis.roles import Role
from codetray.search.query import ParsedQuery
from codetray.search.query.intent import QueryKind
from codetray.search.query.report import BugReport

FILED = """\
<!-- Thanks for filing! Please read the docs and the examples first. -->
### Describe the bug

Coupons are applied twice in `Basket.total`

**To Reproduce**
See shop/basket.py, or https://example.com/unrelated/words.
```python
basket.apply(coupon)
```
    indented_sample()

ValueError: total below zero

- [x] I searched the tracker

<details><summary>pip freeze</summary>

attrs==19.3.0
zipp               0.6.0
</details>

### Environment
Platform: linux; (Linux-6.3.2-with-glibc2.37)
Browser: Firefox 120.0 on a laptop with a second screen
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_report_is_taken_apart_and_its_form_dropped(line_end):
    report = BugReport.of(FILED.replace("\n", line_end))
    assert report.title == "Coupons are applied twice in `Basket.total`"
    assert report.code.split() == ["basket.apply(coupon)", "indented_sample()"]
    assert report.errors == ("total below zero",)
    assert {"shop/basket.py", "Basket.total"} <= set(report.paths)
    assert "unrelated" not in report.said


def test_a_report_keeps_the_words_about_the_bug_however_long_its_list_of_packages():
    packages = "\n".join(f"package{chr(97 + n % 26) * (n // 26 + 1)}=={n}.0" for n in range(300))
    query = ParsedQuery(f"{FILED}\n### Packages\n{packages}")
    assert {"coupon", "basket", "zero"} <= query.words.keys()
    noise = {
        "doc",
        "exampl",
        "describ",
        "reproduc",
        "tracker",
        "attr",
        "zipp",
        "linux",
        "firefox",
        "packagea",
    }
    assert not noise & query.words.keys()
    assert query.words["basket"] > query.words["twice"]


@pytest.mark.parametrize(
    "trace",
    [
        'Traceback (most recent call last):\n  File "a/b.py", line 1, in f\n    g()\nOSError: disk is full',
        'Traceback (most recent call last):\n  File "a/b.py", line 1, in f\n    g()\n'
        "shop.NoRoom: disk is full",
        "```\nError: disk is full\n    at f (/a/b.js:1:2)\n```",
        'Exception in thread "main" java.io.IOException: disk is full\n\tat a.B.f(B.java:1)',
        "thread 'main' panicked at src/b.rs:1:2:\ndisk is full\nnote: run with `RUST_BACKTRACE=1`",
        "/a/b.rb:1:in `f': disk is full (Errno::ENOSPC)\n\tfrom /a/c.rb:2:in `g'",
    ],
)
def test_the_title_of_a_bare_trace_is_its_message(trace):
    report = BugReport.of(trace)
    assert report.title.startswith("disk is full")
    assert report.errors == (report.title,)


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        (QueryKind.TOPIC, ["password hashing", "how is the cart saved", "fixtures", "linear regression"]),
        (QueryKind.TOPIC, ["fixed width columns", "tests for rounding fixes", "Error::new"]),
        (QueryKind.TOPIC, ["NOT operator", "never type", "broken pipe", "bug report template"]),
        (QueryKind.DESCRIPTION, ["Return None if the key is not there."]),
        (QueryKind.REPORT, ["Basket doesn\u2019t keep coupons", "The basket does not keep coupons."]),
        (QueryKind.TOPIC, ["where is the not found page made", "tests for wrong passwords"]),
        (
            QueryKind.REPORT,
            ["why doesn't the cart save", "Total should not be negative", "KeyError when paying"],
        ),
        (
            QueryKind.DESCRIPTION,
            ["remove the handler", "Close all streams.", "Raise ValueError if it is empty"],
        ),
        (QueryKind.REPORT, ["export doesn't work", "KeyError: 'total'", "fix: coupons count twice"]),
        (QueryKind.REPORT, ["Coupons count twice\nSee the tests.", "shop/basket.py:31", "word " * 31]),
    ],
)
def test_the_kinds_of_query(kind, texts):
    assert {text: ParsedQuery(text).kind for text in texts} == dict.fromkeys(texts, kind)


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("tests for coupons", True),
        ("where are the tests that cover coupons", True),
        ("not found tests", True),
        ("tests for basket.py:200", True),
        ("coupon docs", True),
        ("where is the rounding documented", True),
        ("The coupon example from the docs doesn't work", False),
        ("The example for coupons doesn\u2019t work.", False),
        ("The docs say that coupons add up but they don't", False),
        ("Rounding is ignored, unlike in the docs", False),
        ("Basket ignores the documented limit", False),
        ("Running tests leaks sockets when a proxy is set", False),
        ("Proxy ignores NO_PROXY in tests", False),
        ("Coupons count twice\nThe tests pass all the same.", False),
        ("checkout crashes when the tests run", False),
        (
            "the tests pass, and yet a basket with two coupons and one item comes to a total of under zero",
            False,
        ),
    ],
)
def test_only_a_short_query_asks_for_tests(text, asks):
    assert bool(ParsedQuery(text).roles & {Role.TEST, Role.DOCS, Role.EXAMPLE}) is asks


@pytest.mark.parametrize(
    "text", ["<!-- only\na comment -->", "attrs==19.3.0\nzipp==0.6.0", "it does not work\nplease fix"]
)
def test_a_report_that_is_all_form_is_still_searched_by_its_words(text):
    assert ParsedQuery(text).words


@pytest.mark.parametrize(
    "text",
    [
        "### Version\n\n0.27.0\n\n### What happened?\n\nThe nonce count is off",
        "Hi folks!\n\nThe nonce count is off",
        "Weird glitch\n\nThe nonce count is off",
    ],
)
def test_the_title_is_the_first_line_that_says_something(text):
    title = BugReport.of(text).title
    assert title.endswith("The nonce count is off")
    assert "0.27" not in title


@pytest.mark.parametrize(
    "text",
    [
        "The parser hangs at times\nWith `<!--` and no end, the tokeniser loops",
        "The parser hangs at times\nWith <!-- and no end, the tokeniser loops <!-- Say more here. -->",
        "The parser hangs at times\n**Environment**\nPython 3.12\n\nSince 0.27 the tokeniser loops for ever",
    ],
)
def test_what_a_person_wrote_is_never_taken_for_the_form(text):
    assert "tokeniser loops" in BugReport.of(text).prose
