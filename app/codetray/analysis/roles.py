"""What a file is for, as far as its path tells."""

import re
from enum import IntEnum
from functools import lru_cache

from codetray.languages.registry import is_code


class Role(IntEnum):
    """What a file is for. A list that is sorted by role has the implementation first."""

    CODE = 0
    GENERATED = 1
    TEST = 2
    EXAMPLE = 3
    VENDORED = 4
    TRANSLATION = 5
    DOCS = 6
    DATA = 7


_FOLDER_ROLES = {
    Role.VENDORED: "vendor vendors vendored _vendor third_party thirdparty node_modules",
    Role.TRANSLATION: "locale locales translations",
    Role.TEST: "test tests __tests__ spec specs testdata fixtures __mocks__ e2e",
    Role.EXAMPLE: "example examples sample samples demo demos bench benches benchmark benchmarks",
}
_ROLE_OF_FOLDER = {name: role for role, names in _FOLDER_ROLES.items() for name in names.split()}
_TEST_NAME = re.compile(
    r"^(?:test_|tests?\.|conftest\.)|[._-](?:test|spec|unittest|benchmark)s?\.|[a-z](?:Tests?|Spec)\."
)
# Further down, `testing` is more often a package that a library offers its users.
_TEST_FOLDER = re.compile(
    r"^testing/|(?:^|/)(?:src/\w+Test|[\w.-]*[._-](?:[Uu]nit)?[Tt]ests?|\w+Tests|test[_-][\w.-]+"
    r"|test(?:util|helper)s?)/"
)
_EXAMPLE_PATH = re.compile(r"[a-z](?:Benchmark|Example)\.(?:java|kt|scala|cs)$| Examples?/")
_GENERATED_PATH = re.compile(
    r"(?:^|/)(?:generated|__generated__|gen-(?:go|java|py|cpp))/|(?:^|/)zz_generated[^/]*$"
    r"|(?:\.pb|\.pb\.(?:gw|validate)|_pb2|_pb2_grpc|_pb|\.pb(?:enum|json|grpc)|[._]generated|\.gen|\.g|\.freezed"
    r"|\.[Dd]esigner)(?:\.d)?\.\w+$"
)
_PROSE_LANGUAGES = ("markdown", "rst", "asciidoc", "latex")
_PROSE_NAME = re.compile(
    r"(?i)(?:readme|licen[cs]e|copying|notice|authors|changelog|changes|news|history)"
    r"|(?:readme|licen[cs]e|change|news|history|release|notes).*\.txt"
)
_DOCS_FOLDER = re.compile(r"(?i)(?:^|/)(?:docs?|documentation|docs_src)/")
# Below a source set the folders only spell a package's name, such as `com/example`.
_PACKAGE_FOLDERS = re.compile(
    r"(?:^|(?<=/))(src/\w+/(?:java|kotlin|scala|groovy)/).*?((?:(?<=/)examples/)?[^/]*)$"
)
# A Python library may offer its users a package for their own tests, such as a test client.
_TESTING_PACKAGE = re.compile(r"^(?!src/test/)(.+/)test/(\w+\.py)$")


@lru_cache(maxsize=200_000)
def role_of(path: str, language: str) -> Role:
    """Return a file's role. Its text, or `.gitattributes`, may yet show that it is generated."""
    plain = _TESTING_PACKAGE.sub(r"\1\2", _PACKAGE_FOLDERS.sub(r"\1\2", path))
    folder, _, name = plain.rpartition("/")
    if by_folder := _role_of_folder(folder):
        return by_folder
    by_name = (
        (Role.TEST, _TEST_NAME.search(name)),
        (Role.EXAMPLE, _EXAMPLE_PATH.search(plain)),
        (Role.TRANSLATION, language == "gettext"),
        (Role.DOCS, is_documentation(path, language)),
        (Role.GENERATED, _GENERATED_PATH.search(plain)),
        (Role.DATA, not is_code(language)),
    )
    return next((role for role, holds in by_name if holds), Role.CODE)


def is_documentation(path: str, language: str) -> bool:
    """Return whether a file is prose, or lies among the documentation."""
    is_prose = language in _PROSE_LANGUAGES or _PROSE_NAME.fullmatch(path.rpartition("/")[2])
    return bool(is_prose or _DOCS_FOLDER.search(_PACKAGE_FOLDERS.sub(r"\1\2", path)))


@lru_cache(maxsize=50_000)
def _role_of_folder(folder: str) -> Role | None:
    outermost = next(filter(None, map(_ROLE_OF_FOLDER.get, folder.lower().split("/"))), None)
    return Role.TEST if outermost is not Role.VENDORED and _TEST_FOLDER.search(f"{folder}/") else outermost
