"""Where Codetray keeps its files."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from codetray.contract.errors import Code, CodetrayError

VARIABLE = "CODETRAY_HOME"
# `CODETRAY_HOME` may name a folder that holds other things too, so nothing else is ever deleted.
_OWN_FILES = {
    "config": "settings.json repositories.json editors.json editor-extras.json editors.lock",
    "data": "index.db index.db-wal index.db-shm index.db.damaged-* jobs.db jobs.db-wal jobs.db-shm "
    "jobs.db.damaged-* chroma.lock reserve activity.json desktop.json credentials.json host.json host.lock "
    "start.lock",
    "logs": "codetray.log codetray.log.[0-9] crash.log start.log failed-start.json",
}
_SUBFOLDERS = ("segments", "chroma", "worktrees", "sessions", "hooks")
# What Codetray puts in those is named by an id or a digest, or by `tempfile`.
_IS_OWN_NAME = re.compile(r"([0-9a-f]{14}|[0-9a-f]{32}|[0-9]{10,17})(\.json)?|tmp\w{8}").fullmatch


def own_entries(folder: Path) -> list[Path]:
    """Return what Codetray has made in one of its data folder's subfolders."""
    return [path for path in folder.glob("*") if _IS_OWN_NAME(path.name)]


@dataclass(frozen=True)
class Home:
    """The folders for settings, data and logs, and the paths of the files in them."""

    config: Path
    data: Path
    logs: Path

    @staticmethod
    def current() -> "Home":
        if folder := os.environ.get(VARIABLE):
            return Home.at(Path(folder).expanduser())
        import platformdirs

        folders = platformdirs.PlatformDirs("codetray", appauthor=False)
        return Home(folders.user_config_path, folders.user_data_path, folders.user_log_path)

    @staticmethod
    def at(folder: Path) -> "Home":
        folder = folder.resolve()
        return Home(folder, folder, folder / "logs")

    def create(self) -> None:
        """Create the folders. They are owner-only, because the index holds the user's source code."""
        for folder in (self.config, self.data, self.logs):
            try:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                folder.chmod(0o700)
            except OSError as error:
                message = f"Cannot use {folder} for Codetray's data: {error.strerror}"
                raise CodetrayError(Code.HOST_UNAVAILABLE, message) from error

    def own_files(self) -> list[Path]:
        """Return the files and folders that Codetray has made here, except for the token's."""
        patterns = ((getattr(self, key), one) for key, names in _OWN_FILES.items() for one in names.split())
        named = (path for folder, pattern in patterns for path in folder.glob(pattern))
        return [*named, *(path for name in _SUBFOLDERS for path in own_entries(self.data / name))]

    def own_folders(self) -> list[Path]:
        """Return the folders that hold those files, the innermost first."""
        return [*(self.data / name for name in _SUBFOLDERS), self.logs, self.data, self.config]

    @property
    def environment(self) -> dict[str, str]:
        """The variables that another process needs to find this home, wherever it is started."""
        return {VARIABLE: str(self.data)} if self == Home.at(self.data) else {}

    @property
    def settings_file(self) -> Path:
        return self.config / "settings.json"

    @property
    def repositories_file(self) -> Path:
        return self.config / "repositories.json"

    @property
    def token_file(self) -> Path:
        return self.data / "token"

    @property
    def token_digests_file(self) -> Path:
        return self.data / "token.sha256"

    @property
    def credentials_file(self) -> Path:
        return self.data / "credentials.json"

    @property
    def keyring_marker(self) -> Path:
        return self.data / "keyring.used"

    @property
    def lock_file(self) -> Path:
        return self.data / "host.lock"

    @property
    def start_lock_file(self) -> Path:
        return self.data / "start.lock"

    @property
    def start_log(self) -> Path:
        return self.logs / "start.log"

    @property
    def crash_log(self) -> Path:
        return self.logs / "crash.log"

    @property
    def start_failure_file(self) -> Path:
        return self.logs / "failed-start.json"

    @property
    def address_file(self) -> Path:
        return self.data / "host.json"

    @property
    def index_database(self) -> Path:
        return self.data / "index.db"

    @property
    def jobs_database(self) -> Path:
        return self.data / "jobs.db"

    @property
    def reserve_file(self) -> Path:
        return self.data / "reserve"

    @property
    def chroma(self) -> Path:
        return self.data / "chroma"

    @property
    def activity_file(self) -> Path:
        return self.data / "activity.json"

    @property
    def desktop_file(self) -> Path:
        return self.data / "desktop.json"

    @property
    def sessions(self) -> Path:
        return self.data / "sessions"

    @property
    def worktrees(self) -> Path:
        return self.data / "worktrees"
