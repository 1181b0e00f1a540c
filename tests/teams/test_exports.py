"""The ways in which ONNX models are exported: their pooling, their weights' files and their inputs."""

import hashlib
import json

import numpy as np
import pytest
from onnx import TensorProto

from codetray.embedding import source
from codetray.embedding.model import ModelChoice, ModelError, Passage
from tests.support.onnx_models import decoder, encoder, rows
from tests.support.repos import SHOP, write
from tests.support.servers import Hub
from tests.support.waiting import eventually

TEXT = "red green blue"
TOKENS = rows(TEXT)
MEAN, WEIGHTED = TOKENS.mean(axis=0), np.array([1, 2, 3, 4, 5]) @ TOKENS / 15


def load(folder, pooling_file=None, **choice):
    if pooling_file is not None:
        write(folder, {"1_Pooling/config.json": json.dumps(pooling_file)})
    return source.load(ModelChoice(str(folder), **choice), str)


def gives(model, expected):
    vectors = model.embed_query(TEXT), model.embed([Passage(TEXT, 48)])[0]
    return np.allclose(vectors, expected / np.linalg.norm(expected), atol=1e-6)


def released_id(folder, pooling, *data_files):
    """Return the id under which version 0.1.0 stored a model's vectors."""
    names = "onnx/model.onnx", *data_files, "tokenizer.json"
    digests = [hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in names]
    return hashlib.blake2b(repr((digests, (pooling, "", "", 512))).encode(), digest_size=12).hexdigest()


@pytest.mark.parametrize(
    ("modes", "flags", "expected"),
    [
        ("cls", ["cls_token"], TOKENS[0]),
        ("lasttoken", ["lasttoken"], TOKENS[-1]),
        ("max", ["max_tokens"], TOKENS.max(axis=0)),
        ("weightedmean", ["weightedmean_tokens"], WEIGHTED),
        (["cls", "mean"], ["mean_tokens", "cls_token"], np.r_[TOKENS[0], MEAN]),
        (
            ["mean_sqrt_len_tokens", "weightedmean"],
            ["weightedmean_tokens", "mean_sqrt_len_tokens"],
            np.r_[MEAN * 5**0.5, WEIGHTED],
        ),
    ],
)
def test_each_pooling_is_read_in_the_new_form_and_the_old(tmp_path, modes, flags, expected):
    new = load(encoder(tmp_path), {"pooling_mode": modes})
    old = load(tmp_path, {"pooling_mode_mean_tokens": False} | {f"pooling_mode_{one}": True for one in flags})
    assert gives(new, expected)
    assert gives(old, expected)
    assert new.id == old.id != released_id(tmp_path, "mean")


def test_a_prompt_is_left_out_of_the_pooling_if_the_model_says_so(tmp_path):
    prefixes = {"query_prefix": "find ", "passage_prefix": "find "}
    within = load(encoder(tmp_path), {"pooling_mode": "mean", "include_prompt": True}, **prefixes)
    without = load(tmp_path, {"pooling_mode": "mean", "include_prompt": False}, **prefixes)
    assert gives(within, rows(f"find {TEXT}").mean(axis=0))
    assert gives(without, TOKENS[1:].mean(axis=0))
    assert within.id != without.id
    assert np.isfinite(without.embed([Passage(TEXT, 3), Passage("", 48)])).all()


@pytest.mark.parametrize("nothing", ["", None])
def test_an_empty_prompt_is_no_prefix(tmp_path, nothing):
    prompts = {"prompts": {"query": nothing, "document": nothing}}
    write(encoder(tmp_path), {"config_sentence_transformers.json": json.dumps(prompts)})
    assert gives(load(tmp_path), MEAN)
    assert load(tmp_path).id == released_id(tmp_path, "mean")


@pytest.mark.parametrize(
    "config", [{"pooling_mode": "median"}, {"pooling_mode": []}, {"pooling_mode": 3}, ["cls"]]
)
def test_a_pooling_that_is_not_understood_is_refused_unless_the_user_names_one(tmp_path, config):
    with pytest.raises(ModelError, match=r"1_Pooling/config\.json"):
        load(encoder(tmp_path), config)
    assert gives(load(tmp_path, pooling="cls"), TOKENS[0])


