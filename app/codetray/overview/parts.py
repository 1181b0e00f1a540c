"""The main parts of some code: its crates or packages, or else its top folders."""

from collections.abc import Collection, Iterator
from posixpath import dirname

from codetray.overview.folders import CodeFolder
from codetray.overview.packages import Packages
from codetray.repos.region import parents


def main_parts(root: CodeFolder, packages: Packages) -> dict[str, str]:
    """Return the path that each part goes by, such as `src/shop`, under that of its highest folder."""
    return dict(_parts_in(root, {dirname(path) for path in packages.manifests}))


def _parts_in(parent: CodeFolder, packages: Collection[str]) -> Iterator[tuple[str, str]]:
    for folder in parent.children:
        if package := _package_of(folder, packages):
            yield folder.top, package
        # A folder such as `crates` is no part itself, even if one of those in it has no manifest.
        elif 2 * _packaged_weight(folder, packages) > folder.weight:
            yield from _parts_in(folder, packages)
        else:
            yield folder.top, folder.path


def _package_of(folder: CodeFolder, packages: Collection[str]) -> str | None:
    """Return the one of the folders that a folder stands for that has a manifest, if any has."""
    levels = (one for one in parents(f"{folder.path}/") if len(one) >= len(folder.top))
    return next((one for one in levels if one in packages), None)


def _packaged_weight(folder: CodeFolder, packages: Collection[str]) -> float:
    return sum(
        one.weight if _package_of(one, packages) else _packaged_weight(one, packages)
        for one in folder.children
    )
