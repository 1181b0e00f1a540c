"""The question sets, and how a list of results is scored against them."""

import json
import math
import statistics
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.fixes import fixes

FIXES = 20
REPORT_RESULTS = 30


class Collection(NamedTuple):
    """A folder to index, and the questions about it."""

    name: str
    folder: Path
    questions: list


def files_set(bench, checkouts, whole=False):
    """Load the questions whose answers are files.

    `bench` holds repos.json and queries/, and `checkouts` has each repository under its name.
    """
    return [
        Collection(
            one["name"],
            Path(checkouts, one["name"], "" if whole else one["root"]).resolve(),
            json.loads(Path(bench, "queries", f"{one['name']}.json").read_text()),
        )
        for one in json.loads(Path(bench, "repos.json").read_text())
    ]


def spans_set(folder):
    """Load the questions whose answers are spans. Each subfolder holds code/ and queries.json."""
    packages = sorted(Path(folder).resolve().iterdir())
    return [
        Collection(one.name, one / "code", json.loads((one / "queries.json").read_text())) for one in packages
    ]


def reports_set(bench, checkouts):
    """Load the bug reports. `checkouts` has a clone of each repository under its name."""
    return [
        Collection(one.stem, Path(checkouts, one.stem).resolve(), json.loads(one.read_text())["questions"])
        for one in sorted(Path(bench, "reports").glob("*.json"))
    ]


def fixes_set(bench, checkouts):
    """Make questions like the reports from the history of each repository that is not in Python."""
    repositories = json.loads(Path(bench, "repos.json").read_text())
    folders = [
        (Path(checkouts, one["name"]).resolve(), one) for one in repositories if one["language"] != "python"
    ]
    return [Collection(one["name"], folder, fixes(folder, one["revision"], FIXES)) for folder, one in folders]


def shares(report, results):
    """Return whether the file is first, whether it is among five, and whether ten results have all edits.

    The last is None for a fix that edited no function.
    """
    files = list(dict.fromkeys(path for path, _, _ in results[:REPORT_RESULTS]))
    edits = [any(meets(target, *one) for one in results[:10]) for target in targets_of(report)]
    return (
        report["path"] in files[:1],
        report["path"] in files[:5],
        all(edits) if report["functions"] else None,
    )


def mean_shares(rows):
    return [statistics.mean(one for one in column if one is not None) for column in zip(*rows, strict=True)]


def targets_of(question):
    if "path" not in question:
        return [*question["relevant"], *question.get("secondary", ())]
    edits = question["functions"]
    return [{"path": question["path"], "start_line": first, "end_line": last} for first, last in edits]


def places(found):
    return [(one["file_path"], one["start_line"], one["end_line"]) for one in found["results"]]


def ndcg(question, results):
    """Return the NDCG of the first ten `(path, start_line, end_line)` results.

    A target counts once, at the first result that meets it.
    """
    targets = targets_of(question)
    ranks = {
        next((rank for rank, one in enumerate(results[:10]) if meets(target, *one)), None)
        for target in targets
    }
    ideal = sum(1 / math.log2(rank + 2) for rank in range(min(len(targets), 10)))
    return sum(1 / math.log2(rank + 2) for rank in ranks - {None}) / ideal


def meets(target, path, start_line, end_line):
    target = {"path": target} if isinstance(target, str) else target
    same_file = f"/{path}".endswith(f"/{target['path']}") or f"/{target['path']}".endswith(f"/{path}")
    return (
        same_file
        and start_line <= target.get("end_line", math.inf)
        and end_line >= target.get("start_line", 0)
    )


def score(collections, answers):
    """Return the mean over folders of the mean over questions, and the results' mean length in lines."""
    means, lengths = [], []
    for collection in collections:
        found = answers(collection)
        means.append(statistics.mean(map(ndcg, collection.questions, found)))
        lengths += [end - start + 1 for results in found for _, start, end in results]
    return statistics.mean(means), statistics.mean(lengths)
