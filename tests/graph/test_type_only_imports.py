"""The imports that only a type checker follows."""

import pytest

from tests.graph.sources import graph_of


def type_only(path, text):
    """Whether each of a file's import references is for types only."""
    facts = graph_of({path: text}).unit(path).facts
    return [facts.imports[one.imported].type_only for one in facts.references if one.imported >= 0]


@pytest.mark.parametrize(
    ("condition", "in_body", "in_else"),
    [
        ("TYPE_CHECKING", True, False),
        ("typing.TYPE_CHECKING", True, False),
        ("CHECKING", True, False),
        ("(TYPE_CHECKING)", True, False),
        ("not TYPE_CHECKING", False, True),
        ("not (t.TYPE_CHECKING and old)", False, True),
        ("TYPE_CHECKING and old", True, False),
        ("TYPE_CHECKING or old", False, False),
        ("old or not TYPE_CHECKING", False, True),
        ("old and not TYPE_CHECKING", False, False),
        ("NO_TYPE_CHECKING", False, False),
        ("is_set(TYPE_CHECKING)", False, False),
    ],
)
def test_a_python_branch_that_never_runs_imports_only_types(condition, in_body, in_else):
    text = f"from typing import TYPE_CHECKING as CHECKING\nif {condition}:\n import a\nelse:\n import b\n"
    assert type_only("a.py", text + "import c\n") == [False, in_body, in_else, False]


def test_every_python_import_at_any_depth_of_such_a_branch_is_for_types():
    text = """\
def load():
    if old:
        import a
    elif TYPE_CHECKING:
        import b.c, d as e
        try:
            from f import g, h
        except ImportError:
            if old:
                from . import *
    else:
        import i
"""
    assert type_only("a.py", text) == [False, *[True] * 5, False]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("import type {A, B} from './m'", [True, True]),
        ("import type A from './m'", [True]),
        ("import type * as m from './m'", [True]),
        ("import type m = require('./m')", [True]),
        ("import {type A, type B as C} from './m'", [True, True]),
        ("import d, {type A, b} from './m'", [False, True, False]),
        ("import type from './m'", [False]),
        ("import {type} from './m'", [False]),
        ("import {type as kind} from './m'", [False]),
        ("import './m'", [False]),
        ("export type {A} from './m'", [True]),
        ("export {type A, b} from './m'", [True, False]),
        ("export type * from './m'", [True]),
        ("export type * as m from './m'", [True]),
        ("export * from './m'", [False]),
        ("declare module 'x' { import {A} from './m' }", [True]),
        ("let a: import('./m').A", [True]),
        ("let a: import('./m').A<B>", [True]),
        ("let a: import('./m').A[]", [True]),
        ("let a: null | Array<import('./m').n.A>", [True]),
        ("type M = typeof import('./m')", [True]),
        ("type A = import('./m').A", [True]),
        ("type A = import('./m').A<B>", [True]),
        ("function f<T extends import('./m').A>(): import('./m').B {}", [True, True]),
        ("let a = b as import('./m').A", [True]),
        ("let a = import('./m') as Promise<A>", [False]),
        ("f(typeof import('./m'), import('./m').then(g), () => import('./m'))", [False] * 3),
    ],
)
@pytest.mark.parametrize("path", ["a.ts", "a.tsx"])
def test_a_script_says_which_imports_are_for_types(path, statement, expected):
    assert type_only(path, f"{statement};\n") == expected


@pytest.mark.parametrize(
    ("path", "frame"),
    [
        ("a.vue", '<script setup lang="ts">\n%s\n</script>'),
        ("a.svelte", '<script lang="ts">\n%s\n</script>'),
        ("a.astro", "---\n%s\n---"),
    ],
)
def test_a_components_script_does_too(path, frame):
    assert type_only(path, frame % "import type {A} from './m'\nimport {b} from './m'") == [True, False]
