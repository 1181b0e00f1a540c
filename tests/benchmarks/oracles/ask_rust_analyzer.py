"""Prints rust-analyzer's uses of sampled definitions, as `usage_scores.py` describes.

Usage: python ask_rust_analyzer.py RUST_ANALYZER FOLDER SEED COUNT

It shares no code with Codetray, and needs no network: the crates are described in a `rust-project.json`, with
every feature on and without the dependencies that lie outside the folder. `RUST_SRC_PATH` names the standard
library's sources, if the toolchain has none.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

STANDARD = ("core", "alloc", "std")
TARGETS = ("src/main.rs", "src/bin/*.rs", "tests/*.rs", "examples/*.rs", "benches/*.rs")


def crates_in(folder):
    manifests = {path.parent: tomllib.loads(path.read_text()) for path in sorted(folder.rglob("Cargo.toml"))}
    packages = {home: manifest for home, manifest in manifests.items() if "package" in manifest}
    libraries = [home for home in packages if (home / "src/lib.rs").exists()]
    numbers = {packages[home]["package"]["name"]: number for number, home in enumerate(libraries)}

    def crate(home, root, needed):
        manifest = packages[home]
        edition = manifest["package"].get("edition")
        optional = [name for name, how in manifest.get("dependencies", {}).items() if "optional" in how]
        return {
            "display_name": manifest["package"]["name"].replace("-", "_"),
            "root_module": str(root),
            "edition": edition if isinstance(edition, str) else "2021",
            "deps": [
                {"crate": numbers[one], "name": one.replace("-", "_")} for one in needed if one in numbers
            ],
            "cfg": ["test", *(f'feature="{one}"' for one in (*manifest.get("features", ()), *optional))],
            "is_workspace_member": True,
            "source": {"include_dirs": [str(folder)], "exclude_dirs": []},
        }

    # A library's own tests may need a crate that needs the library, and such a circle is not allowed.
    crates = [crate(home, home / "src/lib.rs", packages[home].get("dependencies", ())) for home in libraries]
    for home, manifest in packages.items():
        roots = {path for pattern in TARGETS for path in home.glob(pattern)}
        listed = (one for kind in ("bin", "test", "example", "bench") for one in manifest.get(kind, ()))
        roots |= {home / one["path"] for one in listed if "path" in one}
        needed = {*manifest.get("dependencies", ()), *manifest.get("dev-dependencies", ())}
        crates += (
            crate(home, root, sorted({manifest["package"]["name"], *needed})) for root in sorted(roots)
        )
    return crates


def standard_crates(library):
    """Yield the standard library's crates. Cargo could describe them only after a download."""
    for count, name in enumerate(STANDARD):
        needed = [{"crate": number, "name": one} for number, one in enumerate(STANDARD[:count])]
        root = f"{library}/{name}/src/lib.rs"
        yield {"display_name": name, "root_module": root, "edition": "2024", "deps": needed}


def dump(analyzer, folder):
    """Yield the elements of the folder's LSIF dump."""
    sysroot = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
    library = os.environ.get("RUST_SRC_PATH", f"{sysroot}/lib/rustlib/src/rust/library")
    standard = {"crates": list(standard_crates(library))}
    project = {"sysroot": sysroot, "sysroot_src": library, "sysroot_project": standard}
    project["crates"] = crates_in(folder)
    (folder / "rust-project.json").write_text(json.dumps(project))
    offline = os.environ | {"CARGO_NET_OFFLINE": "true"}
    with subprocess.Popen([analyzer, "lsif", folder], stdout=subprocess.PIPE, env=offline) as process:
        yield from map(json.loads, process.stdout)


def things_in(elements, folder):
    """Yield each thing that a name resolves to, as its moniker, its definitions and all its places."""
    vertices, paths, edges = {}, {}, defaultdict(lambda: defaultdict(list))
    for one in elements:
        if one["type"] == "edge":
            edges[one["label"]][one["outV"]] += one["inVs"] if "inVs" in one else [one["inV"]]
        elif one["label"] in ("range", "document", "moniker"):
            vertices[one["id"]] = one
    for document, ranges in edges["contains"].items():
        path = Path(vertices[document]["uri"].removeprefix("file://"))
        paths |= dict.fromkeys(ranges if path.is_relative_to(folder) else (), path)
    lines_of = cache(lambda path: path.read_text().split("\n"))

    def place(number):
        start, end = vertices[number]["start"], vertices[number]["end"]
        text = lines_of(paths[number])[start["line"]][start["character"] : end["character"]]
        return paths[number].relative_to(folder).as_posix(), start["line"] + 1, text

    ranges_of = defaultdict(list)
    for number in paths:
        for thing in edges["next"][number]:
            ranges_of[thing].append(number)
    for thing, ranges in ranges_of.items():
        moniker = "".join(vertices[one]["identifier"] for one in edges["moniker"][thing])
        defining = [
            one for result in edges["textDocument/definition"][thing] for one in edges["item"][result]
        ]
        yield moniker, {place(one) for one in defining if one in paths}, set(map(place, ranges))


def main(analyzer, source, seed, count):
    # A file that is a module of several crates defines its items once in each.
    uses, answered = defaultdict(set), defaultdict(set)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, source.name).resolve()
        shutil.copytree(source, folder, symlinks=True, ignore=shutil.ignore_patterns(".git", "target"))
        for moniker, definitions, places in things_in(dump(analyzer, folder), folder):
            for path, line, text in places:
                answered[text].add((path, line))
            # Locals have no moniker. Files, `impl` blocks and a tuple's fields have no name of their own.
            for definition in (one for one in definitions & places if moniker.endswith(f"::{one[2]}")):
                uses[definition] |= {one[:2] for one in places - definitions}
    sample = random.Random(seed).sample(sorted(uses), min(count, len(uses)))

    def entry(path, line, name):
        found = sorted(uses[path, line, name])
        return {"path": path, "name": name, "line": line, "uses": found, "answered": sorted(answered[name])}

    json.dump([entry(*one) for one in sample], sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).resolve(), int(sys.argv[3]), int(sys.argv[4]))
