"""Prints jedi's uses of sampled definitions, as `usage_scores.py` describes. It shares no code with Codetray.

Usage: PYTHON_WITH_JEDI ask_jedi.py FOLDER SEED COUNT
"""

import ast
import json
import random
import sys
from collections import defaultdict
from pathlib import Path

import jedi
from jedi.inference.gradual import typeshed

# Jedi bundles stubs for an old Django, and would answer from them instead of from the code being measured.
typeshed.DJANGO_INIT_PATH = Path("no-stubs", "__init__.pyi")

DEFINITIONS = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def mentions(tree):
    """Yield each mention as (name, line, column). An alias from an import also mentions the original."""
    originals = defaultdict(set)
    for node in ast.walk(tree):
        if isinstance(node, ast.alias) and node.asname:
            originals[node.asname].add(node.name)
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            yield node.attr, node.end_lineno, node.end_col_offset - 1
        elif isinstance(node, ast.alias):
            yield node.name, node.lineno, node.col_offset
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield from ((name, node.lineno, node.col_offset) for name in {node.id, *originals[node.id]})


def definitions_in(tree):
    """Yield each definition as (name, lines).

    Those of one name in one block count as one, such as a property's getter and setter.
    """
    for parent in ast.walk(tree):
        lines = defaultdict(list)
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, DEFINITIONS) and not node.name.endswith("__"):
                lines[node.name].append(node.lineno)
        yield from lines.items()


def main(folder, seed, count):
    definitions, places = [], {}
    for path in sorted(folder.rglob("*.py")):
        tree = ast.parse(path.read_bytes())
        definitions += ((path, name, lines) for name, lines in definitions_in(tree))
        places[path] = list(mentions(tree))
    sample = random.Random(seed).sample(definitions, count)
    names = {name for _, name, _ in sample}

    project = jedi.Project(folder)
    answers = defaultdict(list)
    for path, mentioned in places.items():
        wanted = [one for one in mentioned if one[0] in names]
        script = wanted and jedi.Script(path=path, project=project)
        for name, line, column in wanted:
            # Asked about `self.x = 1`, jedi points at that very assignment, which is no answer.
            if found := resolve(script, line, column) - {(path, line)}:
                answers[name].append(([path.relative_to(folder).as_posix(), line], found))

    def entry(path, name, lines):
        own = {(path, line) for line in lines}
        return {
            "path": path.relative_to(folder).as_posix(),
            "name": name,
            "line": lines[0],
            "uses": [place for place, found in answers[name] if found & own],
            "answered": [place for place, _ in answers[name]],
        }

    json.dump([entry(*one) for one in sample], sys.stdout)


def resolve(script, line, column):
    try:
        return {(name.module_path, name.line) for name in script.goto(line, column, follow_imports=True)}
    except Exception:  # A crash of jedi's is silence too.
        return set()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), int(sys.argv[3]))
