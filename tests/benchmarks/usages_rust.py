"""Usages in Rust against rust-analyzer's LSIF dump, for a random sample of items, fields and variants.

python -m tests.benchmarks.usages_rust FOLDER RUST_ANALYZER --seed 2
"""

import sys

from tests.benchmarks.usage_scores import ORACLES, arguments, ask, score
from tests.graph.sources import graph_of_folder

if __name__ == "__main__":
    options = arguments(__doc__, "the rust-analyzer command")
    sample = ask([sys.executable, ORACLES / "ask_rust_analyzer.py", options.oracle], options)
    score(graph_of_folder(options.folder, "*.rs", "Cargo.toml"), sample, options.show)
