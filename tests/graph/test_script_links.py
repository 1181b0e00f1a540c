"""Block scope, wrappers, loaded modules and aliases in JavaScript and TypeScript."""

import pytest

from tests.graph.marks import assert_marked
from tests.graph.sources import definition, graph_of, incoming, monikers, targets, users

CARD = "export function Card() {}\nexport default Card"


@pytest.mark.parametrize(
    "block",
    [
        "{ const total = other; total() }",
        "for (const total of rows) total()",
        "for (let total = other; ; ) { total() }",
        "try {} catch (total) { total() }",
        "switch (rows) { case 1: let total; total() }",
        "if (rows) { class total {} new total() }",
        "if (rows) { const { total } = require('./other'); total() }",
    ],
)
@pytest.mark.parametrize("frame", ["function show(rows) {{\n{}\n}}", "{}"])
def test_a_block_hides_a_name_only_within_itself(block, frame):
    body = f"run(total) // certain\n{block}\nrun(total) // certain\ntotal() // certain"
    files = {"m.js": "function total() {}\n" + frame.format(body), "other.js": "exports.total = 1"}
    assert_marked(files, "m.js", "total")


def test_a_var_belongs_to_the_whole_function():
    source = """function total() {}
        function a() { { let b; var total } total() }
        function c() { for (var total of rows) {} total() }
        function d() { for (const total of total()) {} } // certain"""
    assert_marked({"m.js": source}, "m.js", "total")


def test_what_leaves_a_block_keeps_its_type():
    source = """class Cart { save() {} }
        class Other { save() {} }
        const found = new Other()
        function get() { if (ready) { const found = new Cart(); return found } }
        get().save() // certain
        function f() { { const found = new Cart(); var kept = found } kept.save() } // certain"""
    assert_marked({"m.js": source}, "m.js", "Cart.save")


def test_a_block_adds_nothing_to_a_moniker():
    assert monikers("m.js", "function f() { { const g = () => {} } }") == [
        "function:f()",
        "function:f()/function:g()",
    ]


@pytest.mark.parametrize(
    "exporter",
    [
        "if (typeof module) { const total = () => {}; module.exports = { total } }",
        "declare global { const total: number }",
    ],
)
def test_a_block_that_exports_is_part_of_its_module(exporter):
    graph = graph_of({"a.ts": exporter, "m.js": "require('./a').total(total)"})
    assert {use.source.unit.path for use in incoming(graph, definition(graph, "a.ts", "total"))} >= {"m.js"}


def test_an_element_is_a_call_and_its_closing_tag_a_reference():
    found = targets("m.jsx", "function Card() {}\n;<Card>\n<b></b></Card>;<Card></Card>")
    assert sorted(one.split()[0] for one in found) == ["calls", "calls", "references"]


@pytest.mark.parametrize(
    "wrapped",
    [
        "React.memo(Card)",
        "connect(mapState)(Card)",
        "withRouter(observer(Card))",
        "memo(Card) as Component",
        "styled(Card)`color: red`",
        "styled(Card).attrs({})`color: red`",
        "Object.assign(Card, { Body })",
        "guarded({ role: 1 }, Card)",
        "isNew ? Card : Other",
        "Card.bind(null)",
    ],
)
@pytest.mark.parametrize("export", ["export default {}", "const Outer = {}; export default Outer"])
def test_a_wrapper_leads_to_its_users(wrapped, export):
    files = {
        "card.tsx": f"function Card() {{}}\n{export.format(wrapped)}",
        "page.tsx": "import Tile from './card'\n;<Tile />",
    }
    assert "page.tsx:2" in users(graph_of(files), "card.tsx", "Card", certain=False)


@pytest.mark.parametrize(
    "exporter",
    [
        "export default memo(function Card() {})",
        "const Card = forwardRef(() => null); export default memo(Card)",
        "function Card() {} module.exports = debounce(Card, 9)",
        "const all = { Card() {} }; export default all.Card",
    ],
)
def test_whatever_is_wrapped_has_the_users(exporter):
    files = {"card.jsx": exporter, "page.jsx": "import Tile from './card'\n;<Tile />"}
    assert "page.jsx:2" in users(graph_of(files), "card.jsx", "Card", certain=False)


def test_a_wrapper_lends_no_certainty_and_a_plain_call_wraps_nothing():
    source = """class Cart { static open() {} }
        const Shown = withTheme(Cart)
        Shown.open() // possible"""
    assert_marked({"m.js": source}, "m.js", "Cart.open")
    source = "function byAge() {}\nconst sorted = rows.sort(byAge) // certain\nshow(sorted)"
    assert_marked({"m.js": source}, "m.js", "byAge")


@pytest.mark.parametrize(
    "loader",
    [
        "lazy(() => import('./card'))",
        "dynamic(() => import('./card').then((m) => m.Card), { ssr: false })",
        "lazy(() => import('./card').then(({ Card }) => ({ default: Card })))",
        "lazy(async () => ({ default: (await import('./card')).Card }))",
        "defineAsyncComponent({ loader: () => import(`./card`) })",
    ],
)
def test_a_lazy_component_has_users(loader):
    source = f"const Tile = {loader} // certain\n;<Tile /> // possible"
    graph = graph_of({"card.tsx": CARD, "m.tsx": source})
    assert "m.tsx:1" in users(graph, "card.tsx", "Card")
    assert "m.tsx:2" in users(graph, "card.tsx", "Card", certain=False)


