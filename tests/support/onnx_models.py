"""Tiny ONNX models, in which a token's vector is a row of a table, laid out as real exports are."""

import json

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from tests.support.repos import write

WORDS = ["[UNK]", "[CLS]", "[SEP]", "find", "red", "green", "blue"]
WIDTH = 8


def table(seed=0):
    return np.random.default_rng(seed).integers(-9, 9, (len(WORDS), WIDTH)).astype(np.float32)


def rows(text):
    """Return the vectors that the default table has for a text's tokens."""
    return table()[[WORDS.index(word) for word in ("[CLS]", *text.split(), "[SEP]")]]


def encoder(folder, *, seed=0, external=(), pooled=False):
    """Write an encoder. `external` names files for its two tables, and a `pooled` one takes their maximum."""
    tables = [numpy_helper.from_array(table() * 0, "zeros"), numpy_helper.from_array(table(seed), "table")]
    for tensor, location in zip(tables, external, strict=False):
        path = folder / "onnx" / location
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            onnx.external_data_helper.set_external_data(tensor, location, file.tell(), len(tensor.raw_data))
            file.write(tensor.raw_data)
        tensor.ClearField("raw_data")
    nodes = [
        helper.make_node("Constant", [], ["table"], value=tables[1]),  # Not all weights are initializers.
        helper.make_node("Add", ["zeros", "table"], ["sum"]),
        helper.make_node("Gather", ["sum", "input_ids"], ["last_hidden_state"]),
        helper.make_node("ReduceMax", ["last_hidden_state"], ["sentence_embedding"], axes=[1], keepdims=0),
    ]
    outputs = ["last_hidden_state", "sentence_embedding"][: 1 + pooled]
    return _save(folder, nodes, [_ids("input_ids")], outputs, tables[:1])


def decoder(folder, *, kind=TensorProto.FLOAT, outputs=("last_hidden_state",)):
    """Write a decoder whose output is its cache followed by the tokens, so only an empty cache is right."""
    cache = ["batch_size", 1, "past_sequence_length", WIDTH]
    inputs = [
        *map(_ids, ("input_ids", "attention_mask", "position_ids")),
        helper.make_tensor_value_info("past_key_values.0.key", kind, cache),
        helper.make_tensor_value_info("past_key_values.0.value", kind, cache),
        helper.make_tensor_value_info("use_cache_branch", TensorProto.BOOL, [1]),
    ]
    nodes = [
        helper.make_node("Gather", ["table", "input_ids"], ["tokens"]),
        helper.make_node("Unsqueeze", ["tokens", "axis"], ["new"]),
        helper.make_node("Concat", ["past_key_values.0.key", "new"], ["present.0.key"], axis=2),
        helper.make_node("Concat", ["past_key_values.0.value", "new"], ["present.0.value"], axis=2),
        helper.make_node("Squeeze", ["present.0.value", "axis"], ["states"]),
        helper.make_node("Where", ["use_cache_branch", "logits", "states"], ["last_hidden_state"]),
    ]
    nodes.insert(-1, helper.make_node("Neg", ["states"], ["logits"]))
    # In half precision, the squares of these numbers overflow.
    weights = (table() * 64).astype(helper.tensor_dtype_to_np_dtype(kind))
    constants = [numpy_helper.from_array(weights, "table"), numpy_helper.from_array(np.array([1]), "axis")]
    return _save(folder, nodes, inputs, [*outputs, "present.0.key", "present.0.value"], constants)


def _ids(name):
    return helper.make_tensor_value_info(name, TensorProto.INT64, ["batch_size", "sequence_length"])


def _save(folder, nodes, inputs, outputs, initializers):
    tokenizer = {
        "version": "1.0",
        "added_tokens": [
            {"id": at, "content": word, "special": True}
            | dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
            for at, word in enumerate(WORDS[:3])
        ],
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {word: at for at, word in enumerate(WORDS)},
        },
    }
    write(folder, {"tokenizer.json": json.dumps(tokenizer)})
    results = [helper.make_empty_tensor_value_info(name) for name in outputs]
    graph = helper.make_graph(nodes, "tiny", inputs, results, initializers)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    (folder / "onnx").mkdir(exist_ok=True)
    (folder / "onnx/model.onnx").write_bytes(model.SerializeToString())
    return folder
