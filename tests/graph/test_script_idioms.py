"""The roundabout ways in which JavaScript and TypeScript define things and name them."""

import pytest

from tests.graph.marks import assert_marked
from tests.graph.sources import definition, graph_of, monikers, targets, users


def test_a_chained_assignment_gives_a_method_two_names():
    files = {
        "a.js": "oven.warm =\noven.heat = function () {}",
        "b.js": "any.warm() // possible\nany.heat() // possible",
    }
    assert monikers("a.js", files["a.js"]) == ["field:warm", "method:heat()"]
    assert_marked(files, "a.js", "heat")


@pytest.mark.parametrize(
    ("exporter", "use"),
    [
        ("exports.warm = exports.heat = function () {}", "oven.warm()"),
        ("module.exports = exports = heat; function heat() {}", "oven()"),
        ("function heat() {} Oven.prototype.heat = heat", "oven.heat()"),
        ("(function () { Oven.prototype.heat = function () {} })()", "oven.heat()"),
        ("function heat() {}", "window.heat()"),
    ],
)
def test_an_assignment_leads_to_a_function(exporter, use):
    graph = graph_of({"a.js": exporter, "b.js": f"const oven = require('./a')\n{use}"})
    assert "b.js:2" in users(graph, "a.js", "heat") + users(graph, "a.js", "heat", certain=False)


@pytest.mark.parametrize(
    "exporter",
    [
        "export const Oven = memo(Box); Oven.Tray = OvenTray",
        "export const Oven = Object.assign(Box, { Tray: OvenTray })",
    ],
)
def test_a_component_may_hang_on_another(exporter):
    files = {
        "a.jsx": f"function OvenTray() {{}}\n{exporter}",
        "b.jsx": "import { Oven } from './a'\n;<Oven.Tray />",
    }
    assert "b.jsx:2" in users(graph_of(files), "a.jsx", "OvenTray", certain=False)


def test_a_default_export_is_followed_through_a_barrel():
    files = {
        "oven.js": "export default function heat() {}",
        "kitchen.js": "export { default } from './oven' // certain",
        "cook.js": "import warm from './kitchen' // certain\nwarm() // certain",
    }
    assert_marked(files, "oven.js", "heat")


def test_a_pattern_assigns_to_variables_that_exist():
    files = {
        "a.ts": "export function heat() {}",
        "b.ts": """let warm
            before(async () => { ({ heat: warm } = await import('./a')) }) // certain
            warm() // possible""",
    }
    graph = graph_of(files)
    assert users(graph, "a.ts", "heat") == ["b.ts:2"]
    assert "b.ts:3" in users(graph, "a.ts", "heat", certain=False)


def test_a_string_in_brackets_names_a_member():
    source = """class Oven { heat() {} }
        new Oven()['heat']() // certain
        type Heat = Oven["heat"] // certain
        any['heat'] // possible
        new Map()[heat], ['heat']"""
    assert_marked({"a.ts": source}, "a.ts", "Oven.heat")


def test_an_action_is_named_by_a_string():
    files = {
        "store.js": "export default { actions: { preheat() {} } }",
        "a.js": "store.dispatch('oven/preheat') // possible\nlog('preheat')",
        "b.vue": """<script>export default { methods: { ...mapActions('oven', ['preheat']) } } // possible
            </script><template><a @click="preheat" /></template> possible""",
        "c.svelte": '<form action="/oven?/preheat&now"></form> possible',
    }
    assert_marked(files, "store.js", "preheat")


def test_a_function_that_a_component_exports_may_be_called_on_it():
    files = {"Oven.svelte": "<script>export function open() {}</script>", "a.js": "oven.open() // possible"}
    assert_marked(files, "Oven.svelte", "open")


def test_a_file_is_used_by_its_address():
    source = """import Job from './job?worker' // certain
        new Worker(new URL('./job/index.ts', import.meta.url)) // certain
        require.resolve('./job') // certain
        new URL('./job/', import.meta.url)"""
    assert_marked({"job/index.ts": "", "a.ts": source}, "job/index.ts", "index")
    assert not any(one.startswith("imports") for one in targets("a.js", "require.resolve('./job')"))


def test_an_import_may_mean_the_file_of_any_platform():
    files = dict.fromkeys(("oven.js", "oven.ios.js"), "export function heat() {}")
    files["a.js"] = "import { heat } from './oven' // possible"
    assert_marked(files, "oven.js", "heat")
    assert_marked(files, "oven.ios.js", "heat")


def test_a_declared_module_can_be_imported_unless_it_only_adds_to_one():
    declared = "declare module 'virtual:oven' { export function heat(): void }"
    files = {"env.d.ts": declared, "a.ts": "import { heat } from 'virtual:oven' // certain"}
    assert_marked(files, "env.d.ts", "virtual:oven.heat")
    files["env.d.ts"] += "\nexport {}"
    assert users(graph_of(files), "env.d.ts", "virtual:oven.heat") == []


def test_a_global_namespace_is_possibly_used():
    files = {
        "env.d.ts": "declare global { namespace App { interface Locals {} } }",
        "a.ts": "let a: App.Locals // possible\nlet b: Other.Locals",
    }
    assert_marked(files, "env.d.ts", "App.Locals")


def test_a_script_and_its_declaration_file_declare_the_same_things():
    graph = graph_of(
        {"a.js": "export class Oven { heat() {} }", "a.d.ts": "export class Oven { heat(): void }"}
    )
    both = [definition(graph, path, "Oven.heat") for path in ("a.js", "a.d.ts")]
    assert [one.unit.resolver.declarations(one) for one in both] == [both, both]
