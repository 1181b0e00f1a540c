"""The rules that are worth trying on a repository, in words and as expressions."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from codetray.analysis.scopes import Scope
from codetray.contract.phrases import count, listed
from codetray.overview.first_rules.globs import globs_for_tests
from codetray.overview.first_rules.layers import Layer, layers, main_parts
from codetray.overview.first_rules.usage import FileUses
from codetray.rules.files.writing import any_path, as_glob

_MOST_GLOBS = 3
_LONGEST_LINE = 100
_THEN = "When this rule was written,"
_NO_CYCLES = "acyclic(NOT type_only())"
# Go's compiler refuses cycles itself, and the modules of a Rust crate are meant to import each other.
_NO_CYCLE_RULE = ("go", "rust")
_LEAST_SHARE_WITHOUT_CYCLES = 0.1


class CandidateRule(NamedTuple):
    """A rule about references. `title` has the words of its id."""

    title: str
    expr: str
    message: str
    rationale: str


def layer_rules(usage: FileUses) -> Iterator[CandidateRule]:
    """Yield the rules that keep a part from using those above it, the most telling first."""
    tests = {one.path for one in usage.in_scope(Scope.TESTS)}
    for layer in layers(usage):
        strays = layer.stray_tests
        exempt = globs_for_tests(strays, tests, usage.files, _MOST_GLOBS) if strays else {}
        if strays <= set().union(*exempt.values()):
            yield _layer_rule(layer, list(exempt))


def rules_about_tests(usage: FileUses) -> Iterator[CandidateRule]:
    """Yield the rule that only tests use tests, if a few globs name most of them and that holds."""
    tests = {one.path for one in usage.in_scope(Scope.TESTS)}
    unused = set(tests)
    while True:
        globs = globs_for_tests(unused, unused, usage.files, _MOST_GLOBS)
        named = {path for paths in globs.values() for path in paths}
        used = named & {path for user in usage.files.keys() - named for path in usage.lines[user]}
        if not used:
            break
        unused -= used
    places = usage.places(named, {one.path for one in usage.in_scope(Scope.SOURCE)}).total()
    if places and 2 * len(named) > len(tests):
        yield CandidateRule(
            "source does not use tests",
            _implication(f"NOT {any_path('source', [*globs])}", f"NOT {any_path('target', [*globs])}"),
            "Only tests may use test code.",
            f"{_THEN} tests used the source in {count(places, 'place')}, and the source never used them.",
        )


def cycle_rules(usage: FileUses) -> Iterator[CandidateRule]:
    """Yield the rules against import cycles: for all the code, and then for each main part, largest first."""
    sources = usage.in_scope(Scope.SOURCE)
    prone = {one.path for one in sources if one.language not in _NO_CYCLE_RULE}
    harm = "Files that import each other cannot be read or tested apart."

    def rationale(paths: Collection[str]) -> str:
        return f"{harm} {_THEN} none of {count(len(paths), 'source file')} was in such a cycle."

    if usage.places(prone, prone):
        yield CandidateRule(
            "no import cycles", _NO_CYCLES, "Imports must not form a cycle.", rationale(prone)
        )
        expr = "acyclic(source.kind = module AND NOT type_only())"
        message = "Imports outside functions must not form a cycle."
        yield CandidateRule("no import cycles at load time", expr, message, rationale(prone))
    least_lines = _LEAST_SHARE_WITHOUT_CYCLES * sum(one.lines for one in sources)
    for part in sorted((one for parts in main_parts(usage) for one in parts), key=lambda one: -one.lines):
        if part.lines >= least_lines and usage.places(part.sources & prone, part.sources):
            inside = any_path("source", [part.glob])
            # The same test picks the imports, or a cycle that is reported in another part would go unseen.
            expr = _implication(inside, f"acyclic({inside} AND NOT type_only())")
            message = f"The imports within {as_glob(part.path)} must not form a cycle."
            yield CandidateRule(f"no import cycles in {part.path}", expr, message, rationale(part.sources))


def _layer_rule(layer: Layer, exempt: list[str]) -> CandidateRule:
    part, users = layer.part, list(layer.users)
    premise = any_path("source", [part.glob]) + (f" AND NOT {any_path('source', exempt)}" if exempt else "")
    first, *others = users
    uses = [f"{first.name} used {part.name} in {count(layer.users[first], 'place')}"]
    uses += [f"{one.name} in {layer.users[one]:,}" for one in others]
    back = f"never used {'them' if others else first.name}{' outside its tests' * bool(exempt)}"
    place = f"In {as_glob(part.within.removesuffix('/'))}, " if part.within else ""
    return CandidateRule(
        f"{part.short_name} does not use {_either([one.short_name for one in users])}",
        _implication(premise, f"NOT {any_path('target', [one.glob for one in users])}"),
        f"{place}{part.name} must not use {_either([one.name for one in users])}.",
        f"{_THEN} {listed(uses)}, and {part.name} {back}.",
    )


def _implication(premise: str, conclusion: str) -> str:
    gap = " " if len(premise + conclusion) < _LONGEST_LINE else "\n"
    return f"{premise}{gap}=> {conclusion}"


def _either(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
