"""Where Python's imports are looked for."""

import pytest

from codetray.graph.facts import MODULE, Import
from codetray.graph.units import OUTSIDE, Definition
from codetray.languages.registry import language_of
from tests.graph.marks import assert_marked
from tests.graph.sources import graph_of

PAY = "def pay(): ..."


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = [\n  ".",\n  "./server/code/",\n]'),
        ("pytest.ini", "[pytest]\npythonpath = other server/code\naddopts = -q"),
        ("tox.ini", "[testenv]\nsetenv =\n    PYTHONPATH = {toxinidir}/server/code"),
        ("server/setup.cfg", "[options]\npackage_dir =\n    =code\n"),
        ("server/setup.py", 'setup(package_dir={"": "code"})'),
        ("server/pyproject.toml", '[tool.poetry]\npackages = [{ include = "till.py", from = "code" }]'),
        ("server/code/pyproject.toml", ""),
        ("server/code/manage.py", ""),
        ("tests/conftest.py", 'sys.path.insert(0, str(ROOT / "server" / "code"))'),
    ],
)
@pytest.mark.parametrize("beside", ["other.py", "__init__.py"])
def test_a_project_says_where_its_modules_are(path, text, beside):
    files = {"server/code/till.py": PAY, f"server/code/{beside}": "", "old/till.py": PAY, path: text}
    assert_marked(
        {**files, "tests/test_m.py": "import till\ntill.pay()  # certain"}, "server/code/till.py", "pay"
    )


@pytest.mark.parametrize(
    "source",
    [
        "import shop.till\nshop.till.pay()",
        "from shop import till\ntill.pay()",
        "from shop.till import *\npay()",
    ],
)
def test_a_folder_that_has_the_imported_submodule_is_the_package(source):
    files = {"server/shop/till.py": PAY, "docs/shop/conf.py": "", "tests/m.py": f"{source}  # certain"}
    assert_marked(files, "server/shop/till.py", "pay")


def test_a_namespace_package_spans_projects():
    files = {
        "libs/a/src/acme/stock/__init__.py": "",
        "libs/b/src/acme/till.py": PAY,
        "libs/a/m.py": """\
import acme.till
from acme import till
acme.till.pay()  # certain
till.pay()  # certain
""",
    }
    assert_marked(files, "libs/b/src/acme/till.py", "pay")


@pytest.mark.parametrize("importer", ["jobs/m.py", "tools/m.py"])
def test_a_module_off_the_known_path_is_possible(importer):
    files = {"tools/till.py": PAY, importer: "import till as t\nt.pay()  # possible"}
    if importer.startswith("tools"):
        files["tools/__init__.py"] = ""
    assert_marked(files, "tools/till.py", "pay")


def found_by(files, path, module):
    graph = graph_of(files)
    unit = graph.unit(path)
    return graph, unit.resolver.find_module(unit, Import(MODULE, "", module))


@pytest.mark.parametrize("namesake", ["def other(): ...", "import redis\ndef connect(): ..."])
def test_a_library_is_not_taken_for_a_file_of_its_name(namesake):
    files = {"stores/redis.py": namesake, "web/m.py": "import redis\nredis.connect()"}
    assert found_by(files, "web/m.py", "redis")[1] == OUTSIDE


def test_a_file_that_imports_its_own_name_means_a_library():
    assert found_by({"stores/redis.py": "import redis"}, "stores/redis.py", "redis")[1] == OUTSIDE


@pytest.mark.parametrize("path", ["docs/conf.py", "bin/shop", "src/shop/inner/m.py", "tests/shop/test_m.py"])
def test_a_top_level_package_is_found_from_any_file(path):
    graph, found = found_by({"src/shop/__init__.py": "", path: "#!/usr/bin/python\n"}, path, "shop")
    assert found == (Definition(graph.unit("src/shop/__init__.py")),)


@pytest.mark.parametrize(
    "path", ["site.wsgi", "binding.gyp", "common.gypi", "server.tac", "wscript", "SCsub"]
)
def test_less_usual_files_are_python(path):
    assert language_of(path, "") == "python"
