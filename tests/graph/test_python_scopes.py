"""Where Python's names are in reach, and the uses that stand in strings or behind a dynamic receiver."""

import pytest

from codetray.parsing.syntax import only_facts
from tests.graph.marks import assert_marked
from tests.graph.sources import definition, graph_of, monikers


def test_a_comprehension_or_a_lambda_hides_a_name_only_inside_it():
    source = """\
def tag(): ...
def f(rows):
    [tag() for tag in rows]
    {tag: 1 for row in rows for tag in row if tag}
    sorted(rows, key=lambda tag: tag.x)
    [[tag for _ in rows] for tag in rows]
    tag()  # certain
    [tag for tag in tag()]  # certain
    lambda tag=tag: tag  # certain
    [[tag for tag in row] and tag for row in rows]  # certain
def g(rows):
    [(tag := row) for row in rows]
    tag()
names = [tag for tag in ()]
tag()  # certain
class A:
    tag = 1
    seen = [tag for _ in ()]  # certain
    more = [one for one in tag]
"""
    assert_marked({"m.py": source}, "m.py", "tag")


def test_a_block_may_hide_self():
    source = """\
class A:
    def run(self, others):
        [self.run() for _ in others]  # certain
        [self.run() for self in others]  # possible
        lambda self: self.run()  # possible
        self.run()  # certain
"""
    assert_marked({"m.py": source}, "m.py", "A.run")


def test_the_variables_of_blocks_are_listed_once_under_their_definition():
    source = """\
def f(a):
    [a for a in a]
    [b for b in a], [b for b in a], lambda c: c
[n for n in ()]
n = 1
"""
    assert monikers("m.py", source) == [
        "function:f(a)",
        *(f"function:f(a)/{one}" for one in ("param:a", "local:b", "param:c")),
        "path:n",
    ]


def test_types_in_strings_and_bounds_are_uses():
    source = '''\
class Cart:
    class Line: ...
def a(line: "Cart.Line"): ...  # certain
def b(mode: "Literal['Cart']"): ...
def c() -> """list[
    Cart  # certain
]""": ...
def d[T: Cart](one: T): ...  # certain
T = TypeVar("T", bound="Cart")  # certain
U = TypeVar("Cart")
Carts = t.Optional["Cart"]  # certain
Alias: TypeAlias = "Cart | None"  # certain
one = cast("Cart", "Cart")  # certain
other = cast(str, "Cart")
row = table["Cart"]
__all__.append("Cart")  # certain
__all__.extend(["Cart"])  # certain
'''
    assert_marked({"m.py": source}, "m.py", "Cart")


def test_a_mixin_may_take_the_place_of_a_member_of_the_class_after_it():
    source = """\
class View:
    title = ""
    def show(self):
        return self.title  # possible
class Other:
    title = ""
    def show(self):
        return self.title
class Titled:
    title = "x"
class LoudMixin(Titled): ...
class Page(LoudMixin, View): ...
class Plain(Other, Titled): ...
"""
    assert_marked({"m.py": source}, "m.py", "Titled.title")


def test_a_setting_may_be_read_through_the_frameworks_object():
    files = {
        "site/settings.py": "PAGE_SIZE = 3",
        "views.py": """\
import os
from django.conf import settings
settings.PAGE_SIZE  # possible
os.PAGE_SIZE
""",
    }
    assert_marked(files, "site/settings.py", "PAGE_SIZE")


@pytest.mark.parametrize(("name", "mark"), [("open_pool", "possible"), ("connect", ""), ("shut_down", "")])
def test_an_unknown_receiver_may_be_a_module_if_the_name_is_telling(name, mark):
    user = f"""\
class Lazy:
    def __getattr__(self, name): ...
    def shut_down(self): ...
class Plain(Foreign): ...
import_module(chosen).{name}()  # {mark}
Lazy().{name if name != "shut_down" else "other"}()  # {mark}
Plain().{name}()
"""
    assert_marked({"db.py": f"def {name}(): ...", "user.py": user}, "db.py", name)


def test_a_stub_declares_what_its_source_defines():
    text = "class Cart:\n    def add(self): ...\n"
    graph = graph_of({"cart.py": text, "cart.pyi": text, "other.pyi": text})
    source, stub, other = (
        definition(graph, path, "Cart.add") for path in ("cart.py", "cart.pyi", "other.pyi")
    )
    declarations = source.unit.resolver.declarations
    assert declarations(source) == declarations(stub) == (source, stub)
    assert declarations(other) == (other,)


def test_deep_and_broken_blocks_and_fixtures_are_read():
    assert only_facts("x = " + "lambda a: " * 2000 + "f(a)", "python").references
    source = """\
@pytest.fixture(name="a", autouse=True)
@mark.parametrize("b", [c for c in d if (e := c)], indirect=["b"])
def test_f[T: U](a, a, *, b: "X.Y"):
    yield type(a)(x=1), A[b](y=lambda z=1: z), replace(a, x=1), cast("A", 1)
    match a:
        case A(x=0 as y): sys.path.append("x")
pytest_plugins = f = fixture()(g)
"""
    for cut in range(len(source)):
        assert only_facts(source[:cut], "python").symbols
        assert only_facts(source[:cut] + source[cut + 1 :], "python").symbols


@pytest.mark.parametrize("declared", ["Raw", "str"])
@pytest.mark.parametrize("value", ["Clean()", "tidy(doc)"])
def test_a_parameter_that_is_given_another_type_may_be_either(declared, value):
    text = f"""class Raw:
    def show(self): ...
class Clean:
    def show(self): ...
def tidy(doc) -> Clean: ...
def a(doc: {declared}):
    doc = {value}
    doc.show()  # possible"""
    assert_marked({"a.py": text}, "a.py", "Raw.show")
    assert_marked({"a.py": text}, "a.py", "Clean.show")
