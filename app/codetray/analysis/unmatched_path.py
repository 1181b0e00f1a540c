"""The error for a `path` filter that matches no file, whose empty answer would look like a pass."""

from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

from codetray.analysis.filters import relative_path
from codetray.contract.errors import CodetrayError, invalid
from codetray.repos.names import printable
from codetray.repos.region import parents

_LONGEST_COMPARED = 300


def unmatched_path(root: Path, typed: str, paths: Collection[str]) -> CodetrayError:
    """Return the error that names the file or the folder among `paths` that was most likely meant."""
    wanted = relative_path(root, typed).removesuffix("/**")[:_LONGEST_COMPARED]
    known = {*paths, *(folder for path in paths for folder in parents(path))} - {""}
    # People leave out the outer folders, or add the name of the one that is checked.
    near = sorted((one for one in known if f"/{one}".endswith(f"/{wanted}")), key=lambda one: (len(one), one))
    near = near or [wanted.partition("/")[2]] * (wanted.partition("/")[2] in known)
    near = near or get_close_matches(wanted, known, n=1, cutoff=0.7)
    hint = f" Did you mean {printable(near[0])}?" if near else ""
    return invalid("path", f"No file in {root} matches the path {printable(typed)}.{hint}")
