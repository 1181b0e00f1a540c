"""What pytest reads from Python code: the fixtures that a file defines, and those that it asks for."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from codetray.graph.facts import CALL, MODULE, Import
from codetray.languages.python.extraction.arguments import callee, keywords, positional, strings
from codetray.languages.python.extraction.walker import PythonScope, PythonWalker
from codetray.languages.python.marks import FIXTURE, FIXTURE_STEP, PLUGIN, RENAMED, REQUEST

_FIXTURE_DECORATOR = re.compile(r"(?:\w+\.)*(?:yield_|async_|trio_)?fixture")
# How many arguments `mock.patch` has when the last is the replacement. With fewer, it passes the test a mock.
_PATCHES = {"patch": 2, "patch.object": 3}
_GENERATOR = re.compile(r"""["']?(?:\w+\.)*(?:Async)?(?:Iterator|Iterable|Generator)\[([^,]*)""")
_WORD = re.compile(r"\w+")


def mark_fixture(walker: PythonWalker, index: int, decorator: Node, scope: PythonScope) -> None:
    """Mark a definition as a fixture, if the decorator makes it one."""
    if not _FIXTURE_DECORATOR.fullmatch(callee(walker, decorator)):
        return
    symbol, options = walker.symbols[index], keywords(walker, decorator)
    written = next(strings(options.get("name")), None)
    name = walker.text(written) if written else ""
    symbol.marks = f"{FIXTURE} {RENAMED}{name}" if name else FIXTURE
    if "autouse" in options and options["autouse"].type != "false":
        # Every test in the scope uses it, and this is the only line that says so.
        request = walker.suggest(options["autouse"], "references", name or symbol.name, scope, REQUEST)
        request.scope = scope.index


def requested(
    walker: PythonWalker, parameters: list[str], decorators: Sequence[Node], scope: PythonScope
) -> list[str]:
    """Return those of a test's parameters that no decorator supplies, and that pytest takes for fixtures."""
    supplied: set[str] = set()
    mocks = drawn = 0
    for call in (one for one in (*decorators, *scope.test_marks) if one.type == "call"):
        called, arguments, options = callee(walker, call), positional(call), keywords(walker, call)
        name = called.rpartition(".")[2]
        if name == "parametrize":
            supplied |= _parametrized(walker, arguments, options)
        elif name == "given":  # Hypothesis fills the last parameters.
            supplied.update(options)
            drawn += len(arguments)
        elif most := _PATCHES.get(name) or _PATCHES.get(".".join(called.split(".")[-2:])):
            mocks += len(arguments) < most and "new" not in options
    return [one for one in parameters[mocks : max(len(parameters) - drawn, 0)] if one not in supplied]


def inject(walker: PythonWalker, parameters: dict[str, Node], function: PythonScope) -> None:
    """Record parameters as requests, and give each its fixture's result unless its type is declared."""
    function.injected = {**function.injected, **dict.fromkeys(parameters, function.index)}
    for name, node in parameters.items():
        walker.suggest(node, "references", name, function, REQUEST)
        symbol = walker.symbols[walker.variables.index_of(name, function.index)]
        symbol.value = symbol.value or f"{FIXTURE_STEP}{name}.{CALL}"
        del function.bound[name]


def yielded_type(annotation: str) -> str:
    """Return the part of a fixture's annotation that says what a test gets."""
    generator = _GENERATOR.match(annotation)
    return generator[1] if generator else annotation


def request_by_name(walker: PythonWalker, call: Node, scope: PythonScope, source: int) -> None:
    """Record the strings in a call such as `usefixtures("db")` as requests."""
    for argument in positional(call):
        if argument.type == "string" and len(content := argument.named_children[1:-1]) == 1:
            request = walker.suggest(
                content[0], "references", walker.text(content[0]), scope, REQUEST, source
            )
            request.scope = source


def load_plugins(walker: PythonWalker, names: Node | None, scope: PythonScope) -> None:
    """Record each string in the value of `pytest_plugins` as an import."""
    for name in strings(names):
        walker.suggest(name, "imports_module", "", scope).imported = len(walker.facts.imports)
        walker.facts.imports.append(Import(MODULE, "", walker.text(name), marks=PLUGIN))


def _parametrized(walker: PythonWalker, arguments: list[Node], options: dict[str, Node]) -> set[str]:
    """Return the names that `parametrize` gives values. An indirect one goes through its fixture."""

    def names(node: Node | None) -> set[str]:
        return {name for one in strings(node) for name in _WORD.findall(walker.text(one))}

    indirect = options.get("indirect")
    if indirect and indirect.type == "true":
        return set()
    return names(arguments[0] if arguments else options.get("argnames")) - names(indirect)
