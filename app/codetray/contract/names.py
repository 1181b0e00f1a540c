"""What a name in some code stands for, for the window's preview."""

from codetray.contract.questions import IndexResult, Scoped
from codetray.contract.symbols import SymbolInfo


class NameMeanings(IndexResult, frozen=True):
    """The definitions that a name may mean. Unless it `is_certain`, they only have the same name."""

    definitions: tuple[SymbolInfo, ...]
    is_certain: bool


class LookUpName(Scoped[NameMeanings], frozen=True):
    file_path: str
    line: int
    name: str
