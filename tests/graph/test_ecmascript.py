import pytest

from codetray.parsing.syntax import only_facts
from tests.graph.sources import graph_of, monikers, targets, users

CART = "class Cart { save() {} }\nclass Other { save() {} }\n"


def test_definitions_have_the_specified_monikers():
    source = """\
export const LIMIT = 3, twice = (n: number) => { const m = n; };
interface Socket { volts: number; dim(): void }
type Id = { key: string };
enum Colour { Red }
namespace Shop { export function open(): void; export function open() {} }
class Lamp { private on = false; constructor(watts?: Map<string, number>) {} }
"""
    assert sorted(monikers("src/lamp.ts", source)) == [
        "class:Lamp",
        "class:Lamp/constructor:constructor(watts:Map<string,number>)",
        "class:Lamp/constructor:constructor(watts:Map<string,number>)/param:watts",
        "class:Lamp/field:on",
        "const:LIMIT",
        "enum:Colour",
        "enum:Colour/enum_constant:Red",
        "function:twice(n:number)",
        "function:twice(n:number)/local:m",
        "function:twice(n:number)/param:n",
        "interface:Socket",
        "interface:Socket/field:volts",
        "interface:Socket/method:dim()",
        "namespace:Shop",
        "namespace:Shop/function:open()",
        "type:Id",
    ]


def test_visibility():
    symbols = only_facts("export class A { b() {} protected c() {} }\nconst d = 1", "typescript").symbols[1:]
    assert [one.visibility for one in symbols] == ["public", "public", "protected", "module"]


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("a/m.ts", 'import {a} from "../io/x.js"', "imports_symbol lang:ts/dir:io/module:x/path:a"),
        ("m.tsx", 'export * from "./x"', "reexports lang:tsx/module:x"),
        ("m.jsx", 'const x = require("./x")', "imports_module lang:jsx/module:x"),
        ("m.js", 'import d from "zod"', "imports_symbol external_pkg:zod/path:default"),
        ("m.ts", 'import {a} from "@s/p/q"', "imports_symbol external_pkg:`@s/p`/path:q/path:a"),
        ("m.ts", 'import * as f from "fs"', "imports_module sdk:ts/path:node:fs"),
        ("m.ts", "class A implements B {}", "implements lang:ts/module:m/interface:B"),
    ],
)
def test_targets_as_written(path, source, expected):
    assert targets(path, source) == [expected]


@pytest.mark.parametrize(
    "source",
    [
        'import {total} from "../lib/src/cart.js"\ntotal()',
        'import {total as t} from "../lib/src"\nitems.map(t)',
        'import * as lib from "../lib/src/index"\nlib.price()',
        'import {cart} from "../lib/src"\ncart.total()',
        'import Sum from "../lib/src/cart"\nconst a = <Sum />',
        'import {total} from "@/cart"\ntotal()',
        'import {total} from "lib/src/cart"\ntotal()',
        'import {price} from "@shop/lib"\nprice()',
        'import {total} from "@shop/lib/basket"\ntotal()',
        'const {total} = await import("@shop/lib")\nclass A { @total() x = 1 }',
    ],
)
def test_imports_lead_to_the_definition(source):
    files = {
        "base.json": '{"compilerOptions": {"baseUrl": ".", /* why */ "paths": {"@/*": ["lib/src/*"],}}}',
        "app/tsconfig.json": '{"extends": "../base"}',
        "app/m.tsx": source,
        "lib/package.json": """{"name": "@shop/lib",
            "exports": {".": {"import": "./dist/index.mjs"}, "./basket": "./dist/cart.js"}}""",
        "lib/src/cart.ts": "export function total() {}\nexport default total",
        "lib/src/index.ts": """export * from "./cart"; export * as cart from "./cart"
            import {total as t} from "./cart"; export {t as price}""",
    }
    assert "app/m.tsx:2" in users(graph_of(files), "lib/src/cart.ts", "total")


@pytest.mark.parametrize(
    ("exporter", "importer"),
    [
        ("function total() {}\nmodule.exports = total", 'const t = require("./cart")\nt()'),
        ("module.exports = function total() {}", 'import t from "./cart"\nt()'),
        ("function total() {}\nmodule.exports = {sum: total}", 'const {sum: t} = require("./cart")\nt()'),
        ("module.exports = {total() {}}", 'const cart = require("./cart")\ncart.total()'),
        ("exports.total = () => {}", 'const t = require("./cart").total\nt()'),
        ("const api = {total() {}}\nmodule.exports = api", 'const {total} = require("./cart")\ntotal()'),
        ("export default {total() {}}", 'import cart from "./cart"\ncart.total()'),
    ],
)
def test_commonjs_and_default_exports(exporter, importer):
    assert "m.js:2" in users(graph_of({"cart.js": exporter, "m.js": importer}), "cart.js", "total")


@pytest.mark.parametrize(
    "source",
    [
        "function f(c?: Cart | null) { c?.save() }",
        "function f<T extends Cart>(c: T) { c.save() }",
        "function f({c}: {c: Readonly<Cart>}) { c.save() }",
        "type Options = Other[] & {c: Cart}; function f(o: Options) { o.c.save() }",
        "let c; function f() { c = new Cart() } c.save()",
        "async function get(): Promise<Cart> {} (await get()).save()",
        "const get = () => new Cart(); get().save()",
        "(x as Cart).save()",
        "class A { constructor(private c: Cart) {} f() { run(() => this.c.save()) } }",
        "class A { constructor() { this.c = new Cart() } f() { this.c.save() } }",
        "class A { get c(): Cart {} } new A().c.save()",
        "class A extends Cart { f() { super.save() } }",
    ],
)
def test_the_type_of_a_receiver_is_followed(source):
    graph = graph_of({"m.ts": CART + source})
    assert users(graph, "m.ts", "Cart.save") == ["m.ts:3"]
    assert users(graph, "m.ts", "Other.save") == users(graph, "m.ts", "Other.save", certain=False) == []


@pytest.mark.parametrize(
    "source",
    [
        "function f(c: any) { c.save() }",
        "function f<Cart>(c: Cart) { c.save() }",
        "const c = new Cart(); items.map(c => c.save())",
        "let c = new Cart(); c = other; c.save()",
        "class A extends Cart { f() { run(function () { this.save() }) } }",
    ],
)
def test_a_receiver_in_doubt_is_only_possible(source):
    graph = graph_of({"m.ts": CART + source})
    assert users(graph, "m.ts", "Cart.save") == []
    assert users(graph, "m.ts", "Cart.save", certain=False) == ["m.ts:3"]


def test_a_broken_configuration_is_passed_over():
    files = {"tsconfig.json": '{"extends": "./tsconfig", "compilerOptions": 1}', "package.json": "[[["}
    graph = graph_of(files | {"a.ts": "export function f() {}", "b.ts": 'import {f} from "a"'})
    assert users(graph, "a.ts", "f") == []


def test_deep_and_broken_code_is_read():
    assert len(only_facts("x = " + " + ".join(["f()"] * 3000), "javascript").references) == 3001
    assert only_facts("x" + ".f()" * 2000, "javascript").references
    source = 'import a, {b} from "c"; export class A<T> extends B { @d m({e}: F & {g: H}) { <I j={k}/> } }'
    for end in range(len(source)):
        assert only_facts(source[:end], "tsx").symbols
