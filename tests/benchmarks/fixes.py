"""Bug fixes from a repository's history, as questions: the message asks, and the edited file answers."""

import re
import subprocess
from itertools import islice

from codetray.analysis.scopes import Scope, scope_by_path
from codetray.languages.registry import is_code, language_of

_FIXES = re.compile(r"(?i)\b(?:fix(?:e[sd])?|bug(?:fix)?|crash|panic|regression|incorrect|wrong|leak)\b")
_CHORE = re.compile(
    r"(?i)\b(?:typos?|docs?|documentation|javadoc|comments?|lint\w*|clippy|style|ci|tests?|warnings?|spelling"
    r"|grammar|links?|build|formatting|phpstan|release|revert|examples?)\b"
)
_TRAILER = re.compile(r"(?m)^[\w-]+(?:-by|-[Bb]y|-URL|-RevId|-Id): .*$|^(?:Fixes|Refs?|Closes): .*$")
_HUNK = re.compile(r"(?m)^@@ -(\d+)(?:,(\d+))? ")
_LEAST_WORDS = 6
_MOST_HUNKS = 6


def fixes(checkout, revision, count):
    """Return the newest fixes before a revision that edit one source file, in the form of reports."""
    return list(islice(_fixes(checkout, revision), count))


def _fixes(checkout, revision):
    log = _git(checkout, "log", "-z", "--no-merges", "--format=%H %P%n%B", revision)
    for entry in filter(None, log.split("\0")):
        ids, title, *body = entry.split("\n")
        message = _TRAILER.sub("", "\n".join([title, *body])).strip()
        if " " not in ids.strip() or not _FIXES.search(message) or _CHORE.search(title):
            continue
        commit, parent = ids.split()
        changes = _git(checkout, "diff", "--name-status", "--no-renames", parent, commit).splitlines()
        edited = [one.split("\t") for one in changes if _is_source(one.split("\t")[1])]
        if len(message.split()) < _LEAST_WORDS or len(edited) != 1 or edited[0][0] != "M":
            continue
        path = edited[0][1]
        hunks = _HUNK.findall(_git(checkout, "diff", "-U0", parent, commit, "--", path))
        lines = [[int(first), int(first) + max(int(size or 1), 1) - 1] for first, size in hunks]
        if 0 < len(lines) <= _MOST_HUNKS:
            yield {"id": commit, "commit": parent, "query": message, "path": path, "functions": lines}


def _is_source(path):
    language = language_of(path, "")
    return is_code(language) and scope_by_path(path, language) is Scope.SOURCE


def _git(checkout, *arguments):
    command = ["git", "-C", checkout, *arguments]
    return subprocess.run(command, capture_output=True, check=True, text=True, errors="replace").stdout
