"""Usages in TypeScript against the compiler's type checker, for a random sample of definitions.

It samples functions, top-level variables, aliases, and classes, interfaces and enums with their members.

    python -m tests.benchmarks.usages_typescript FOLDER node_modules/typescript --seed 2
"""

from tests.benchmarks.usage_scores import ORACLES, arguments, ask, score
from tests.graph.sources import graph_of_folder

if __name__ == "__main__":
    options = arguments(__doc__, "the folder of npm's typescript package, version 5")
    sample = ask(["node", ORACLES / "ask_typescript.cjs", options.oracle], options)
    score(graph_of_folder(options.folder, "*.ts", "*.tsx"), sample, options.show)
