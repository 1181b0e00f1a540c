"""Members in JavaScript and TypeScript that are taken out of an object, static, or global."""

import pytest

from codetray.graph.units import Definition
from tests.graph.marks import assert_marked
from tests.graph.sources import graph_of, incoming

USE_SIZE = """export function useSize() {
    function formatSize(n) {}
    return { formatSize } // certain
}"""


@pytest.mark.parametrize(
    "opening",
    [
        "function go() { const { formatSize } = useSize()",
        "function go() { const { formatSize = plain } = sizes[0]",
        "function go() { const formatSize = useSize().formatSize",
        "function go({ formatSize }) {",
    ],
)
def test_a_function_that_is_taken_out_of_an_unknown_object_is_followed(opening):
    user = (
        f"{opening} // possible\nformatSize(1) // possible\n}}\nfunction other(formatSize) {{ formatSize() }}"
    )
    assert_marked({"size.ts": USE_SIZE, "user.ts": user}, "size.ts", "useSize.formatSize")


def test_a_template_uses_what_an_auto_imported_composable_gives():
    page = """<script setup>
        const { formatSize } = useSize() // possible
        </script>
        <template>{{ formatSize(1) }} possible
        </template>"""
    assert_marked({"size.ts": USE_SIZE, "Page.vue": page}, "size.ts", "useSize.formatSize")


def test_what_is_taken_out_of_another_object_is_a_namesake():
    user = "const other = { formatSize() {} }\nconst { formatSize } = other\nformatSize()"
    assert_marked({"size.ts": USE_SIZE, "user.ts": user}, "size.ts", "useSize.formatSize")


def sides_used(text, name):
    """The lines that use the first and the second definition of a name, each with whether it is certain."""
    graph = graph_of({"m.ts": text})
    unit = graph.unit("m.ts")
    numbers = [number for number, one in enumerate(unit.symbols) if one.name == name and not one.hidden]
    return [{use.line: use.certain for use in incoming(graph, Definition(unit, one))} for one in numbers]


@pytest.mark.parametrize(
    ("code", "side"),
    [
        ("} Model.save()", "static"),
        ("static all() { rows.map(() => this.save()) } }", "static"),
        ("static { this.save() } }", "static"),
        ("static saved = this.save() }", "static"),
        ("} class Sub extends Model { static all() { super.save() } }", "static"),
        ("} const Alias = Model; Alias.save()", "static"),
        ("} type Kind = typeof Model; function f(kind: Kind) { kind.save() }", "static"),
        ("} new Model().save()", "instance"),
        ("go() { this.save() } }", "instance"),
        ("go = () => this.save() }", "instance"),
        ("static make() { return new this() } } Model.make().save()", "instance"),
        ("} function f(model: Model) { model.save() }", "instance"),
        ("} const make = memo(() => new Model()); make().save()", "either"),
        ("} let either = Model; either = new Model(); either.save()", "either"),
    ],
)
def test_the_receiver_tells_a_static_member_from_that_of_an_instance(code, side):
    expected = {"static": [{2: True}, {}], "instance": [{}, {2: True}], "either": [{2: False}] * 2}
    assert sides_used(f"class Model {{ static save() {{}} save() {{}}\n{code}", "save") == expected[side]


def test_a_static_member_neither_hides_nor_overrides_that_of_an_instance():
    source = "class Base { save() {} }\nclass Sub extends Base { static save() {} }\nnew Sub().save()"
    assert sides_used(source, "save") == [{3: True}, {}]


def test_this_in_a_static_method_is_no_instance():
    source = "class Check { isOk() {}\nstatic run() { this.isOk() } // possible\n}"
    assert_marked({"m.js": source}, "m.js", "Check.isOk")


def test_a_static_getter_and_its_setter_are_one():
    source = "class Model { static get size() {} static set size(n) {} size = 1 }\nModel.size"
    assert sides_used(source, "size") == [{2: True}, {2: True}, {}]


@pytest.mark.parametrize("export", ["export default new Store()", "module.exports = new Store()"])
def test_an_exported_instance_is_not_its_class(export):
    files = {
        "store.js": f"class Store {{ save() {{}} static save() {{}} }}\n{export}",
        "user.js": "import Store from './store'\nStore.save() // certain",
    }
    assert_marked(files, "store.js", "Store.save")


@pytest.mark.parametrize("owner", ["window", "globalThis", "self", "global", "(window as any)"])
def test_a_function_of_the_global_object_is_called_by_its_bare_name(owner):
    files = {
        "a.ts": f"{owner}.track = function () {{}}",
        "b.js": "track() // possible\nwindow.track() // possible\nfunction f(track) { track() }",
    }
    assert_marked(files, "a.ts", "track")


def test_a_private_function_is_followed_to_the_global_name_that_it_is_given():
    files = {
        "a.js": "function setUp() {\nfunction send() {}\nwindow.track = // possible\nsend // certain\n}",
        "b.js": "track() // possible",
    }
    assert_marked(files, "a.js", "setUp.send")


@pytest.mark.parametrize("declaration", ["function track(): void", "const track: () => void"])
def test_a_global_is_used_through_its_declaration(declaration):
    files = {
        "a.js": "window.track = () => {}",
        "b.ts": f"declare {declaration}\ntrack() // possible",
        "c.ts": "export function track() {}\ntrack()",
    }
    assert_marked(files, "a.js", "track")


def test_what_is_taken_out_and_returned_again_is_followed():
    files = {
        "size.ts": USE_SIZE,
        "file.ts": """export function useFile() {
            const { formatSize } = useSize() // possible
            return { formatSize } }""",
        "user.ts": """import { useFile } from './file'
            const { formatSize } = useFile() // possible
            formatSize(1) // possible""",
    }
    assert_marked(files, "size.ts", "useSize.formatSize")
