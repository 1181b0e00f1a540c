"""Vue, Svelte and Astro. The marks stand in the text, where a template takes them for words."""

import pytest

from codetray.graph.units import Definition
from codetray.parsing.chunker import cut
from codetray.parsing.syntax import only_facts
from tests.graph.marks import assert_marked, definitions
from tests.graph.sources import graph_of, incoming
from tests.languages.fingerprints import sample_path

LANGUAGES = ["vue", "svelte", "astro"]
MONEY = {"money.ts": "export function price() {}"}
IMPORT = "import { price } from './money' // certain"


def component_uses(files, path):
    graph = graph_of(files)
    uses = incoming(graph, Definition(graph.unit(path)))
    return sorted(
        {f"{use.source.unit.path}:{use.line} {use.kind}{'' if use.certain else '?'}" for use in uses}
    )


def test_vue_templates_use_the_names_of_the_script():
    source = f"""<template>
      <p>Größe, price, {{{{ a < b ? price(1) : '}}' }}}}</p> certain
      <p :title="price" class="price"/> certain
      <p title="price" @click.stop="a++; price()"></p> certain
      <p v-on:[price]="a" v-bind="{{ a: 1, b: 2 }}"></p> certain
      <p :price></p> certain
      <p :broken="a +* (" :next="
          price as Fn"></p> certain
      <p v-for="price in price()"> certain
        <br><template v-if="price">{{{{ price }}}}</template>
      </p>
      <p :key="price.id" v-for="({{ price }}, at) of rows"/>
      <Row #default="{{ price }}" :a="price"> certain
        {{{{ price() }}}}
      </Row>
      <!-- {{{{ price }}}} --><p v-pre>{{{{ price }}}}</p>
      {{{{ rows.map((price) => price) }}}}
      {{{{ total | price }}}} certain
    </template>
    <docs>{{{{ price }}}} <script>price()</script></docs>
    <script setup lang="ts" generic="T extends Map<a, b>">
    {IMPORT}
    const cast = <Cart>price(), pair = [<any>{{}}, price] // certain
    </script>
    <style>p {{ width: v-bind('price()') }}</style> certain"""
    assert_marked(MONEY | {"A.vue": source}, "money.ts", "price")


def test_vue_templates_in_pug_are_read():
    source = f"""<template lang="pug">
    p(:title="price") certain
    p price
    p {{{{ price() }}}} certain
    </template><script setup>
    {IMPORT}
    </script>"""
    assert_marked(MONEY | {"A.vue": source}, "money.ts", "price")


OPTIONS = """<template>
  <input v-model="amount" @click="pay" :a="doubled + userName + shared" v-focus>
</template>
<script>
import { pay } from './api'
export default defineComponent({
  props: { userName: { type: String, default() {} } },
  data() { return { amount: this.userName } },
  setup() { const shared = 1; return { shared } },
  computed: { doubled: { get() { return this.amount } } },
  watch: { amount() { this.pay() }, 'doubled.a': 'pay' },
  methods: { pay() { pay(this.doubled) } },
  mounted() { run(() => this.pay()) },
})
</script>"""


@pytest.mark.parametrize(
    ("name", "lines"),
    [("pay", {2, 11, 13}), ("amount", {2, 10, 11}), ("doubled", {2, 11, 12}), ("userName", {2, 8})],
)
def test_the_options_of_a_vue_component_meet_on_this(name, lines):
    marked = (line + " // certain" * (at in lines) for at, line in enumerate(OPTIONS.split("\n"), 1))
    assert_marked({"A.vue": "\n".join(marked)}, "A.vue", name)


def test_the_options_define_what_people_look_for():
    assert sorted(definitions("A.vue", OPTIONS)) == [
        "field:amount",
        "field:doubled",
        "field:userName",
        "method:data()",
        "method:mounted()",
        "method:pay()",
        "method:setup()",
    ]


def test_a_method_hides_an_import_from_the_template():
    source = OPTIONS.replace("'./api'", "'./api' // certain").replace(
        "doubled) } },", "doubled) } }, // certain"
    )
    assert_marked({"api.js": "export function pay() {}", "A.vue": source}, "api.js", "pay")


def test_the_members_of_a_mixin_and_of_a_class_are_used_by_templates():
    template = '<template><p @click="pay"/></template> {}\n<script>{}</script>'
    files = {"mixin.js": "export default { methods: { pay() {} } }", "A.vue": template.format("possible", "")}
    assert_marked(files, "mixin.js", "pay")
    source = template.format("certain", "@Component export default class Till extends Vue { pay() {} }")
    assert_marked({"A.vue": source}, "A.vue", "Till.pay")


