"""The rankings of a small repository, on record so that a change in quality shows in review.

They are by keyword, since the model's last digits differ between processors. To record them again, run this
file with `UPDATE_GOLDEN=1`, and read the difference before you commit it.
"""

import os
from pathlib import Path

from tests.search.lending import lending_repo

GOLDEN = Path(__file__).with_name("golden_rankings.txt")
QUERIES = [
    "late fees",
    "how are books lent to members",
    "opening days",
    "late_fee",
    "Desk.renew",
    "RenewLoanRequest",
    "Strip the hyphens from an ISBN.",
    "Create the desk.",
    "tests for late fees",
    "docs on late fees",
    "example of lending a book",
    "--list-overdue doesn't work",
    "LookupError: nobody with the card 17 is registered here",
    "A book was due on New Year's Eve\n\n"
    "I called `desk.lend(isbn, me, today)`, and the library is not open then.",
    "### Describe the bug\nThe receipt says 1.5 when I owe 105 cents\n\n"
    "The example in the docs and the tests agree."
    "\n\n### Environment\npytest 7.1.0\nlending 2.0",
    "The stocktake is off\nOne copy of an isbn is missing after a donation.",
    'Traceback (most recent call last):\n  File "/srv/lending/desk.py", line 25, in take_back\n'
    '  File "/srv/lending/fees.py", line 7, in late_fee\nTypeError: unsupported operand',
    "chocolate cake by the book",
]


def test_the_rankings_are_as_recorded(shared_app, tmp_path):
    agent = shared_app.agent()
    agent.index(lending_repo(tmp_path / "golden"))
    blocks = []
    for query in QUERIES:
        found = agent.search(query, repo="golden", mode="keyword", limit=5)
        results = (
            f"{one['file_path']}:{one['start_line']} {one['symbol'] or ''}" for one in found["results"]
        )
        lines = [*(f"> {line}" for line in query.split("\n")), *results, *found["notices"]]
        blocks.append("".join(f"{line.rstrip()}\n" for line in lines))
    rankings = "\n".join(blocks)
    if os.environ.get("UPDATE_GOLDEN"):
        GOLDEN.write_text(rankings)
    assert rankings == GOLDEN.read_text()
