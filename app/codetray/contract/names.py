"""What a name in some code stands for, for the window's preview."""

from codetray.contract.questions import IndexResult, Scoped
from codetray.contract.symbols import SymbolInfo


class NameMeanings(IndexResult, frozen=True):
    """The definitions that a name may mean. Unless it `is_certain`, it may mean another one.

    They are the first few of `total_count`.
    """

    definitions: tuple[SymbolInfo, ...]
    is_certain: bool
    total_count: int


class LookUpName(Scoped[NameMeanings], frozen=True):
    """Asks about a name on a line. It `is_member` if it follows a dot or the like."""

    file_path: str
    line: int
    name: str
    is_member: bool = False
