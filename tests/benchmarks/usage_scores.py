"""Scores `incoming` against an oracle: an independent resolver, run as a command.

For each definition that it samples, the oracle gives its `path`, `name` and `line`, the `uses` that it
resolves to it, and the places where it `answered` for that name at all. A use is a (file, line) with an
identifier that resolves to the definition: a call, read, write, annotation, base, decorator or import.
Overriding a method, declaring a function again and fitting a Go interface are no uses.
All figures are over uses, not averages over definitions.

A certain use that the oracle does not confirm is *contradicted* if the oracle resolved that name on that line
to something else. Otherwise the oracle is *silent*: it found nothing, or the name is in a string, as in
`__all__`. Precision is given both without the silent ones and with all of them counted as wrong.
"""

import argparse
import json
import statistics
import subprocess
import time
from collections import Counter
from pathlib import Path

from codetray.graph.facts import IMPORT_KINDS, MINOR_KINDS
from codetray.graph.graph import Graph
from codetray.graph.units import Definition
from codetray.languages.registry import resolver_of
from tests.graph.sources import incoming

ORACLES = Path(__file__).with_name("oracles")


def arguments(description, oracle_help):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path)
    parser.add_argument("oracle", help=oracle_help)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--count", default="300")
    parser.add_argument("--cache", type=Path, help="a file for the oracle's answers to this folder and seed")
    parser.add_argument("--show", action="store_true", help="list each disagreement")
    return parser.parse_args()


def ask(command, options):
    if options.cache and options.cache.exists():
        return json.loads(options.cache.read_text())
    answers = subprocess.check_output([*command, options.folder, options.seed, options.count], text=True)
    if options.cache:
        options.cache.write_text(answers)
    return json.loads(answers)


def score(graph, sample, show):
    counts, seconds = Counter(), []
    graph.sources.mentioning("")  # The index keeps this table, so building it is no part of a question.
    for entry in sample:
        fresh = Graph(graph.sources, resolver_of)  # Nothing is remembered from the question before.
        target = _definition(fresh, entry)
        started = time.process_time()
        uses = _spelled_uses(fresh, target) if target else []
        seconds.append(time.process_time() - started)
        counts["undefined"] += target is None
        for verdict, places in _compare(entry, uses).items():
            counts[verdict] += len(places)
            for path, line in sorted(places) if show and verdict not in ("confirmed", "unconfirmed") else ():
                print(f"{verdict:12} {entry['path']}:{entry['line']} {entry['name']} at {path}:{line}")
    _report(counts, seconds)


def _definition(graph, entry):
    unit = graph.unit(entry["path"])
    for number, symbol in enumerate(unit.symbols if unit else ()):
        is_there = (symbol.name, symbol.name_line or symbol.start_line) == (entry["name"], entry["line"])
        if is_there and not symbol.hidden and symbol.kind not in MINOR_KINDS:
            return Definition(unit, number)
    return None


def _spelled_uses(graph, target):
    resolver = target.unit.resolver
    # An import of a nested type spells the type around it.
    implied = {use for use in resolver.implied_uses(target) if use.kind not in IMPORT_KINDS}
    uses = (use for one in resolver.declarations(target) for use in incoming(graph, one))
    return [use for use in uses if use.kind != "declares" and use not in implied]


def _compare(entry, uses):
    true, answered = ({tuple(place) for place in entry[key]} for key in ("uses", "answered"))
    uses = [use for use in uses if not (use.kind == "implements" and use.source.symbol.shape == "callable")]
    found = {(use.source.unit.path, use.line) for use in uses}
    certain = {(use.source.unit.path, use.line) for use in uses if use.certain}
    return {
        "confirmed": certain & true,
        "contradicted": (certain - true) & answered,
        "silent": certain - true - answered,
        "possible": (found - certain) & true,
        "missed": true - found,
        "unconfirmed": found - certain - true,
    }


def _report(counts, seconds):
    confirmed = counts["confirmed"]
    judged = confirmed + counts["contradicted"]
    true = confirmed + counts["possible"] + counts["missed"]
    print(f"{len(seconds)} definitions ({counts['undefined']} unknown to Codetray), {true} uses")
    print(f"certain: {confirmed} confirmed, {counts['contradicted']} contradicted, {counts['silent']} silent")
    print(
        f"possible: {counts['possible']} confirmed, {counts['unconfirmed']} not; missed: {counts['missed']}"
    )
    print(f"precision of certain: {confirmed / judged:.3f}")
    print(f"  with silence counted as wrong: {confirmed / (judged + counts['silent']):.3f}")
    print(f"recall of certain: {confirmed / true:.3f}")
    print(f"  with possible: {(confirmed + counts['possible']) / true:.3f}")
    percentiles = statistics.quantiles(seconds, n=100)
    print(f"CPU time of incoming: p50 {percentiles[49] * 1000:.1f} ms, p95 {percentiles[94] * 1000:.1f} ms")
