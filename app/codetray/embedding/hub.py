"""Files from the Hugging Face hub and its cache."""

import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from codetray.system.network import check_certificates, check_proxies, is_loopback

DownloadProgress = Callable[[float], None]


def cached(repository: str, name: str, revision: str | None = None) -> Path | None:
    """Return a file's path in the local cache, or None. This makes no network request."""
    found = _hub().try_to_load_from_cache(repository, name, revision=revision)
    return Path(found) if isinstance(found, str) else None


def exists(repository: str, name: str, revision: str | None = None) -> bool:
    """Whether the hub has a file.

    A network error is raised at once, where a download would first retry for half a minute.
    """
    hub = _connected_hub()
    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(repository, name, revision=revision), token=False, timeout=10)
    except hub.errors.HfHubHTTPError as error:
        if error.response.status_code not in (401, 403, 404):
            raise
        return False
    return True


def download(
    repository: str,
    name: str,
    progress: DownloadProgress,
    revision: str | None = None,
    *,
    again: bool = False,
) -> Path:
    hub = _connected_hub()

    class Bar(hub.utils.tqdm):  # type: ignore[name-defined, misc]
        """A hidden progress bar that calls `progress`, since the hub reports only to a bar."""

        def __init__(self, *arguments: Any, **options: Any) -> None:
            self.size, self.arrived = options.get("total") or 0, options.get("initial") or 0
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, amount: int = 1) -> None:
            self.arrived += amount
            progress(min(self.arrived / self.size, 1.0) if self.size else 0.0)

    # Only public models are fetched, so the user's own Hugging Face token is not sent.
    options = {"revision": revision, "token": False, "force_download": again, "tqdm_class": Bar}
    return Path(hub.hf_hub_download(repository, name, **options))


def address() -> str:
    return str(_hub().constants.ENDPOINT)


@cache
def _hub() -> Any:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Both are read on import.
    os.environ["HF_HUB_DISABLE_XET"] = "1"
    import huggingface_hub.constants
    import huggingface_hub.errors
    import huggingface_hub.utils

    # Progress is reported once a chunk, and the usual chunk is half of the built-in model.
    huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE = 256 * 1024
    return huggingface_hub


@cache
def _connected_hub() -> Any:
    """Return the hub's module, set up to reach a mirror on this machine without a proxy."""
    import httpx2

    hub = _hub()
    check_proxies()
    check_certificates()
    if is_loopback(address()):
        # Only the mirror is exempt, since it may redirect a download to another machine.
        direct = {f"all://{httpx2.URL(address()).netloc.decode()}": None}
        hooks = hub.get_session().event_hooks  # These enforce HF_HUB_OFFLINE.
        hub.set_client_factory(
            partial(httpx2.Client, mounts=direct, event_hooks=hooks, follow_redirects=True, timeout=None)
        )
    return hub
