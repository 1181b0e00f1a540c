"""Every branch of a C# `#if` is read."""

import pytest

from tests.graph.marks import assert_marked
from tests.graph.sources import graph_of, monikers, users


def test_a_call_is_found_in_every_branch():
    text = """class A { void Beep() {} void F() {
        #if ONE
            Beep(); // certain
            #if TWO
            #else
                Beep(); // certain
            #endif
        #elif THREE
            Beep(); // certain
        #else
            #if FOUR
                Beep(); // certain
            #else
                Beep(); // certain
            #endif
        #endif
        } }"""
    assert_marked({"A.cs": text}, "A.cs", "A.Beep")


SPLIT = """class Old {} class Modern { void Start() {} }
    #if LEGACY
    public class Engine : Old
    #else
    internal class Engine : Modern
    #endif
    {
        void Run() { Start(); }
    #if LEGACY
        int Speed() => 1;
    #else
        int Speed() => 2;
        int gears;
    #endif
        int Show() => Speed();
    }"""


def test_a_branch_may_hold_half_a_declaration():
    assert monikers("A.cs", SPLIT).count("class:Engine") == 1
    assert "class:Engine/field:gears" in monikers("A.cs", SPLIT)
    assert users(graph_of({"A.cs": SPLIT}), "A.cs", "Modern.Start") == ["A.cs:8"]


def test_what_each_branch_declares_alike_is_one_thing():
    assert users(graph_of({"A.cs": SPLIT}), "A.cs", "Engine.Speed") == ["A.cs:15"]


def test_a_using_in_a_later_branch_counts():
    files = {
        "Compat.cs": "namespace Compat; class Shim {}",
        "A.cs": "#if NEW\nusing System;\n#else\nusing Compat;\n#endif\nclass A { Shim s; } // certain",
    }
    assert_marked(files, "Compat.cs", "Shim")


@pytest.mark.parametrize(
    "directives", ["#else\n#endif\n", "#if A\n#else\n}{(\n", "#if A\n#else\n" * 500], ids=len
)
def test_directives_need_not_match(directives):
    text = f"class A {{ void Beep() {{}} void F() {{ Beep(); }} }} // certain\n{directives}"
    assert_marked({"A.cs": text}, "A.cs", "A.Beep")
