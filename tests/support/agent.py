"""An IDE agent: the SDK's own client over HTTP, made blocking so that tests read top to bottom."""

import json
from contextlib import ExitStack

from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.oauth import BearerAuth
from mcp.types import Implementation

from tests.support.waiting import eventually


class Agent:
    def __init__(self, url, token, mode="legacy", name="tests"):
        self._cleanup = ExitStack()
        self.portal = self._cleanup.enter_context(start_blocking_portal())
        info = Implementation(name=name, version="1")
        client = Client(
            url, auth=BearerAuth(token), mode=mode, client_info=info, keep_open_on_network_error=True
        )
        self.client = self._cleanup.enter_context(self.portal.wrap_async_context_manager(client))

    def close(self):
        self._cleanup.close()

    def raw(self, tool, /, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def call(self, tool, /, **arguments):
        result = self.raw(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def error(self, tool, /, **arguments):
        result = self.raw(tool, **arguments)
        assert result.is_error, result.structured_content
        return json.loads(result.content[0].text)["error"]

    def start(self, path, **arguments):
        return self.call("start_indexing_background", repo_path=str(path), **arguments)["job_id"]

    def job(self, job_id):
        return self.call("get_job_status", job_id=job_id)

    def wait(self, job_id, until=lambda job: job["status"] == "completed", timeout=120):
        def reached():
            job = self.job(job_id)
            if until(job):
                return job
            assert job["status"] in ("pending", "running", "blocked"), job
            return None

        return eventually(reached, timeout)

    def index(self, path, **arguments):
        return self.wait(self.start(path, **arguments))

    def cancel(self, job_id):
        self.call("cancel_job", job_id=job_id, confirmed=True)
        return self.wait(job_id, lambda job: job["status"] == "cancelled")

    def search(self, query, **arguments):
        return self.call("search_code", query=query, **arguments)

    def paths(self, query, **arguments):
        return [result["file_path"] for result in self.search(query, **arguments)["results"]]

    def wait_for_vectors(self, **arguments):
        """Wait until search uses vectors. Just after a start it may answer by keyword, to stay in time."""
        eventually(lambda: self.search("anything", **arguments)["index"]["semantic"])

    def settled(self, name):
        """Wait until a repository's index has taken in every change, and return the repository."""

        def ready():
            (found,) = (one for one in self.repositories() if one["name"] == name)
            return found["index"]["state"] == "ready" and not found["index"]["job_id"] and found

        return eventually(ready)

    def repositories(self, **arguments):
        return self.call("list_repositories", **arguments)["repositories"]
