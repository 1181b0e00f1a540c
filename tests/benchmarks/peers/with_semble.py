"""Runs under semble's own Python. The task comes in as JSON, and the figures go out as JSON."""

import json
import resource
import sys
import time
from pathlib import Path

import numpy as np
from model2vec import StaticModel
from semble import SembleIndex
from tokenizers import Tokenizer


def main(folder, questions, alpha, tokenizer, model):
    if not Path(model).exists():
        words = Tokenizer.from_file(tokenizer)
        table = np.random.default_rng(0).standard_normal((words.get_vocab_size(), 256), np.float32)
        StaticModel(table, words, {}, normalize=True).save_pretrained(model)
    started = time.perf_counter()
    index = SembleIndex.from_path(folder, model_path=model)
    figures = {"index_seconds": time.perf_counter() - started, "query_seconds": [], "results": []}
    for question in questions:
        started = time.perf_counter()
        found = index.search(question, top_k=10, alpha=alpha, rerank=True)
        figures["query_seconds"].append(time.perf_counter() - started)
        figures["results"].append(
            [(one.chunk.file_path, one.chunk.start_line, one.chunk.end_line) for one in found]
        )
    return figures | {"peak_bytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024}


if __name__ == "__main__":
    json.dump(main(**json.load(sys.stdin)), sys.stdout)
