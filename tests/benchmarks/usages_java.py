"""Usages in Java against javac's tree API, for a random sample of types and their members.

The libraries in `CLASSPATH` are known to javac. It is silent on what comes out of any other.

    python -m tests.benchmarks.usages_java FOLDER java --seed 2
"""

from tests.benchmarks.usage_scores import ORACLES, arguments, ask, score
from tests.graph.sources import graph_of_folder

if __name__ == "__main__":
    options = arguments(__doc__, "the java command of a JDK, 17 or later")
    sample = ask([options.oracle, ORACLES / "AskJavac.java"], options)
    score(graph_of_folder(options.folder, "*.java"), sample, options.show)
