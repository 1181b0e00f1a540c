"""The usual way to index code for vector search, on every core, with Codetray's own chunks and model."""

import json
import multiprocessing
import sys
import time
from pathlib import Path

from codetray.embedding.built_in import cached_model
from codetray.embedding.model import Passage
from codetray.languages.registry import language_of
from codetray.parsing.chunker import cut

MODEL_TOKENS = 256  # What the model's own settings let it read.
BATCH = 2000


def chunk_vectors(path):
    text = path.read_text(errors="replace")
    lines = text.split("\n")
    chunks = cut(text, language_of(path.name, text)).chunks
    passages = [Passage("\n".join(lines[one.start_line - 1 : one.end_line]), MODEL_TOKENS) for one in chunks]
    return list(cached_model().embed(passages)) if passages else []


def main(folder, store):
    import chromadb

    started = time.perf_counter()
    client = chromadb.PersistentClient(store, chromadb.Settings(anonymized_telemetry=False))
    collection = client.create_collection("chunks", embedding_function=None)
    with multiprocessing.get_context("spawn").Pool() as pool:
        paths = [path for path in Path(folder).rglob("*") if path.is_file() and ".git" not in path.parts]
        vectors = [vector for some in pool.imap_unordered(chunk_vectors, paths) for vector in some]
    for first in range(0, len(vectors), BATCH):
        batch = vectors[first : first + BATCH]
        collection.add(ids=[str(first + number) for number in range(len(batch))], embeddings=batch)
    return {"seconds": time.perf_counter() - started}


if __name__ == "__main__":
    json.dump(main(**json.load(sys.stdin)), sys.stdout)
