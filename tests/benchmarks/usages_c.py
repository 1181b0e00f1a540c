"""Usages in C and C++ against libclang, for a random sample of what the files declare outside functions.

CFLAGS="-Iinclude -Isrc" python -m tests.benchmarks.usages_c FOLDER PYTHON_WITH_LIBCLANG --seed 2
"""

from tests.benchmarks.usage_scores import ORACLES, arguments, ask, score
from tests.graph.sources import graph_of_folder

if __name__ == "__main__":
    options = arguments(__doc__, "a Python that has the libclang package")
    sample = ask([options.oracle, ORACLES / "ask_clang.py"], options)
    score(graph_of_folder(options.folder, "*.c", "*.cc", "*.h", "*.inc", "*.def"), sample, options.show)
