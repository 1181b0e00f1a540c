"""Dividing some code into few enough boxes for a map."""

from collections import defaultdict
from collections.abc import Sequence
from posixpath import commonpath, dirname

from codetray.contract.code_map import MapBox, Members
from codetray.contract.phrases import count
from codetray.overview.survey import CountedFile, Survey
from codetray.repos.names import printable
from codetray.repos.region import parents

MOST_BOXES = 18
# Beside this many subfolders, a folder's own files share one box.
_MANY_FOLDERS = 4
_FEW_FILES = 2
_NEARLY_ALL = 0.96


def holds(members: Members, path: str) -> bool:
    return any(path.startswith(one) if is_folder(one) else path == one for one in members)


def is_folder(member: str) -> bool:
    return member[-1:] in ("", "/")


def code_in(survey: Survey, members: Members) -> list[CountedFile]:
    """Return the source files among some members. Tests and examples count only if there is nothing else."""
    single = set(members)
    folders = tuple(filter(is_folder, members))
    return [one for one in survey.code() if one.path in single or one.path.startswith(folders)]


def main_folder(files: Sequence[CountedFile], members: Members) -> Members:
    """Return the deepest folder that has nearly all of one's code, since one big box would say nothing."""
    if len(members) > 1 or not is_folder(folder := members[0]):
        return members
    total = _lines(files)
    while True:
        parts = _parts(files, folder)
        largest = max(parts, key=lambda one: _lines(parts[one]), default="")
        if not largest.endswith("/") or _lines(parts[largest]) < total * _NEARLY_ALL:
            return (folder,)
        folder, files = largest, parts[largest]


def outer_folder(survey: Survey, members: Members) -> Members | None:
    """Return the nearest folder around some members that has more code than they do."""
    own = len(code_in(survey, members))
    around = ((one and f"{one}/",) for one in parents(members[0].removesuffix("/")))
    return next((one for one in around if len(code_in(survey, one)) > own), None)


def boxes_of(files: Sequence[CountedFile], members: Members) -> list[MapBox]:
    """Return the boxes inside a folder, or inside a group, with the largest first."""
    if not files:
        return []
    is_group = len(members) > 1 or not is_folder(members[0])
    folder = folder_around(members) if is_group else members[0]
    parts = _parts(files, folder)
    own = [path for path in parts if not path.endswith("/")]
    shares_a_box = not is_group and len(own) > _FEW_FILES and len(parts) - len(own) >= _MANY_FOLDERS
    alone = sorted(parts.keys() - own * shares_a_box, key=lambda one: (-_lines(parts[one]), one))
    room = MOST_BOXES - shares_a_box
    alone, rest = (alone, []) if len(alone) <= room else (alone[: room - 1], alone[room - 1 :])

    def box(name: str, paths: Sequence[str]) -> MapBox:
        inside = [one for path in paths for one in parts[path]]
        if len(paths) > 1:
            return MapBox(name, "group", tuple(paths), len(inside), _lines(inside))
        return MapBox(
            name, "folder" if paths[0].endswith("/") else "file", (*paths,), len(inside), _lines(inside)
        )

    found = [box(printable(path.removeprefix(folder).removesuffix("/")), [path]) for path in alone]
    found += [box(count(len(own), "loose file"), sorted(own))] if shares_a_box else []
    return found + ([box(f"{len(rest):,} smaller ones", rest)] if rest else [])


def folder_around(members: Members) -> str:
    """Return the deepest folder that has all the members in it, with its slash."""
    folder = commonpath([dirname(one.removesuffix("/")) for one in members])
    return folder and f"{folder}/"


def _parts(files: Sequence[CountedFile], folder: str) -> dict[str, list[CountedFile]]:
    """Return a folder's files and subfolders. One with nothing but a subfolder gives way to that."""
    groups = defaultdict(list)
    for one in files:
        name, slash, _ = one.path[len(folder) :].partition("/")
        groups[name + slash].append(one)
    return {
        folder_around(tuple(one.path for one in inside)) if name.endswith("/") else folder + name: inside
        for name, inside in groups.items()
    }


def _lines(files: Sequence[CountedFile]) -> int:
    return sum(one.lines for one in files)
