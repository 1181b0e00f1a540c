"""What a file is for, as far as its path tells."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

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
_EXAMPLE_NAME = re.compile(r"[a-z](?:Benchmark|Example)\.(?:java|kt|scala|cs)$")
_EXAMPLE_FOLDER = re.compile(r" Examples?/")
_GENERATED_NAME = re.compile(
    r"^zz_generated"
    r"|(?:\.pb|\.pb\.(?:gw|validate)|_pb2|_pb2_grpc|_pb|\.pb(?:enum|json|grpc)|[._]generated|\.gen|\.g|\.freezed"
    r"|\.[Dd]esigner)(?:\.d)?\.\w+$"
)
_GENERATED_FOLDER = re.compile(r"(?:^|/)(?:generated|__generated__|gen-(?:go|java|py|cpp))/")
_PROSE_LANGUAGES = ("markdown", "rst", "asciidoc", "latex")
_PROSE_NAME = re.compile(
    r"(?i)(?:readme|licen[cs]e|copying|notice|authors|changelog|changes|news|history)"
    r"|(?:readme|licen[cs]e|change|news|history|release|notes).*\.txt"
)
_DOCS_FOLDER = re.compile(r"(?i)(?:^|/)(?:docs?|documentation|docs_src)/")
# Below a source set the folders only spell a package's name, such as `com/example`.
_PACKAGE_FOLDERS = re.compile(
    r"(?:^|(?<=/))(src/\w+/(?:java|kotlin|scala|groovy)/).*?((?:(?<=/)examples/)?)$"
)
# A Python library may offer its users a package for their own tests, such as a test client.
_TESTING_PACKAGE = re.compile(r"^(?!src/test/)(.+/)test/$")
_PYTHON_MODULE = re.compile(r"\w+\.py")


class _FolderTraits(NamedTuple):
    """What a folder says of its files. A `role` settles the matter, and the rest rank with a file's name."""

    role: Role | None
    has_examples: bool
    has_docs: bool
    has_generated: bool


@lru_cache(maxsize=200_000)
def role_of(path: str, language: str) -> Role:
    """Return a file's role. Its text, or `.gitattributes`, may yet show that it is generated."""
    name = path.rpartition("/")[2]
    folder = _traits(path.removesuffix(name), bool(_PYTHON_MODULE.fullmatch(name)))
    if folder.role:
        return folder.role
    if _TEST_NAME.search(name):
        return Role.TEST
    if folder.has_examples or _EXAMPLE_NAME.search(name):
        return Role.EXAMPLE
    if language == "gettext":
        return Role.TRANSLATION
    if folder.has_docs or _is_prose(name, language):
        return Role.DOCS
    if folder.has_generated or _GENERATED_NAME.search(name):
        return Role.GENERATED
    return Role.CODE if is_code(language) else Role.DATA


def is_documentation(path: str, language: str) -> bool:
    """Return whether a file is prose, or lies among the documentation."""
    name = path.rpartition("/")[2]
    return _is_prose(name, language) or _traits(path.removesuffix(name), False).has_docs


def _is_prose(name: str, language: str) -> bool:
    return language in _PROSE_LANGUAGES or bool(_PROSE_NAME.fullmatch(name))


@lru_cache(maxsize=50_000)
def _traits(folder: str, of_python_module: bool) -> _FolderTraits:
    """Return the traits of a folder, which is empty or ends in a slash."""
    folder = _PACKAGE_FOLDERS.sub(r"\1\2", folder)
    if of_python_module:
        folder = _TESTING_PACKAGE.sub(r"\1", folder)
    outermost = next(filter(None, map(_ROLE_OF_FOLDER.get, folder.lower().split("/"))), None)
    role = Role.TEST if outermost is not Role.VENDORED and _TEST_FOLDER.search(folder) else outermost
    found = (one.search(folder) for one in (_EXAMPLE_FOLDER, _DOCS_FOLDER, _GENERATED_FOLDER))
    return _FolderTraits(role, *map(bool, found))