@pytest.mark.parametrize(
    ("script", "name"),
    [
        ("const props = defineProps<{ userName: string }>()", "userName"),
        ("const props = defineProps(['user-name'])", "userName"),
        ("interface P { userName: string }; const props = withDefaults(defineProps<P>(), {})", "P.userName"),
    ],
)
def test_props_are_used_by_the_template_the_script_and_the_parent(script, name):
    files = {
        "A.vue": f"""<script setup lang="ts">{script}
            props.userName // certain
            </script><template>{{{{ userName }}}}</template> certain""",
        "B.vue": """<script setup>import A from './A.vue'</script>
            <template><A user-name="x"/> possible
            <A :user-name="x"/> possible
            <p user-name="x"/></template>""",
    }
    assert_marked(files, "A.vue", name)


@pytest.mark.parametrize(
    ("script", "use", "name"),
    [
        ("const vTabStop = {}", "<p v-tab-stop.once/>", "vTabStop"),
        ("const box = ref()", '<p ref="box"/>', "box"),
        ("function pin() {} export default { directives: { stick: pin } }", "<p v-stick/>", "pin"),
    ],
)
def test_vue_directives_and_refs_are_uses(script, use, name):
    mark = " certain" * ("export" in script)
    source = f"<script>{script}</script>{mark}\n<template>{use}</template> certain"
    assert_marked({"A.vue": source}, "A.vue", name)


def test_a_component_is_used_by_its_imports_and_its_tags():
    files = {
        "ui/DayPicker.vue": "<script>export default { name: 'Days' }</script>",
        "ui/index.ts": "export { default as Picker } from './DayPicker.vue'",
        "A.vue": """<script setup>import DayPicker from './ui/DayPicker.vue'</script><template>
            <day-picker/>
            <DayPicker>
            </DayPicker></template>""",
        "B.vue": """<script>import { Picker } from './ui'
            export default { components: { 'a-b': Picker, Late: () => import('./ui/DayPicker') } }</script>
            <template><AB/>
            <late/></template>""",
        "D.vue": "<script setup>import DayPicker from 'library'</script><template><DayPicker/></template>",
    }
    assert component_uses(files, "ui/DayPicker.vue") == [
        "A.vue:1 imports_symbol",
        "A.vue:2 calls",
        "A.vue:3 calls",
        "A.vue:4 references",
        "B.vue:1 imports_symbol",
        "B.vue:2 imports_module",
        "B.vue:2 reads",
        "B.vue:3 calls",
        "B.vue:4 calls",
        "ui/index.ts:1 reexports",
    ]


@pytest.mark.parametrize("tag", ["Picker", "shop-day-picker", "LazyShopDayPicker", "own-name", "the-days"])
def test_a_component_that_is_not_imported_is_possibly_used(tag):
    files = {
        "components/shop/day/Picker.vue": "<script setup>defineOptions({ name: 'OwnName' })</script>",
        "main.js": "import P from './components/shop/day/Picker.vue'; app.component('TheDays', P)",
        "A.vue": f"<template><{tag}/>\n<other-picker/></template>",
    }
    found = component_uses(files, "components/shop/day/Picker.vue")
    assert [one for one in found if one.startswith("A.vue")] == ["A.vue:1 calls?"]


def test_a_component_that_is_a_class_is_used_by_its_tags():
    files = {
        "Till.vue": "<script>export default class Register {}</script>",
        "A.vue": "<script setup>import Till from './Till.vue'</script>\n<template><Till/></template>",
    }
    assert "A.vue:2 instantiates" in component_uses(files, "Till.vue")


@pytest.mark.parametrize(
    ("exporter", "name"),
    [("export const useCart = () => {}", "useCart"), ("export default () => {}", "default")],
)
def test_a_composable_that_is_not_imported_is_possibly_used(exporter, name):
    files = {"composables/use-cart.ts": exporter, "A.vue": "<script setup>useCart()</script> possible"}
    assert_marked(files, "composables/use-cart.ts", name)


def test_svelte_templates_use_the_names_of_the_script():
    source = f"""<script lang="ts">
      {IMPORT}
      $: doubled = $price * 2 // certain
    </script>
    <p class="price {{`}}${{price()}}`}}">Don't</p> certain
    <p {{price}} /> certain
    <p {{...price()}} /> certain
    <p use:price /> certain
    <p transition:price|local={{{{ a: 1, b: 2 }}}} /> certain
    <p class:price /> certain
    <p class:price={{a > 1}} on:price title="price" />
    <p {{@attach price}} /> certain
    {{a.replace(/[}}']/g, "}}") + $price.sum}} certain
    {{#if a}}{{@const price = 1}}
      {{price}}
    {{:else if price}} certain
      {{@html price()}} certain
    {{/if}}
    {{#each price() as {{ price }}, at (price.id)}} certain
      {{price}}
    {{:else}}
      {{price}} certain
    {{/each}}
    {{#each rows as row (price(row))}}{{/each}} certain
    {{#await load() then price}}{{price}}{{:catch}}
      {{price}} certain
    {{/await}}
    {{#await load()}}{{:then price}}{{price}}{{/await}}
    <List let:row={{price}}>{{price}}</List>
    {{#snippet row(price: number)}}{{price}}{{/snippet}}
    <svelte:component this={{price}} /> certain
    <style>p {{ price: 1 }}</style>"""
    assert_marked(MONEY | {"A.svelte": source}, "money.ts", "price")


