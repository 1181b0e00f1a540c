"""The watches of one repository, and what their events mean."""

import logging
import os
import unicodedata
from collections.abc import Callable
from pathlib import Path

from codetray.indexing.scan import ScanResult
from codetray.repos import git
from codetray.repos.ignore import OVERRIDES_FILE
from codetray.repos.listing import Tree
from codetray.repos.region import Region, join, parents
from codetray.repos.watching.watcher import CannotWatchError, Listener, Watcher
from codetray.system.platform import MACOS, is_on_network_drive

log = logging.getLogger(__name__)

_RULES = frozenset({".gitignore", OVERRIDES_FILE, ".git"})
_MAX_IGNORED = 10_000


class Watches:
    """The file system watches on one folder.

    They call `notice` with a changed path, or with None when anything may have changed. `polling` says why
    there are no watches, if there are none.
    """

    def __init__(self, root: Path, watcher: Watcher, notice: Callable[[str | None], None]) -> None:
        self.polling: str | None = None
        self._root = root
        self._watcher = watcher
        self._notice = notice
        self._folders: dict[str, str] = {}  # This has each watched folder's path in the repository.
        self._included: set[str] = set()  # These folders are not ignored.
        self._git_folders: set[str] = set()
        self._links: dict[str, str] = {}
        self._ignored: set[str] = set()
        self._files_before: set[str] = set()
        self._above: set[str] = set()

    def refresh(self, tree: Tree, region: Region) -> None:
        """Watch the region's folders.

        Do this before scanning the region, so that nothing can change unseen between the two.
        """
        self._ignored = (
            set() if region.whole or len(self._ignored) > _MAX_IGNORED else self._ignored - region.paths
        )
        self._files_before = {path for path in region.paths if os.path.isfile(self._root / path)}
        if self.polling or not any(
            os.path.isdir(self._root / path) or path in self._included for path in region.paths
        ):
            return
        try:
            if region.whole and is_on_network_drive(self._root):
                raise CannotWatchError("it is on a network drive")
            # A folder can get a subfolder before it gets its watch, so look until none is new.
            while self._watch_folders(tree, region):
                pass
            if region.whole:
                self._watch_above(set(git.folders_above(self._root)))
        except CannotWatchError as error:
            self._fall_back_to_polling(error)

    def learn(self, found: ScanResult) -> None:
        """Take from a scan what makes later events cheaper or more complete."""
        region = found.region
        listed = {*found.unchanged, *(entry.path for entry in found.changed)}
        self._links = {link: to for link, to in self._links.items() if not region.holds(link)} | found.links
        # A log that is written all day need not be asked about twice. One that was unlisted only because
        # it was deleted during the scan is scanned again, because its event is delivered first.
        self._watcher.drain()
        self._ignored |= self._files_before - listed - {*found.absent, *self._links.values()}
        if self.polling:
            return
        # An ignored folder needs a watch only if git tracks something in it all the same.
        holders = {path.rpartition("/")[0] for path in (*listed, *found.absent, *found.links.values())}
        holders = holders.union(*map(parents, holders)) - self._included
        for absolute, path in list(self._folders.items()):
            if path not in self._included and path not in holders and region.holds(path):
                self._unwatch(absolute)
        try:
            for path in holders:
                if self._watch(path):
                    self._notice(path)
        except CannotWatchError as error:
            self._fall_back_to_polling(error)

    def clear(self) -> None:
        """Remove every watch. A folder that is being polled then gets another try at watching."""
        self._watch_git(set())
        # Where one watch covers a tree, each folder that outlasted the top would be given its own.
        for folder in sorted(self._folders, reverse=True):
            self._unwatch(folder)
        self._included = set()
        self._watch_above(set())
        self.polling = None

    def _watch_folders(self, tree: Tree, region: Region) -> bool:
        any_new = False
        seen, git_folders = set(), set()
        for folder in tree.selector.folders(region):
            seen.add(folder.path)
            any_new |= self._watch(folder.path)
            if folder.is_repository or not folder.path:
                git_folders.update(git.state_folders(self._root / folder.path))
        self._included = {path for path in self._included if not region.holds(path)} | seen
        self._watch_git(git_folders if region.whole else git_folders | self._git_folders)
        return any_new

    def _watch(self, path: str) -> bool:
        absolute = str(self._root / path)
        self._folders[absolute] = path
        return self._watcher.add(absolute, self._on_event)

    def _unwatch(self, absolute: str) -> None:
        self._watcher.remove(absolute, self._on_event)
        del self._folders[absolute]

    def _watch_git(self, folders: set[str]) -> None:
        self._git_folders = self._rewatch(self._git_folders, folders, self._on_git_event)

    def _watch_above(self, folders: set[str]) -> None:
        self._above = self._rewatch(self._above, folders, self._on_event_above)

    def _rewatch(self, before: set[str], now: set[str], listener: Listener) -> set[str]:
        for folder in before - now:
            self._watcher.remove(folder, listener)
        for folder in now:
            self._watcher.add(folder, listener)
        return now

    def _fall_back_to_polling(self, error: CannotWatchError) -> None:
        self.clear()  # Half the watches are no use here, and other programs need them.
        self.polling = str(error)
        log.warning("Checking for changes at intervals, because %s", error, extra={"repo": str(self._root)})

    def _on_event(self, absolute: str, name: str | None) -> None:
        folder = self._folders.get(absolute)
        if folder is None or (name is None and folder):
            return  # The folder above reports on this one.
        if name is None or name in _RULES:
            self._notice(None)
            return
        path = join(folder, name)
        # On macOS an event may have an accent apart from its letter, while git lists the two as one.
        for spelling in {path, unicodedata.normalize("NFC", path)} if MACOS else (path,):
            if spelling not in self._ignored or os.path.isdir(f"{absolute}/{name}"):
                self._notice(spelling)
        for link, target in self._links.items():
            if target == path or target.startswith(path + "/"):
                self._notice(link)

    def _on_git_event(self, folder: str, name: str | None) -> None:
        if name is None or not name.endswith((".lock", "FETCH_HEAD", "_EDITMSG")):
            self._notice(None)

    def _on_event_above(self, folder: str, name: str | None) -> None:
        if name == ".gitignore":
            self._notice(None)
