"""Other models: ONNX files, and an OpenAI-compatible service."""

import json
import select
import shutil
import threading
import time
from contextlib import suppress

import numpy as np
import pytest

from codetray.contract.errors import BlockedError
from codetray.embedding import built_in, source
from codetray.embedding.model import ModelChoice, ModelError, Passage, SlowModelError
from tests.support.repos import SHOP, write
from tests.support.servers import EmbeddingService
from tests.support.stored import Stored
from tests.support.waiting import eventually

PASSAGES = [Passage(f"text number {number} about {'hashing ' * number}", 48) for number in range(12)]


@pytest.fixture
def service(model):
    with EmbeddingService(model) as running:
        yield running


@pytest.fixture
def remote(service):
    return source.load(ModelChoice("tiny", service.url), lambda: service.key)


@pytest.fixture
def folder(model, tmp_path):
    (tmp_path / "model").mkdir()
    shutil.copyfile(model.weights, tmp_path / "model/model.onnx")
    shutil.copyfile(model.tokenizer, tmp_path / "model/tokenizer.json")
    return tmp_path / "model"


def load(name, **choice):
    return source.load(ModelChoice(str(name), **choice), str)


def test_a_folder_is_set_up_by_its_files_unless_the_user_says(folder, model):
    plain = load(folder)
    assert np.allclose(plain.embed(PASSAGES), model.embed(PASSAGES))
    configs = {
        "1_Pooling/config.json": {"pooling_mode_cls_token": True},
        "config_sentence_transformers.json": {"prompts": {"query": "query: ", "document": "passage: "}},
        "sentence_bert_config.json": {"max_seq_length": 32},
    }
    write(folder, {name: json.dumps(config) for name, config in configs.items()})
    told, overruled = load(folder), load(folder, pooling="last", query_prefix="q: ", max_tokens=20)
    assert (told.pooling, told.query_prefix, told.passage_prefix, told.max_tokens) == (
        "cls",
        "query: ",
        "passage: ",
        32,
    )
    assert (overruled.pooling, overruled.query_prefix, overruled.max_tokens) == ("last", "q: ", 20)
    assert not np.allclose(told.embed(PASSAGES), plain.embed(PASSAGES), atol=0.01)
    assert len({plain.id, told.id, overruled.id}) == 3
    assert load(shutil.move(folder, folder.with_name("moved"))).id == told.id


def test_a_model_comes_from_the_hub_by_its_name(model):
    named = load(built_in.REPOSITORY, file=built_in.WEIGHTS)
    assert np.allclose(named.embed_query("hashing"), model.embed_query("hashing"))


def test_what_is_wrong_with_a_folder_is_named(folder):
    for name, choice, complaint in (
        (folder / "nowhere", {}, "no such folder"),
        (folder, {"file": "other.onnx"}, "other.onnx"),
        (folder, {"file": "tokenizer.json"}, "does not run"),
        ("just-a-word", {}, "neither a Hugging Face name"),
    ):
        with pytest.raises(ModelError, match=complaint):
            load(name, **choice)


def test_a_services_vectors_are_put_in_order_and_to_length(remote, model):
    expected = model.embed([Passage(one.text, 128) for one in PASSAGES])[:, :128]
    assert np.allclose(
        remote.embed(PASSAGES), expected / np.linalg.norm(expected, axis=1, keepdims=True), atol=1e-5
    )


@pytest.mark.parametrize(
    "fault",
    [
        lambda texts: len(texts) > 5 and (413, {"error": "batch size 12 > maximum allowed batch size 5"}),
        lambda texts: (
            max(map(len, texts)) > 60 and (500, {"error": {"message": "input is too large to process"}})
        ),
    ],
)
def test_it_keeps_within_a_services_limits(service, remote, fault):
    expected = remote.embed(PASSAGES)
    service.fault = fault
    within = remote.embed(PASSAGES)
    assert len(within) == len(PASSAGES)
    assert np.allclose(within[:4], expected[:4])


def test_a_request_has_only_the_fields_that_every_service_takes(service, remote):
    # Voyage refuses encoding_format=float, which is every service's default.
    remote.embed(PASSAGES)
    assert {tuple(json.loads(body)) for _, body, _ in service.requests} == {("model", "input")}


def test_it_waits_as_long_as_it_is_asked_to(service, remote):
    asked_at = []

    def limit(texts):
        asked_at.append(time.monotonic())
        return len(asked_at) == 1 and (429, {}, ("Retry-After", "0.3"))

    service.fault = limit
    assert len(remote.embed(PASSAGES)) == len(PASSAGES)
    assert asked_at[1] - asked_at[0] >= 0.3

    service.fault = lambda texts: (429, {}, ("Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT"))
    with pytest.raises(BlockedError) as blocked:
        remote.embed(PASSAGES)
    assert (blocked.value.kind, blocked.value.cleared()) == ("RATE_LIMITED", False)