def test_svelte_defines_snippets_and_reactive_variables():
    source = """<script>let state = $state(); let count; $: count = 1; $: twice = count * 2</script>
        {#snippet row(a)}{/snippet}<List>{#snippet header()}{/snippet}</List>
        {@render row(1)} certain"""
    assert sorted(definitions("A.svelte", source)) == [
        "const:count",
        "const:state",
        "const:twice",
        "function:row(a)",
    ]
    assert_marked({"A.svelte": source}, "A.svelte", "row")
    assert_marked({"A.svelte": source.removesuffix("certain")}, "A.svelte", "state")


def test_a_svelte_prop_is_set_only_by_its_own_component_s_tags():
    files = {
        "Row.svelte": "<script>export let label</script>",
        "Other.svelte": "",
        "A.svelte": """<script>import Row from './Row.svelte'; import Other from './Other.svelte'</script>
            <Row label="a" /> possible
            <Row bind:label={a} /> possible
            <Other label="a" />""",
    }
    assert_marked(files, "Row.svelte", "label")


def test_astro_templates_use_the_names_of_the_frontmatter():
    source = f"""---
    {IMPORT}
    ---
    <p title="{{price}}">price {{/* price */}}</p>
    <p title=`${{price()}}` /> certain
    <p class:list={{[{{ a: price }}]}} /> certain
    {{rows.map((price) => <li>It's {{price}}<br><img src={{price}}></li><!-- a --><hr>)}}
    {{rows.map((row) => (
      <>
        {{/* a */}}<p {{...row}} a={{row > 1 && <b>{{price(row)}}</b>}} /> certain
      </>
    ))}}
    {{a < b ? <p>a</p> : price()}} certain
    <script type="application/json">price()</script>
    <script>price()</script> certain"""
    assert_marked(MONEY | {"A.astro": source}, "money.ts", "price")


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("A.svelte", "<script>{}</script>\n<ui.Card />\n{{#each a as ui}}<ui.Card />{{/each}}"),
        ("A.astro", "---\n{}\n---{{a && <ui.Card />}}\n{{a.map((ui) => <ui.Card />)}}"),
    ],
)
def test_a_dotted_tag_is_followed_unless_a_local_hides_it(path, source):
    text = source.format("import * as ui from './ui'")
    files = {"Card.svelte": "", "ui.ts": "export { default as Card } from './Card.svelte'", path: text}
    line = text.count("\n")
    assert component_uses(files, "Card.svelte") == [f"{path}:{line} calls", "ui.ts:1 reexports"]


def test_the_source_of_a_script_is_imported():
    files = {"a.ts": "", "A.vue": '<script src="./a.ts"></script>'}
    assert component_uses(files, "a.ts") == ["A.vue:1 imports_module"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_chunks_cover_the_template_and_the_style(language):
    text = sample_path(language).read_text()
    chunks = cut(text, language).chunks
    covered = {line for chunk in chunks for line in range(chunk.start_line, chunk.end_line + 1)}
    assert covered >= {at for at, line in enumerate(text.split("\n"), 1) if line.strip()}
    assert "checkOut" in {chunk.symbol for chunk in chunks}


@pytest.mark.parametrize("language", LANGUAGES)
def test_truncated_components_are_read(language):
    text = sample_path(language).read_text()
    for end in range(0, len(text), 3):
        assert all(
            one.line <= text.count("\n", 0, end) + 1 for one in only_facts(text[:end], language).references
        )


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "piece",
    [
        "<a>",
        "</a>",
        "<a ",
        "<a b='",
        "{",
        "{{",
        "{a&&<b>",
        "{#each a as b}",
        "<b v-for='a in b'>",
        "`${",
        " ",
        "=/",
    ],
)
def test_deep_and_broken_templates_are_read(language, piece):
    for opening in ("", "{", "<a v-for='", "{#each "):
        assert only_facts(f"<template>{opening}{piece * 3000}", language).symbols


@pytest.mark.parametrize(
    ("language", "script", "markup"),
    [
        ("vue", "<script>\n{}</script>", "<template>\n{}</template>"),
        ("svelte", "<script>\n{}</script>", "<ul>\n{}</ul>"),
        ("astro", "---\n{}---", "<ul>\n{}</ul>"),
    ],
)
def test_the_script_the_markup_and_the_style_are_chunks_of_their_own(language, script, markup):
    parts = script.format("bake()\n" * 3), markup.format("<li />\n" * 3), "<style>\nli {\n}\n\n</style>"
    chunks = cut("\n".join(parts), language).chunks
    assert [(one.start_line, one.end_line) for one in chunks] == [(1, 5), (6, 10), (11, 15)]
