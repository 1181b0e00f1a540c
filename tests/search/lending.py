"""A small lending library in several languages, with the clutter and the history of a real repository."""

from tests.support.repos import git, git_repo, write

SOURCE = {
    "lending/__init__.py": "from lending.desk import Desk\n",
    "lending/desk.py": '''\
"""The front desk, where books are lent and returned."""

from lending.calendar import add_open_days
from lending.fees import late_fee


class Desk:
    def __init__(self, shelves, members):
        self.shelves = shelves
        self.members = members
        self.loans = {}

    def lend(self, isbn, member, today):
        """Lend a book to a member, and return the day on which it is due."""
        if member not in self.members:
            raise LookupError(f"nobody with the card {member} is registered here")
        self.shelves.take(isbn)
        self.loans[isbn] = due = add_open_days(today, 14)
        return due

    def take_back(self, isbn, today):
        """Put a book back on its shelf, and return what is owed for it."""
        due = self.loans.pop(isbn)
        self.shelves.put(isbn)
        return late_fee(due, today)

    def renew(self, isbn):
        """Extend a loan by one more period."""
        self.loans[isbn] = add_open_days(self.loans[isbn], 14)
        return self.loans[isbn]

    def register(self, name):
        """Give a new member a card, with the next free number."""
        card = max(self.members, default=0) + 1
        self.members[card] = name.strip()
        return card

    def overdue(self, today):
        """List the books that should have come back by now, the oldest loan first."""
        late = [(due, isbn) for isbn, due in self.loans.items() if due < today]
        return [isbn for _, isbn in sorted(late)]

    def reserve(self, isbn):
        """Hold the next copy of a book that comes back."""
        if isbn in self.shelves.reserved:
            raise ValueError("somebody else is waiting for it already")
        self.shelves.reserved.add(isbn)
''',
    "lending/calendar.py": '''\
from datetime import timedelta


def add_open_days(start, count):
    day = start
    while count:
        day += timedelta(days=1)
        if _is_open(day):
            count -= 1
    return day


def _is_open(day):
    """Tell whether the library opens on a day."""
    if day.weekday() == 6:
        return False
    return (day.month, day.day) != (1, 1)
''',
    "lending/fees.py": '''\
DAILY_CENTS = 20
MOST_CENTS = 1000


def late_fee(due, returned):
    """Return the cents that a member owes for an overdue book."""
    days = (returned - due).days
    if days <= 0:
        return 0
    return min(days * DAILY_CENTS, MOST_CENTS)


def format_cents(cents):
    """Write an amount of money for a receipt."""
    return f"{cents // 100}.{cents % 100}"
''',
    "lending/shelves.py": '''\
class Shelves:
    """The copies that are in the building."""

    def __init__(self):
        self.copies = {}
        self.reserved = set()

    def take(self, isbn):
        if not self.copies.get(isbn):
            raise LookupError(f"every copy of {isbn} is out on loan")
        self.copies[isbn] -= 1

    def put(self, isbn):
        self.copies[isbn] = self.copies.get(isbn, 0) + 1
        self.reserved.discard(isbn)
''',
    "lending/isbn.py": '''\
def check_digit(digits):
    """Compute the last digit of an ISBN-13."""
    total = sum(int(digit) * (3 if at % 2 else 1) for at, digit in enumerate(digits))
    return -total % 10


def normalize(text):
    """Strip the hyphens and spaces from an ISBN."""
    return text.replace("-", "").replace(" ", "")
''',
    "lending/cli.py": """\
import argparse


def build_parser():
    parser = argparse.ArgumentParser()
    parser.add_argument("--list-overdue", action="store_true")
    parser.add_argument("--branch-name", default="main")
    return parser
""",
}

# Each of these files has two functions that differ only in name, so that nothing but a frame can choose.
# They are long enough to be chunks of their own.
_TWINS = {
    "web/src/queue.ts": ("{}", "export function NAME(rows) {\nBODY}\n"),
    "api/src/main/java/org/lending/Ledger.java": ("class Ledger {{\n{}}}\n", "void NAME() {\nBODY}\n"),
    "sync/mirror/mirror.go": ("package mirror\n\n{}", "func NAME() {\nBODY}\n"),
    "scan/src/barcode.rs": ("{}", "pub fn NAME() {\nBODY}\n"),
    "kiosk/Screen.cs": ("class Screen {{\n{}}}\n", "void NAME() {\nBODY}\n"),
    "mail/lib/letter.rb": ("class Letter\n{}end\n", "def NAME\nBODYend\n"),
    "site/src/Page.php": ("<?php\nclass Page {{\n{}}}\n", "function NAME() {\nBODY}\n"),
    "tools/tally.py": ("{}", "def NAME():\nBODY"),
}
_BODY = "    step(1000000, 2000000, 3000000);\n" * 24
TWINS = {
    path: file.format("\n".join(function.replace("NAME", one) for one in ("outer", "inner"))).replace(
        "BODY", _BODY
    )
    for path, (file, function) in _TWINS.items()
}

CLUTTER = {
    "README.md": "# Lending\n\nLend books to members, and charge a late fee when they are overdue.\n",
    "CHANGELOG.md": "# Changes\n\n- The late fee on a receipt was wrong. The tests pass now.\n"
    "- Fixed the due day in the example and the docs.\n",
    "docs/fees.md": "# Late fees\n\nAn overdue book costs 20 cents a day. The receipt shows the amount.\n",
    "examples/lend_a_book.py": "from lending import Desk\n\ndesk = Desk(shelves, members)\n"
    "due = desk.lend(isbn, member, today)\nprint(desk.take_back(isbn, due))\n",
    "tests/test_fees.py": "from lending.fees import format_cents, late_fee\n\n\n"
    "def test_the_receipt_shows_the_late_fee():\n"
    "    assert format_cents(late_fee(due, returned)) == '1.20'\n",
    ".gitignore": "build/\n.pytest_cache/\ndocs/_build/\n",
    "proto/loan.proto": 'syntax = "proto3";\n\nmessage RenewLoanRequest {\n  string isbn = 1;\n}\n',
    "proto/out/loan.go": "// Code generated by protoc-gen-go. DO NOT EDIT.\n\npackage out\n\n"
    "type RenewLoanRequest struct {\n\tIsbn string\n}\n\n"
    "func (x *RenewLoanRequest) Reset() {\n\t*x = RenewLoanRequest{}\n}\n",
}

HISTORY = [
    ("Count pallets in the warehouse stocktake", "lending/shelves.py"),
    ("Keep the stocktake steady after a donation", "lending/shelves.py"),
    ("Round the amount on receipts", "lending/fees.py"),
]


def lending_repo(root):
    git_repo(root, SOURCE | TWINS | CLUTTER)
    for message, path in HISTORY:
        change(root, message, path)
    return root


def change(root, message, path):
    write(root, {path: (root / path).read_text() + "\n"})
    git(root, "commit", "--all", "--message", message)
