"""A pause that ends by itself, and vectors that wait for mains power."""

import time
from contextlib import closing

import pytest

from codetray.contract.errors import CodetrayError
from codetray.contract.settings import ChangeSettings, GetSettings
from codetray.system import power
from codetray.system.clock import timestamp
from codetray.system.home import Home
from codetray.system.settings import load_settings
from tests.support.agent import Agent
from tests.support.repos import SHOP, write
from tests.support.systems import LINUX, lacking
from tests.support.waiting import eventually

BATTERY = {"BAT0/type": "Battery\n", "BAT0/status": "Discharging\n", "AC/type": "Mains\n", "AC/online": "0\n"}
needs_sysfs = lacking(LINUX, "Only Linux tells of its batteries in files")


@pytest.fixture
def agent(host):
    with closing(Agent(host.endpoint.url, host.endpoint.token)) as agent:
        yield agent


@pytest.fixture
def supplies(tmp_path, monkeypatch):
    monkeypatch.setattr(power, "POWER_SUPPLIES", tmp_path / "power")
    return lambda files: write(tmp_path / "power", files)


def test_a_pause_ends_by_itself_and_the_jobs_go_on(host, agent, make_repo):
    assert host.service.command(ChangeSettings(paused_until=timestamp(time.time() + 3600))).paused
    job_id = agent.start(make_repo(SHOP))
    agent.wait(job_id, lambda job: job["error_type"] == "PAUSED")

    host.service.command(ChangeSettings(paused_until=timestamp(time.time() + 1)))

    agent.wait(job_id)
    assert not host.service.query(GetSettings()).paused


def test_a_pause_that_ran_out_while_nothing_ran_is_over_but_a_plain_one_is_not(tmp_path):
    write(tmp_path, {"settings.json": '{"paused": true, "paused_until": "2001-01-01T10:00"}'})
    assert not load_settings(Home.at(tmp_path)).paused
    assert ChangeSettings(paused=True).changes == {"paused": True, "paused_until": ""}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("soon", "give a time"), ("9999-12-31T23:59-12:00", "give a time"), ("2001-01-01", "has passed")],
)
def test_a_bad_end_of_a_pause_is_refused(text, cause):
    with pytest.raises(CodetrayError, match=cause):
        ChangeSettings(paused_until=text)


@needs_sysfs
@pytest.mark.parametrize("relief", ["plugged in", "turned off"])
def test_on_battery_vectors_wait_while_parsing_and_search_go_on(host, agent, make_repo, supplies, relief):
    supplies(BATTERY)
    agent.index(make_repo({"a.py": "off = 'by default'\n"}, "first"))
    host.service.command(ChangeSettings(pause_on_battery=True))

    job_id = agent.start(folder := make_repo(SHOP))

    job = agent.wait(job_id, lambda job: job["status"] == "blocked")
    assert (job["error_type"], job["searchable"], job["chunks_embedded"]) == ("ON_BATTERY", True, 0)
    write(folder, {"later.py": "def saved_on_the_train(): pass\n"})
    eventually(lambda: "later.py" in agent.paths("saved_on_the_train", repo="repo"))

    if relief == "plugged in":
        supplies({"AC/online": "1\n"})
    else:
        host.service.command(ChangeSettings(pause_on_battery=False))
    assert agent.wait(job_id)["chunks_embedded"]


@needs_sysfs
def test_the_battery_of_a_mouse_does_not_count(supplies):
    supplies(
        {f"hidpp_battery_0/{name}": text for name, text in (("scope", "Device"), ("status", "Discharging"))}
    )
    assert not power.is_on_battery()