@pytest.mark.parametrize(
    "source",
    [
        "require('./card').Card()",
        "(await import('./card')).Card()",
        "import('./card').then((loaded) => loaded.Card())",
        "import('./card').then(({ Card: C }) => 1)",
        "const [a, b] = await Promise.all([other(), import('./card')]); b.Card()",
        "const { Card: C = 1, ...rest } = require('./card')",
        "let kind: typeof import('./card').Card",
        "routes.push({ component: () => import('./card') })",
        "use(require('./whole'))",
        "require('./whole')(1)",
    ],
)
def test_a_module_that_is_loaded_in_an_expression_is_followed(source):
    files = {
        "card.ts": CARD,
        "whole.js": "const { Card } = require('./card'); module.exports = Card",
        "m.ts": source,
    }
    assert "m.ts:1" in users(graph_of(files), "card.ts", "Card")


@pytest.mark.parametrize(
    ("alias", "use"),
    [
        ("export const shop: Fn = price", "shop()"),
        ("export const shop = { cost: price }", "shop.cost()"),
        ("const all = { price }; export const { price: shop } = all", "shop()"),
        ("export const shop = memoize(price)", "shop()"),
        ("export function shop() { return { cost: price } }", "shop().cost()"),
    ],
)
def test_a_value_alias_leads_to_its_users(alias, use):
    files = {"a.ts": f"function price() {{}}\n{alias}", "m.ts": f"import {{ shop }} from './a'\n{use}"}
    assert "m.ts:2" in users(graph_of(files), "a.ts", "price", certain=False)


def test_a_key_or_an_attribute_may_set_a_field():
    source = """interface Options { retries: number }
        start({ retries: 1 }) // possible
        ;<Link retries={2} /> // possible
        ;<a retries={2} />"""
    assert_marked({"m.tsx": source}, "m.tsx", "Options.retries")
    assert_marked({"m.js": "function retries() {}\nstart({ retries: 1 })"}, "m.js", "retries")


@pytest.mark.parametrize(
    ("specifier", "path", "text"),
    [
        ("$lib/cart", "web/svelte.config.js", ""),
        ("@/lib/cart", "web/package.json", "{}"),
        ("~~/src/lib/cart", "web/nuxt.config.ts", ""),
        ("#own/cart", "web/package.json", '{"imports": {"#own/*": {"default": "./src/lib/*.js"}}}'),
        ("own/cart", "web/jsconfig.json", '{"compilerOptions": {"paths": {"own/*": ["src/lib/*"]}}}'),
        ("own/cart", "web/vite.config.ts", "alias: { vue: 'x', /* a, b */ own: resolve(dir, 'src', 'lib') }"),
        ("@own/cart", "web/vite.config.js", "alias: [{ find: '@own', replacement: `${root}/src/lib` }]"),
        ("%/cart", "web/vite.config.js", r"alias: [{ find: /^%\//, replacement: '/src/lib/' }]"),
        ("own", "web/build/webpack.base.conf.js", "alias: { own$: join(dir, '../src/lib/cart.ts') }"),
        ("own/cart", "web/vue.config.js", "config.resolve.alias.set('a', r('b')).set('own', r('src/lib'))"),
        ("$own/cart", "web/svelte.config.js", "kit: { alias: { '$own/*': 'src/lib/*' } }"),
    ],
)
def test_a_bundler_alias_is_followed(specifier, path, text):
    files = {
        path: text,
        "web/src/lib/cart.ts": "export function total() {}",
        "web/src/pages/m.ts": f"import {{ total }} from '{specifier}' // certain",
    }
    assert_marked(files, "web/src/lib/cart.ts", "total")


def test_an_alias_that_nothing_explains_is_possible_unless_it_is_a_dependency():
    files = {
        "package.json": '{"dependencies": {"shop": "1"}}',
        "src/shop/cart.ts": "export function total() {}",
        "a.ts": "import { total } from '@shop/cart' // possible",
        "b.ts": "import { total } from 'shop/cart'",
        "c.ts": "import { total } from 'other/cart'",
    }
    assert_marked(files, "src/shop/cart.ts", "total")


@pytest.mark.parametrize(("built", "source"), [("dist/index.js", "src/lib/index.ts"), ("x.js", "a/b.ts")])
def test_a_package_of_the_workspace_is_never_taken_for_a_library(built, source):
    confidence = "certain" if source.startswith("src") else "possible"
    files = {
        "kit/package.json": f'{{"name": "kit", "exports": {{".": {{"svelte": "./{built}"}}}}}}',
        f"kit/{source}": "export function total() {}",
        "web/a.ts": f"import {{ total }} from 'kit' // {confidence}",
    }
    assert_marked(files, f"kit/{source}", "total")


@pytest.mark.parametrize("declared", ["interface Till", "type Till ="])
@pytest.mark.parametrize(
    ("fitting", "name"),
    [
        ("function make(): Till { return { ring() {} } }", "make.ring"),
        ("class Bell { ring() {} }", "Bell.ring"),
        ("class Bell { ring = () => {} }", "Bell.ring"),
    ],
)
def test_a_call_through_a_type_may_run_whatever_fits_it(declared, fitting, name):
    text = f"{declared} {{ ring(): void }}\n{fitting}\nfunction a(till: Till) {{ till.ring() }} // possible"
    assert_marked({"a.ts": text}, "a.ts", name)


def test_a_plain_field_or_another_interface_does_not_fit_by_its_name():
    text = """interface Till { id: number; ring(): void }
        interface Phone { ring(): void }
        class Bell { id = 1 }
        function a(till: Till) { till.ring(); return till.id }"""
    assert_marked({"a.ts": text}, "a.ts", "Phone.ring")
    assert_marked({"a.ts": text}, "a.ts", "Bell.id")
