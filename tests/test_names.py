"""A type name has one meaning, and a docstring opens by saying what its subject is."""

import ast
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "app" / "codetray"
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
CAMEL_CASE = re.compile(r"[A-Z][A-Za-z0-9]*[a-z][A-Za-z0-9]*")
TYPE_VARIABLE = re.compile(r"(typing\.)?(TypeVar|ParamSpec|TypeVarTuple)\(")
# These words open the end of a sentence, or a remark on something that has not been named yet.
FRAGMENT = re.compile(
    r"(Of|In|For|None|Those|Also|Only|And|But|Or"
    r"|Else|Otherwise|Because|Unless|Until|Without|Unlike|Never)[ ,]"
    r"|(True|False|Empty) (when|while|if|for|unless|until)\b"
)
SENTENCE_END = re.compile(r"""[.?!][")]?$""")


@cache
def modules():
    paths = sorted(PACKAGE.rglob("*.py"))
    assert paths
    return {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_bytes()) for path in paths}


def type_names(node):
    """Yield the public classes and type aliases of a module, including those under an `if` or a `try`."""
    for child in ast.iter_child_nodes(node):
        match child:
            case ast.ClassDef(name=name):
                if not name.startswith("_"):
                    yield name
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                if CAMEL_CASE.fullmatch(name) and not TYPE_VARIABLE.match(ast.unparse(child.value or child)):
                    yield name
            case ast.If() | ast.Try() | ast.ExceptHandler():
                yield from type_names(child)


def argument_names(node):
    """Return the parameters of a function, or the fields and constructor parameters of a class."""
    if isinstance(node, FUNCTIONS):
        return {one.arg for one in ast.walk(node.args) if isinstance(one, ast.arg)}
    names = set()
    for member in node.body if isinstance(node, ast.ClassDef) else ():
        if isinstance(member, ast.AnnAssign):
            names.add(ast.unparse(member.target))
        elif isinstance(member, FUNCTIONS) and member.name == "__init__":
            names |= argument_names(member)
    return names


def bad_first_lines(tree):
    """Yield the line number and first line of each docstring that opens badly."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, ast.ClassDef, *FUNCTIONS)) and (text := ast.get_docstring(node)):
            first = text.partition("\n")[0]
            is_about_an_argument = first.startswith(tuple(f"`{name}`" for name in argument_names(node)))
            if FRAGMENT.match(first) or is_about_an_argument or not SENTENCE_END.search(first):
                yield node.body[0].lineno, first


def test_no_type_name_is_defined_in_two_modules():
    defined_in = defaultdict(set)
    for path, tree in modules().items():
        for name in type_names(tree):
            defined_in[name].add(path)
    clashes = [f"{name}: {', '.join(sorted(paths))}" for name, paths in defined_in.items() if len(paths) > 1]
    assert not clashes, "Give each of these its own name:\n" + "\n".join(sorted(clashes))


def test_every_docstring_opens_with_a_whole_phrase():
    found = [
        f"{path}:{line}: {first}" for path, tree in modules().items() for line, first in bad_first_lines(tree)
    ]
    assert not found, "Say on the first line what the thing is, does or returns:\n" + "\n".join(found)


def test_type_names_are_public_classes_and_aliases():
    source = """
class Public:
    class Nested: ...
class _Private: ...
Alias = list[int]
Annotated: TypeAlias = int
Item = TypeVar("Item")
LIMIT = 3
if WINDOWS:
    class Conditional: ...
"""
    assert list(type_names(ast.parse(source))) == ["Public", "Alias", "Annotated", "Conditional"]


@pytest.mark.parametrize(
    ("docstring", "is_bad"),
    [
        ("Of each file.", True),
        ("None when there is no such file.", True),
        ("False while it is in use.", True),
        ("`path` is relative to the root.", True),
        ("Return the size of a file, which may have\nchanged since.", True),
        ("Return the size.\n\n`path` is relative to the root.", False),
        ("`git fetch`, from configured remotes.", False),
        ("In-memory copies of the files.", False),
        ("Format a size.", False),
        ("Empty the cache.", False),
    ],
)
def test_fragments_are_told_from_whole_phrases(docstring, is_bad):
    assert bool(list(bad_first_lines(ast.parse(f"def size(path): {docstring!r}")))) == is_bad
