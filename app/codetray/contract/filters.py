"""The arguments that narrow a question to some of the files."""

from typing import Annotated, Protocol

from codetray.contract.arguments import about, check_path

PathFilter = Annotated[str | None, about("Only this file, folder or glob", check=check_path)]
Exclude = Annotated[str | None, about("Not this file, folder or glob", check=check_path)]
LanguageFilter = Annotated[str | None, about("Language name or file extension")]
ScopeName = Annotated[
    str | None,
    about(
        "source: no tests, examples, docs, vendored or generated code",
        fallback="all",
        enum=("all", "source", "tests", "docs"),
    ),
]


class Filtered(Protocol):
    """A request that has the three filters."""

    @property
    def path(self) -> str | None: ...

    @property
    def exclude(self) -> str | None: ...

    @property
    def scope(self) -> str | None: ...
