"""A host that nobody uses lets go of ChromaDB and the model, and they come back for the next search."""

from contextlib import closing

from codetray.analysis.roles import role_of
from codetray.embedding import encoder
from codetray.upkeep import maintenance
from tests.support.agent import Agent
from tests.support.repos import SHOP, write
from tests.support.waiting import eventually


def test_a_search_after_a_long_pause_is_answered_by_meaning(host, tmp_path, monkeypatch):
    chroma = host.parts.resources.chroma._stores.child

    def loaded():
        return chroma.alive, encoder._encoder.cache_info().currsize > 0, role_of.cache_info().currsize > 0

    with closing(Agent(host.endpoint.url, host.endpoint.token)) as agent:
        agent.index(write(tmp_path / "shop", SHOP))
        before = agent.search("outgoing email", mode="semantic")
        host.parts.maintenance.release_unused()
        host.parts.resources.chroma.release(60).result()
        assert loaded() == (True, True, True)

        def released():
            host.parts.maintenance.release_unused()
            return not any(loaded())

        with monkeypatch.context() as later:
            later.setattr(maintenance, "_UNUSED_SECONDS", 0)
            eventually(released)

        after = agent.search("outgoing email", mode="semantic")
    assert (after["index"]["semantic"], after["notices"], after["results"]) == (True, [], before["results"])
