"""Keyword arguments as uses of Python's fields."""

import pytest

from codetray.graph.usages import outgoing
from tests.graph.marks import assert_marked
from tests.graph.sources import definition, graph_of, targets


@pytest.mark.parametrize(
    "declaration",
    [
        "@dataclasses.dataclass(frozen=True)\nclass Box:\n    size: int",
        "@attr.s\nclass Box:\n    size = attr.ib()",
        "class Box(BaseModel):\n    size: Any = 1",
        "class Box(NamedTuple):\n    size: int",
        "class Box(TypedDict, total=False):\n    size: int",
        "class Box(models.Model):\n    size = models.IntegerField()",
    ],
)
def test_a_keyword_is_a_use_of_the_field(declaration):
    user = """\
import box
from box import Box as Crate
from shelf import Shelf
class Big(Crate):
    @classmethod
    def make(cls): return cls(size=1)  # certain
    def copy(self): return type(self)(size=1)  # certain
    def again(self): return self.__class__(size=1)  # certain
    def call(self): return self(size=1)
class Other(NamedTuple):
    size: int
def f(crate: Crate, unknown):
    box.Box(
        size=1,  # certain
    )
    Big[int](size=1)  # certain
    dataclasses.replace(crate, size=1)  # certain
    crate._replace(size=1)  # certain
    partial(Big, size=1)  # certain
    replace(unknown, size=1)  # possible
    Other(size=1), Shelf(size=1), f(size=1), unknown.replace(crate, size=1)
    match unknown:
        case Crate(size=0): ...  # certain
        case box.Box(size=[_] as found): ...  # certain
        case Other(size=0): ...
"""
    assert_marked({"box.py": declaration, "user.py": user}, "box.py", "Box.size")


def test_a_constructors_own_parameter_is_no_field():
    source = """\
class Base:
    def __init__(self, size): ...
class Box(Base):
    size: int = 0
@dataclass
class Data(Box): ...
Box(size=1)
Data(size=1)  # certain
"""
    assert_marked({"m.py": source}, "m.py", "Box.size")


def test_a_plain_variable_of_a_class_with_an_unknown_constructor_is_possible():
    source = """\
class Form(forms.Form):
    data = Field()
Form(data={})  # possible
Form.as_view(data=1)  # certain
"""
    assert_marked({"m.py": source}, "m.py", "Form.data")


def test_attrs_drops_the_underscore_of_a_private_field():
    source = "@define\nclass Box:\n    _size: int\nBox(size=1)  # certain\nthing.size"
    assert_marked({"m.py": source}, "m.py", "Box._size")


def test_the_keywords_of_a_query_are_uses_of_a_models_fields():
    source = """\
class Book(models.Model):
    title = models.CharField()
class Film(models.Model):
    title = models.CharField()
Book.objects.create(title="")  # certain
Book.objects.order_by("x").exclude(title__startswith="")  # certain
get_object_or_404(Book, title="")  # certain
Film.objects.get(pk=1).books.filter(title="")  # possible
Q(title="")  # possible
Film.objects.filter(title="")
client.get("/", title="")
"""
    assert_marked({"m.py": source}, "m.py", "Book.title")


def test_other_keywords_are_neither_outgoing_uses_nor_seen_by_rules():
    source = "@dataclass\nclass Box:\n    size: int\ndef f():\n    Box(size=1, odd=2), Thread(daemon=True)"
    graph = graph_of({"m.py": source})
    assert {one.written for one in outgoing(graph, definition(graph, "m.py", "f"))} == {
        "Box",
        "Box.size",
        "Thread",
    }
    assert targets("m.py", source) == targets("m.py", source.replace("size=", "").replace("daemon=", ""))


@pytest.mark.parametrize(
    ("base", "mark"), [("Protocol", "# possible"), ("typing.Protocol[T]", "# possible"), ("ABC", "")]
)
def test_a_call_through_a_protocol_may_run_whatever_fits_it(base, mark):
    text = f"""class Till({base}):
    def ring(self): ...
class Bell:
    def ring(self): ...
def a(till: Till):
    till.ring()  {mark}"""
    assert_marked({"a.py": text}, "a.py", "Bell.ring")
