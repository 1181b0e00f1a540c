"""How many of the code lines that spell a definition's one-of-a-kind name `find_usages` lists.

    python -m tests.benchmarks.usage_coverage FOLDER... [--show]

Each folder is a whole git checkout, and is scored in the family of languages that has most of its code. A
name counts if it has one definition in the checkout and two or more words, of which a number is none. Its
lines are those in the family's other files that spell it as a word, outside comments and strings. Locals and
libraries use such names too, so no graph can list them all.
"""

import argparse
import random
import re
import statistics
import subprocess
from bisect import bisect_right
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from codetray.analysis.definitions import outline
from codetray.graph.facts import MINOR_KINDS
from codetray.languages.registry import family_of, spec_of
from codetray.parsing.grammars import load_parser, prepared
from codetray.parsing.words import parts
from tests.graph.sources import graph_of, incoming

_NO_NAME_OF_THEIR_OWN = {*MINOR_KINDS, "constructor", "section", "impl"}
_WORD = re.compile(rb"\w+")
_PROSE = re.compile(
    r"comment|string|str_text|quoted_content|heredoc|nowdoc|^(jsx_)?text$|regex|preproc_message|system_lib"
)
# The readers of these languages are not asked, because they would hide their own mistakes.
_PROSE_WITHOUT_A_GRAMMAR = {
    "graphql": rb'#.*|"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"',
    "protobuf": rb'//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"',
    "sql": rb"--.*|/\*(?s:.*?)\*/|'[^']*'",
}
_parser_of = cache(load_parser)


def graph_of_checkout(folder):
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=folder, text=True).split("\0")
    files = (path for path in listed if (folder / path).is_file() and (folder / path).stat().st_size < 1e6)
    texts = {path: (folder / path).read_bytes().decode(errors="replace") for path in files}
    return graph_of({path: text for path, text in texts.items() if "\0" not in text})


def main_family(graph):
    sizes = Counter()
    for unit in graph.units():
        sizes[family_of(unit.language)] += unit.symbols[0].end * spec_of(unit.language).is_code
    return sizes.most_common(1)[0][0]


def unique_names(graph, family):
    """Return the definitions of each name that one thing has. A type's constructors are part of it."""
    by_name = defaultdict(list)
    for one in outline(graph.units()):
        is_reexport = (one.unit.language, one.symbol.kind) == ("rust", "path")
        if one.number and one.symbol.kind not in _NO_NAME_OF_THEIR_OWN and not is_reexport:
            by_name[one.name].append(one)
    return {
        name: found
        for name, found in by_name.items()
        if name.isascii() and name.isidentifier() and sum(map(str.isalpha, parts(name))) > 1
        if family_of(found[0].unit.language) == family
        if set(found) <= set(found[0].unit.resolver.declarations(found[0]))
    }


def code_lines(graph, family, names):
    """Return the places of each name, outside comments and strings."""
    wanted = {name.encode() for name in names}
    places = defaultdict(set)
    for unit in graph.units():
        if family_of(unit.language) != family:
            continue
        source = graph.sources.text(unit.path).encode()
        is_prose, line, position = None, 1, 0
        for word in _WORD.finditer(source):
            if word[0] in wanted:
                is_prose = is_prose or prose_finder(unit.language, source)
                line, position = line + source.count(b"\n", position, word.start()), word.start()
                if not is_prose(*word.span()):
                    places[word[0].decode()].add((unit.path, line))
    return places


def prose_finder(language, source):
    """Return a function that says whether a span of the text is in a comment or a string."""
    if pattern := _PROSE_WITHOUT_A_GRAMMAR.get(language):
        edges = [edge for found in re.finditer(pattern, source) for edge in found.span()]
        return lambda start, _: bisect_right(edges, start) % 2
    root = _parser_of(language).parse(prepared(language, source)).root_node
    return lambda start, end: _PROSE.search(root.named_descendant_for_byte_range(start, end).type)


def score(folder, options):
    graph = graph_of_checkout(folder)
    family = options.family or main_family(graph)
    unique = unique_names(graph, family)
    names = random.Random(options.seed).sample(sorted(unique), min(options.count, len(unique)))
    listed, total, used, dead = 0, 0, 0, 0
    for name, places in code_lines(graph, family, names).items():
        declarations = unique[name][0].unit.resolver.declarations(unique[name][0])
        spelled = {place for place in places if place[0] != declarations[0].unit.path}
        found = {(use.source.unit.path, use.line) for one in declarations for use in incoming(graph, one)}
        listed, total = listed + len(spelled & found), total + len(spelled)
        used, dead = used + bool(spelled), dead + bool(spelled and not found)
        for path, line in sorted(spelled - found)[:3] if options.show else ():
            text = graph.sources.text(path).split("\n")[line - 1].strip()[:100]
            print(f"  {name} ({len(spelled - found)} missed, {len(found)} listed) {path}:{line}  {text}")
    share = f"{listed / total:6.1%} of {total:6,} lines"
    print(f"{folder.name:16} {family:11} {share}; no use of {dead} of {used} names", flush=True)
    return listed / total


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--family", help="score this family of languages instead")
    parser.add_argument("--count", type=int, default=100_000, help="sample so many names")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--show", action="store_true", help="list some missed lines of each name")
    options = parser.parse_args()
    print(f"average {statistics.mean(score(folder, options) for folder in options.folders):.1%}")
