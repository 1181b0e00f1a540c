"""Import cycles: which imports count, and how many findings they make."""

from tests.rules.checking import check, places, rule

RULE = rule("refs", "acyclic()", id="no-cycles")
RING = {
    "a.py": "import b\nimport d\n",
    "b.py": "from c import thing\n",
    "c.py": "thing = 1\n\ndef late():\n    import a\n",
    "d.py": "import os\n",
}


def importing(**imports):
    return {f"{name}.py": "".join(f"import {one}\n" for one in some) for name, some in imports.items()}


def test_a_cycle_is_one_finding_that_lists_its_imports():
    (found,) = check(RULE, RING).violations

    assert (found.file_path, found.line, found.message) == (
        "a.py",
        1,
        "import cycle: a.py → b.py → c.py → a.py",
    )
    assert [(one.file_path, one.line) for one in found.related] == [("b.py", 1), ("c.py", 4)]
    assert places(rule("refs", "acyclic(source.kind = module)"), RING) == []


def test_cycles_that_share_an_import_are_one_finding_and_others_are_not():
    (tangle,) = check(RULE, importing(a="b", b="ca", c="a")).violations

    assert tangle.cycle == ("a.py", "b.py", "a.py")
    assert tangle.message.endswith("Other cycles through its imports take in 2 more imports")
    assert places(RULE, importing(a="bc", b="a", c="a", x="y", y="x")) == ["a.py:1", "a.py:2", "x.py:1"]


def test_a_cycle_is_found_wherever_the_rule_looks():
    assert places(rule("refs", "path = c.py => acyclic()"), RING) == ["c.py:4"]


def test_ignoring_one_import_ignores_only_the_cycles_through_it():
    files = importing(a="b", b="ca", c="a")
    files["b.py"] = "import c\nimport a  # code-moniker: ignore[no-cycles]\n"
    assert [one.cycle for one in check(RULE, files).violations] == [("a.py", "b.py", "c.py", "a.py")]

    files["c.py"] = "import a  # code-moniker: ignore\n"
    assert places(RULE, files) == []


def test_imports_for_types_only_can_be_left_out():
    files = {
        "a.py": "import typing\nif typing.TYPE_CHECKING:\n    from b import B\n",
        "b.py": "import a\nclass B: ...\n",
        "x.ts": "import type { Y } from './y';\nexport const x = 1;\n",
        "y.ts": "import { x } from './x';\nexport type Y = typeof x;\n",
    }
    assert places(RULE, files) == ["a.py:3", "x.ts:1"]
    assert places(rule("refs", "acyclic(NOT type_only())"), files) == []