@pytest.mark.parametrize(
    ("export", "config", "pooling"),
    [
        ({}, None, "mean"),
        ({}, {"pooling_mode": "mean", "include_prompt": False}, "mean"),
        ({}, {"pooling_mode_mean_sqrt_len_tokens": True}, "mean"),
        ({}, {"pooling_mode_cls_token": True}, "cls"),
        ({}, {"pooling_mode_lasttoken": True}, "last"),
        ({"external": ["model.onnx_data"] * 2}, None, "mean"),
        ({"pooled": True}, {"pooling_mode": "max"}, "mean"),
        ({"pooled": True}, {"pooling_mode_cls_token": True}, "cls"),
    ],
)
def test_vectors_that_were_right_keep_their_id(tmp_path, export, config, pooling):
    data_files = {f"onnx/{name}" for name in export.get("external", ())}
    assert load(encoder(tmp_path, **export), config).id == released_id(tmp_path, pooling, *data_files)


def test_vectors_of_the_wrong_pooling_are_replaced_after_an_upgrade(app, make_repo, tmp_path):
    def scores():
        found = agent.search("red", mode="semantic", explain=True)
        return found["index"]["semantic"] and {one["signals"]["chunk_meaning"] for one in found["results"]}

    # With no file to read, the model gets the id and the vectors that 0.1.0 gave it.
    app.json("config", f"model={encoder(tmp_path / 'model')}")
    agent = app.start().agent()
    agent.index(make_repo(SHOP))
    assert len(scores()) > 1
    app.quit()

    write(tmp_path / "model", {"1_Pooling/config.json": '{"pooling_mode": "cls"}'})
    agent = app.start().agent()
    # In this model, the first token of every text has the same vector.
    assert len(eventually(scores)) == 1


@pytest.mark.parametrize(
    "external", [["model.onnx.data"] * 2, ["model.onnx_data", "model.onnx_data_1"], ["a", "weights/b"]]
)
def test_models_that_differ_only_in_their_external_weights_have_different_ids(tmp_path, external):
    first, second = (load(encoder(tmp_path / str(seed), seed=seed, external=external)) for seed in (0, 1))
    assert first.weights.read_bytes() == second.weights.read_bytes()
    assert gives(first, MEAN)
    assert first.id != second.id


def test_external_weights_that_are_missing_or_elsewhere_are_named(tmp_path):
    (encoder(tmp_path / "missing", external=["model.onnx.data"]) / "onnx/model.onnx.data").unlink()
    with pytest.raises(ModelError, match=r"weights in onnx/model\.onnx\.data, which is missing"):
        load(tmp_path / "missing")
    with pytest.raises(ModelError, match=r"outside its folder, in \.\./data"):
        load(encoder(tmp_path / "elsewhere", external=["../data"]))


def test_external_weights_are_downloaded_even_if_the_rest_is_cached(app, tmp_path):
    def tried(**environment):
        environment |= {"HF_ENDPOINT": hub.url, "HF_HUB_CACHE": str(tmp_path / "cache")}
        return app.run("config", "--test", "model=owner/tiny", **environment).stdout

    folder = encoder(tmp_path / "hub", external=["model.onnx.data", "model.onnx_data_1"])
    last = folder / "onnx/model.onnx_data_1"
    with Hub(folder) as hub:
        aside = last.rename(tmp_path / "aside")
        assert "model.onnx_data_1, which is missing" in tried()
        aside.rename(last)
        assert "works: 8 dimensions" in tried()
        assert "works: 8 dimensions" in tried(HF_HUB_OFFLINE="1")


@pytest.mark.parametrize(
    "export", [{}, {"kind": TensorProto.FLOAT16}, {"outputs": ["logits", "last_hidden_state"]}]
)
def test_a_decoder_is_run_with_an_empty_cache(tmp_path, export):
    assert gives(load(decoder(tmp_path, **export)), MEAN)


def test_a_decoder_that_only_writes_text_is_refused(tmp_path):
    with pytest.raises(ModelError, match="exported to generate text"):
        load(decoder(tmp_path, outputs=["logits"]))