@pytest.mark.parametrize(
    ("refusal", "complaint"),
    [
        ((404, {"error": {"message": 'model "tiny" not found, try pulling it first'}}), "try pulling it"),
        ((429, {"error": {"message": "Check your plan", "code": "insufficient_quota"}}), "Check your plan"),
        ((200, {"data": []}), "a vector for each text"),
        ((200, {"data": [{"embedding": [1, 2]}]}), "another model"),
        ((200, "<html>"), "a vector for each text"),
    ],
)
def test_what_will_not_pass_is_refused_in_the_services_words(service, remote, refusal, complaint):
    service.fault = lambda texts: refusal
    with pytest.raises(ModelError, match=complaint):
        remote.embed(PASSAGES[:1])


def test_changing_model_is_a_job_during_which_the_old_one_answers(app, service, make_repo):
    def newest(status):
        job_id = agent.call("list_background_jobs")["jobs"][0]["job_id"]
        return agent.wait(job_id, lambda job: job["status"] == status)

    def scores():
        found = agent.search("outgoing email", mode="semantic")
        return found["index"]["semantic"] and [(one["file_path"], one["score"]) for one in found["results"]]

    agent = app.start().agent()
    computed = agent.index(make_repo(SHOP))["chunks_embedded"]
    before = scores()

    app.json("config", "model=tiny", f"model_url={service.url}", "model_key=sk-wrong", "--yes")
    message = newest("failed")["error_message"]
    assert "refused the key" in message
    assert message in agent.search("email")["notices"][0]
    assert "sk-wrong" not in message + app.log()

    service.fault = lambda texts: len(texts) > 1 and (503, {"error": "Loading model"})
    app.json("config", "model_key", "-", answer=f"{service.key}\n")
    assert "Loading model" in newest("blocked")["error_message"]
    assert scores() == before

    service.fault = lambda texts: None
    assert newest("completed")["chunks_embedded"] == computed
    assert scores() not in (False, before)
    assert scores()[0][0] == "mailer/send.go"
    assert Stored(app.home).rows("SELECT DISTINCT length(vector) FROM vectors ORDER BY 1") == [(128,), (384,)]

    service.fault = lambda texts: (502, {})
    assert "by keyword only: the embedding service" in agent.search("email")["notices"][-1]

    assert app.json("config", "model=", "model_url=", "model_key=")["model_key"] == ""
    assert (newest("completed")["chunks_embedded"], scores()) == (0, before)


def test_search_goes_on_by_keyword_while_a_model_reloads_and_never_hangs_up(app, service, make_repo):
    def hold():
        loaded.clear()
        service.connections.clear()
        service.fault = lambda texts: loaded.wait() and None

    def notices():
        found = agent.search("password")
        assert (bool(found["results"]), found["index"]["semantic"]) == (True, False)
        return [notice for notice in found["notices"] if "by keyword only" in notice]

    loaded = threading.Event()
    app.patch("from codetray.embedding import endpoint\nendpoint._QUERY_SECONDS = 0.5")
    app.json("config", "model=tiny", f"model_url={service.url}", f"model_key={service.key}", "--yes")
    agent = app.start().agent()
    for name in ("one", "two"):
        agent.index(make_repo(SHOP | {"name.txt": name}, name))

    try:
        hold()
        (notice,) = notices()
        assert notice.startswith("one and two were each")
        assert "may be loading its model" in notice
        eventually(lambda: service.connections)
        assert len(service.connections) == 1
        for _ in range(6):
            assert notices() == [notice]
        assert len(service.connections) <= 4
        # Ollama gives up loading when the client hangs up, which would make a socket readable.
        assert not select.select(service.connections, [], [], 0)[0]
        loaded.set()
        eventually(lambda: agent.search("email")["index"]["semantic"])

        hold()
        assert notices()
        app.quit()  # It does not wait for the service.
    finally:
        loaded.set()


def test_a_request_that_is_never_answered_does_not_hold_up_later_ones(service, remote, monkeypatch):
    monkeypatch.setattr("codetray.embedding.endpoint._QUERY_SECONDS", 0.01)
    over = threading.Event()
    service.fault = lambda texts: texts == ["lost"] and over.wait() and None
    try:
        with pytest.raises(SlowModelError):
            remote.embed_query("lost")
        monkeypatch.undo()

        def answered():
            with suppress(SlowModelError):
                return remote.embed_query("hashing").any()

        eventually(answered)
    finally:
        over.set()


def test_the_name_of_a_services_model_is_never_taken_for_a_folder(app, service, tmp_path):
    (tmp_path / "tiny").mkdir()
    for changes in (["model=tiny", f"model_url={service.url}"], ["model=tiny"]):
        assert app.json("config", *changes, "--yes", cwd=tmp_path)["model"] == "tiny"
    assert app.json("config", "model=tiny", "model_url=", cwd=tmp_path)["model"] == str(tmp_path / "tiny")


def test_a_key_goes_to_no_other_address(app, service):
    app.json("config", "model_url=http://127.0.0.1:9/v1", "model_key=for-the-first", "--yes")
    assert "needs a key" in app.run("config", "--test", f"model_url={service.url}").stdout
    app.json("config", "model_url", service.url, "--yes")
    assert app.json("config", "model_key") == {"model_key": ""}
    assert [key for _, _, key in service.requests] == [None]
