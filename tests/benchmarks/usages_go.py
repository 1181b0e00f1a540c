"""Usages in Go against `go/types`, for a random sample of what packages and named types declare.

python -m tests.benchmarks.usages_go FOLDER GO --seed 2
"""

from tests.benchmarks.usage_scores import ORACLES, arguments, ask, score
from tests.graph.sources import graph_of_folder

if __name__ == "__main__":
    options = arguments(__doc__, "the go command, 1.23 or later")
    sample = ask([options.oracle, "run", ORACLES / "ask_go.go"], options)
    score(graph_of_folder(options.folder, "*.go", "go.mod"), sample, options.show)
