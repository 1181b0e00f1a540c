"""Usages in Python against jedi's `goto`, for a random sample of classes, functions and methods.

Names that end in `__` are not sampled, since the language calls them without naming them.

    python -m tests.benchmarks.usages_python FOLDER PYTHON_WITH_JEDI --seed 2
"""

from tests.benchmarks.usage_scores import ORACLES, arguments, ask, score
from tests.graph.sources import graph_of_folder

if __name__ == "__main__":
    options = arguments(__doc__, "a Python that has jedi installed")
    sample = ask([options.oracle, ORACLES / "ask_jedi.py"], options)
    score(graph_of_folder(options.folder, "*.py"), sample, options.show)
