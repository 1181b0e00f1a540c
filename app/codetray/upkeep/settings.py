"""Applying changed settings to a running host."""

from collections.abc import Collection

from codetray.embedding.model import ModelChoice
from codetray.indexing.context import IndexResources
from codetray.jobs.scheduler import Scheduler
from codetray.storage.chroma.stores import Server
from codetray.system.settings import Settings
from codetray.upkeep.supervisor import Supervisor


def apply_settings(
    resources: IndexResources,
    scheduler: Scheduler,
    supervisor: Supervisor,
    settings: Settings,
    new_keys: Collection[str],
) -> None:
    """Start using `settings`, and have redone whatever they make outdated.

    `new_keys` names the API keys that changed, since the settings do not hold them.
    """
    before, resources.settings = resources.settings, settings
    resources.workers.size = settings.workers
    resumed = before.paused and not settings.paused
    if resumed or (before.pause_on_battery and not settings.pause_on_battery):
        scheduler.unblock()
    if resumed or before.max_file_size_kb != settings.max_file_size_kb:
        supervisor.invalidate_all()
    if new_model := ModelChoice.of(before) != ModelChoice.of(settings) or "model_key" in new_keys:
        resources.models.choose(ModelChoice.of(settings))
    if new_server := Server.of(before) != Server.of(settings) or "chroma_key" in new_keys:
        resources.chroma.move_to(Server.of(settings))
    if new_model or new_server:
        supervisor.renew_vectors()
