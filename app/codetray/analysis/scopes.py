"""Telling a repository's own source from its tests, its documentation and all the rest."""

from enum import StrEnum

from codetray.analysis.roles import Role, is_documentation, role_of
from codetray.analysis.snapshot import Snapshot
from codetray.graph.units import Definition

# These keep their unit tests in the file that they test.
INLINE_TEST_LANGUAGES = ("rust",)


class Scope(StrEnum):
    """The part of a repository that a file or a line belongs to."""

    SOURCE = "source"
    TESTS = "tests"
    DOCS = "docs"
    OTHER = "other"  # Examples, benchmarks, translations, and vendored or generated code.


_SCOPES = {Role.CODE: Scope.SOURCE, Role.DATA: Scope.SOURCE, Role.TEST: Scope.TESTS, Role.DOCS: Scope.DOCS}


def scope_by_path(path: str, language: str) -> Scope:
    """Return a file's scope as far as its path tells. More may yet show that it is generated."""
    role = role_of(path, language)
    if role in (Role.EXAMPLE, Role.TRANSLATION) and is_documentation(path, language):
        return Scope.DOCS
    return _SCOPES.get(role, Scope.OTHER)


def scope_of_file(snapshot: Snapshot, path: str) -> Scope:
    """Return an indexed file's scope. This reads its text, unless its path settles the matter."""
    file = snapshot.stored.by_path[path]
    scope = scope_by_path(path, file.language)
    return (
        Scope.OTHER if scope is Scope.SOURCE and snapshot.generated.role_of(file) is Role.GENERATED else scope
    )


def scope_of_definition(snapshot: Snapshot, definition: Definition) -> Scope:
    unit = definition.unit
    around = (Definition(unit, number) for number in unit.outwards(definition.number) if number)
    if unit.language in INLINE_TEST_LANGUAGES and any(map(is_inline_test, around)):
        return Scope.TESTS
    return scope_of_file(snapshot, unit.path)


def inline_tests(snapshot: Snapshot, path: str) -> list[range]:
    """Return the lines of each test, and of each module of tests, that stands among a source file's code."""
    if snapshot.stored.by_path[path].language not in INLINE_TEST_LANGUAGES:
        return []
    return [
        range(symbol.start_line, symbol.end_line + 1)
        for unit in snapshot.graph.units([path])
        for number, symbol in enumerate(unit.symbols)
        if is_inline_test(Definition(unit, number))
    ]


def is_inline_test(definition: Definition) -> bool:
    """Return whether a definition is marked as a test, or is a module of tests inside a file."""
    symbol = definition.symbol
    return symbol.kind == "test" or (symbol.kind == "module" and symbol.name in ("test", "tests"))
