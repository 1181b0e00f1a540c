"""The folders that a Python project's own files put on the import path."""

import posixpath
import re
from collections.abc import Iterator

from codetray.graph.graph import Sources

_PROJECT_FILES = frozenset({"pyproject.toml", "setup.cfg", "setup.py"})
_SETTINGS_FILES = _PROJECT_FILES | {
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    "tox.ini",
    "pyrightconfig.json",
}
# A setting of pytest, a build backend or a type checker that lists folders. TOML, INI, JSON and `setup.py`
# write them so much alike that one pattern reads all: a list in brackets, or a line and its continuations.
_FOLDER_SETTING = re.compile(
    r"""(?<![\w-])
    (?:python_?paths?|mypy_path|extra-?paths|package[-_]dir|where|from|sources|python-source|module-root)
    "?[ \t]*[=:][ \t]*
    ((?:\[|\{\s*["'])[^\[\]{}]*|.*(?:\n[ \t]+[-\w./=\ {}]+\r?$)*)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_FOLDER = re.compile(r"\{\w+\}/?|\$\w+/?|([\w.][-\w./]*)")  # A variable such as `{toxinidir}` is passed over.


def declared_roots(sources: Sources) -> Iterator[str]:
    """Yield each project's folder, and the paths that its settings list. Some of those are no folders."""
    for path in sources.languages:
        folder, _, name = path.rpartition("/")
        if name in _PROJECT_FILES or name == "manage.py":
            yield folder
        if name in _SETTINGS_FILES:
            for value in _FOLDER_SETTING.findall(sources.text(path) or ""):
                listed = filter(None, _FOLDER.findall(value))
                yield from (posixpath.normpath(posixpath.join(folder, one)) for one in listed)
