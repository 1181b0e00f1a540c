from pathlib import Path

import pytest

from codetray.parsing.syntax import parse
from tests.graph.marks import assert_marked, definitions, module
from tests.graph.sources import definition, graph_of, incoming, users


def check(text, name, **others):
    files = {f"{stem}.kt": f"{other}\n" for stem, other in others.items()}
    assert_marked({"a.kt": f"{text}\n", **files}, "a.kt", name)


def test_definitions():
    text = """package org.depot
        private const val LIMIT = 3
        enum class Side { LEFT }
        class Shelf(val width: Int, depth: Int) {
            constructor() : this(1, 2)
            internal fun stow(item: String) { val local = object : Runnable { override fun run() {} } }
            companion object { val EMPTY = Shelf() }
        }
        """
    assert (
        module("src/main/depot/Shelf.kt", text)
        == "srcset:main/lang:kotlin/dir:src/dir:main/dir:depot/module:Shelf"
    )
    assert definitions("Shelf.kt", text) == {
        "constant:LIMIT": "private",
        "enum:Side": "public",
        "enum:Side/enum_constant:LEFT": "public",
        "class:Shelf": "public",
        "class:Shelf/property:width": "public",
        "class:Shelf/constructor:constructor": "public",
        "class:Shelf/method:stow": "module",
        "class:Shelf/method:stow/function:run": "public",
        "class:Shelf/property:EMPTY": "public",
    }


def test_a_function_is_found_through_packages_and_imports():
    check(
        "package org.a\nfun go(n: Int = 0) {}\nval b = 1",
        "go",
        near="package org.a\nfun f() = go() // certain",
        star="package b\nimport org.a.*\nfun f() = go(1) // certain",
        alias="package b\nimport org.a.go as run // certain\nfun f() = run() // certain",
        full="package b\nfun f() = org.a.go() // certain",
        passed="package org.a\nval f = listOf(1).map(::go) // certain",
        foreign="package org.a\nimport org.c.go\nfun f() = go()",
        stranger="package b\nfun f() = go()",
        member="package org.a\nfun f(x: Any) = x.go()",
        local="package org.a\nfun f(go: () -> Unit) = go()",
    )


def test_overloads_are_told_apart_by_their_arguments():
    other = "fun go(a: Int, b: Int) {}\nval c = go(1, 2)\nval d = go() // certain\nval e = ::go // possible"
    check("fun go(n: Int = 0) {}", "go", b=other)


def test_a_property_does_not_hide_a_package():
    check("package a.net\nclass Wire", "Wire", b="package a\nval net = 1", c="import a.net.Wire // certain")


def test_a_private_function_stays_in_its_file():
    check("private fun go() {}\nfun f() = go() // certain", "go", b="private fun go() {}\nfun g() = go()")


def test_a_method_is_found_through_types_and_inheritance():
    text = """open class Base { open fun size() = 0 }
        class Cart(val other: Cart?, plain: Base) : Base() {
            val first = plain.size() // certain
            val late by lazy { Cart(null, this) }
            fun a() = size() // certain
            fun b() = super.size() // certain
            fun c() = !other!!.size().isOdd() // certain
            fun d() = late.size() // certain
            fun e(other: List<Cart>) = other.size()
            fun f(all: List<Cart>) = all[0].size() // possible
            fun g(pair: Pair<Cart, Cart>) = pair.first.size() // possible
            fun h(any: Comparable<Int>) = if (any is Base) any.size() else 0 // possible
            fun i() = object : Base() { override fun size() = 1 } // certain
            fun j() = other?.let { it.size() } // certain
            fun k() = listOf(this).map(Cart::size) // certain
            fun l() = "${other?.size()}" // certain
            fun <T : Comparable<T>> m(make: () -> T) = make().size() // possible
        }"""
    check(text, "Base.size")


def test_a_call_through_a_base_may_run_an_override():
    text = """interface Priced { fun total(): Int }
        class Cart : Priced, AbstractList<Int>() {
            override fun total() = 1
            override fun clear() {}
        }
        fun a(priced: Priced) = priced.total() // {total}
        fun b(list: MutableList<Int>) = list.clear() // {clear}
        fun c(map: Map<Int, Int>) = map.clear()"""
    for name in ("total", "clear"):
        check(text.replace(f"{{{name}}}", "possible"), f"Cart.{name}")


def test_an_extension_needs_its_receiver_and_to_be_in_reach():
    text = """package p
        open class Cart
        class Big : Cart() { fun a() = isFree() } // certain
        class Other { fun isFree() = false }
        fun Cart.isFree() = true
        fun b(big: Big) = big.isFree() // certain
        fun c(other: Other) = other.isFree()
        fun d(all: List<Cart>) = all.first().isFree() // possible
        fun e(text: String) = text.isFree()"""
    alias = "import p.isFree as free // certain\nfun f(all: List<Int>) = all[0].free() // certain"
    check(text, "isFree", stranger="fun f(all: List<Int>) = all[0].isFree()", alias=alias)


def test_an_extension_of_a_library_type():
    text = """val String.loud get() = uppercase()
        class A(val name: String, val id: CharSequence) {
            val a = "x".loud // certain
            val b = name.loud // certain
            val c = id.loud // possible
        }"""
    check(text, "loud")


def test_an_extension_sees_the_members_of_its_receiver():
    text = """class Cart(val count: Int)
        fun Cart.a() = count // certain
        fun Cart.b() = this.count // certain
        fun Cart.c(count: Int) = count
        val Cart.d get() = "has $count" // certain
        fun e() = count"""
    check(text, "Cart.count")


def test_a_lambda_may_have_a_receiver():
    text = """class Form { var fullName = "" }
        fun form(fill: Form.() -> Unit) = Form().apply(fill)
        fun plain(run: () -> Unit) = run()
        class Page(var fullName: String) {
            fun a() = form { fullName = "a" } // {Form}
            fun b() = Form().apply { fullName = "b" } // {Form}
            fun c() = with(Form()) { fullName } // {Form}
            fun d() = plain { fullName = "d" } // {Page}
            fun e() = listOf(1).forEach { fullName = "e" } // {Page}
            fun f() = library { fullName = "f" } // possible
            fun g() = form { this@Page.fullName = "g" } // {Page}
        }"""
    for owner in ("Form", "Page"):
        check(text.replace(f"{{{owner}}}", "certain"), f"{owner}.fullName")


def test_a_name_that_no_other_type_has_stays_certain_in_any_lambda():
    check("class A {\nfun loadAll() {}\nfun f() = launch { loadAll() } // certain\n}", "A.loadAll")


def test_a_named_argument_uses_the_property_that_it_sets():
    text = """data class Cart(val owner: String, val n: Int = 0)
        class Plain(owner: String)
        val a = Cart(owner = "a") // certain
        val b = a.copy(owner = "b") // certain
        val c = listOf(a)[0].copy(owner = "c") // possible
        val d = Plain(owner = "d")
        val e = greet(owner = "e")"""
    check(text, "Cart.owner")


@pytest.mark.parametrize(("name", "path"), [("", "Cart.empty"), ("Factory", "Cart.Factory.empty")])
def test_a_companion_is_reached_through_its_class(name, path):
    text = f"""package p
        class Cart {{
            fun a() = empty() // certain
            companion object {name} {{ fun empty() = Cart() }}
        }}
        val b = Cart.empty() // certain
        val c = Cart.{name or "Companion"}.empty() // certain"""
    check(text, path, b=f"import p.Cart.{name or 'Companion'}.empty // certain\nval d = empty() // certain")


def test_a_companion_inherits():
    text = "open class Store { fun all() = 1 }\nclass City { companion object : Store() }\n"
    check(text + "val a = City.all() // certain", "Store.all")


def test_an_enum_entry_is_a_definition():
    text = """package p
        enum class Side { LEFT { override fun flip() = 1 }, RIGHT; open fun flip() = 0 }
        fun f(side: Side) = when (side) { Side.LEFT -> 1 else -> 2 } // certain"""
    check(text, "Side.LEFT", b="import p.Side.*\nval a = LEFT // certain")


def test_a_type_is_used_wherever_it_is_written():
    text = """package p
        annotation class Tag(val name: String = "") { class Inner }
        @Tag class A // certain
        class B(@field:Tag val b: Int) // certain
        fun c(all: List<Tag>) {} // certain
        fun d(x: Any) = x is Tag // certain
        val e = Tag::class // certain
        val f = decode<Tag>(text) // certain
        val g: Tag.Inner? = null // certain
        typealias H = (Tag) -> Unit // certain"""
    check(text, "Tag", b="import p.Tag.Inner // certain")


def test_a_function_may_have_the_name_of_a_class():
    text = "class Id(n: Int)\nfun Id(a: Int, b: Int) = 1\nval a = Id(1) // certain\nval b = Id(1, 2)\n"
    check(text, "Id")


def test_a_secondary_constructor_is_told_from_the_primary():
    text = """open class A(n: Int) {
            constructor(a: Int, b: Int) : this(a)
        }
        val a = A(1, 2) // certain
        val b = A(1)
        class B : A(1, 2) // certain
        val c = B()"""
    check(text, "A.constructor")


@pytest.mark.parametrize(
    ("header", "use"),
    [
        ("infix fun with(n: Int)", "m with 1"),
        ("operator fun plus(n: Int)", "m + 1"),
        ("operator fun get(n: Int)", "m[1]"),
        ("operator fun set(n: Int, v: Int)", "m[1] = 2"),
        ("operator fun contains(n: Int)", "1 in m"),
        ("operator fun unaryMinus()", "val x = -m"),
        ("operator fun invoke(n: Int)", "m(1)"),
        ("operator fun invoke(n: Int)", "held(1)"),
        ("operator fun iterator()", "for (x in m) {}"),
        ("operator fun component1()", "val (x) = m"),
        ("operator fun getValue(a: Any?, b: Any)", "val x by m"),
    ],
)
def test_an_operator_calls_its_function(header, use):
    name = header.partition("(")[0].split()[-1]
    check(f"class M {{ {header} = 1 }}\nval held = M()\nfun f(m: M) {{\n{use} // certain\n}}", f"M.{name}")


def test_expect_and_actual_are_one_symbol():
    files = {"a.kt": "expect fun now(): Long\nval a = now()\n", "b.kt": "actual fun now() = 1L\n"}
    assert users(graph_of(files), "b.kt", "now") == ["a.kt:2", "b.kt:1"]


def test_a_use_in_a_lambda_belongs_to_the_definition_around_it():
    graph = graph_of({"a.kt": "fun goOn() {}\nfun f() = library { goOn() }\n"})
    assert [use.source.name for use in incoming(graph, definition(graph, "a.kt", "goOn"))] == ["f"]


@pytest.mark.parametrize(
    "misread",
    [
        "class A { fun f() = 1 }",
        "class A(b: B) : B by b {\ninit { }\nval c = 1\n}",
        "class A\n@Inject\ninternal constructor(val b: B) {\n}",
        "class O {\nclass A\nprivate constructor(val b: B)\n}",
        "@Service\n@Transactional\nopen class A {\nfun f() {}\n}",
        "@Target(FIELD)\nannotation class A",
        "@Serializable\nenum class A { B }",
        "@Keep\nenum class A { B }",
        "@Order(1)\n@Tag(2)\nclass A {\nfun f() {}\n}",
        "@Dao @Keep interface A {\nfun f()\n}",
        "@Entity(indices = [Index(listOf(1))])\n@Table\nclass A {\nfun f() {}\n}",
        "fun f() {\n  @Serializable\n  @Other\n  class A {\n  }\n}",
        "class A {\nval b\n  @OptIn(C::class)\n  get() = 1\n}",
        "fun A() {\nx()\nwhere?.let { }\nopen(1)\nin1.close()\nval y = insert { } get id\n}",
        "fun A(x: Any) = when (x) {\nis Int if x > 1 -> 1\nelse -> 2\n}",
        "context(log: Log<B>)\nfun A() {}",
        'val A = $$"${a:}#{T(b)} $${c}"',
    ],
)
def test_what_the_grammar_would_misread(misread):
    text = f"{misread}\n\n@Keep\nclass Z\n"
    assert not parse(text, "kotlin")[0].root_node.has_error
    names = [one.rpartition(":")[2] for one in definitions("a.kt", text)]
    assert {"A", "Z"} <= set(names)


def test_what_is_rewritten_for_the_grammar_is_still_a_use():
    text = """annotation class Component
        @Component // certain
        @Other
        class A {
            val b
                @Component // possible
                get() = 1
        }
        class C : D by wrap(Component()) { // certain
        }
        context(c: Component) // certain
        fun e() {}"""
    check(text, "Component")


def test_a_short_annotation_with_arguments_is_still_a_use():
    check("@Tag(1) // possible\nenum class A { B }\nannotation class Tag(val n: Int)", "Tag")


def test_a_use_in_broken_syntax_counts():
    graph = graph_of(
        {"a.kt": "fun goOn() {}\n", "b.kt": "class B {fun f() = 1}\nclass C {fun g() = ) goOn(}\n"}
    )
    assert [use.line for use in incoming(graph, definition(graph, "a.kt", "goOn"))] == [2]


@pytest.mark.parametrize("ending", ["@Keep", "@A @B(x y)", "@A(x"])
def test_a_file_may_end_in_an_annotation(ending):
    assert "constant:a" in definitions("a.kt", f"val a = 1\n{ending}")


@pytest.mark.parametrize(("opening", "closing", "depth"), [("x(", ")", 400), ("x { ", " }", 50)])
def test_a_deeply_nested_call_is_found(opening, closing, depth):
    graph = graph_of({"a.kt": f"fun go() {{}}\nfun f() = {opening * depth}go(){closing * depth}\n"})
    assert list(incoming(graph, definition(graph, "a.kt", "go")))


def test_lambdas_may_be_nested_without_end():
    link_all("a.kt", "fun x(f: Int.() -> Unit) {}\nfun f() = " + "x { " * 400 + " }" * 400)


def test_a_file_may_end_anywhere():
    text = (Path(__file__).parents[1] / "languages/samples/kotlin.txt").read_text()
    for end in range(0, len(text), 7):
        link_all("a.kt", text[:end])


def link_all(path, text):
    graph = graph_of({path: text})
    for unit in graph.units():
        for reference in unit.references:
            graph.linker.link(unit, reference)
            unit.resolver.written_target(unit, reference)


def test_a_destructuring_reads_the_properties_of_a_data_class():
    text = """data class Seat(val row: Int, val place: Int)
        fun f(seat: Seat, all: List<Seat>, pair: Pair<Int, Int>) {
            val (a, b) = seat // certain
            val (c, _) = seat
            val (d, place) = pair
            all.map { (row, place) -> row } // possible
            all.zip(all) { (left, right) -> left }
        }"""
    check(text, "Seat.place")


@pytest.mark.parametrize(
    ("text", "name", "use"),
    [
        ("suspend fun load(n: Int) {}", "load", "AKt.load(1, next)"),
        ('@file:[JvmName("Io") JvmMultifileClass]\nfun load() {}', "load", "Io.load()"),
        ('@get:JvmName("read") @set:JvmName("put") var note = 1', "note", "AKt.put(1)"),
        ('var note = 1\n    @JvmName("read") get', "note", "AKt.read()"),
        ('var note = 1\n    @JvmName("put") set(n) {}', "note", "AKt.put(1)"),
        ("data class Seat(val row: Int)", "Seat.row", "new Seat(1).component1()"),
    ],
)
def test_java_calls_what_the_compiler_makes(text, name, use):
    files = {"a.kt": f"{text}\n", "B.java": f"class B {{ void f() {{ {use}; }} }} // certain"}
    assert_marked(files, "a.kt", name)


def test_files_may_share_their_class():
    header = '@file:JvmName("Io")\n@file:JvmMultifileClass\n'
    files = {
        "a.kt": f"{header}fun load() {{}}\n",
        "b.kt": f"{header}fun save() {{}}\n",
        "C.java": "class C { void f() { Io.load(); } } // certain",
    }
    assert_marked(files, "a.kt", "load")


def test_a_copy_of_what_a_library_holds_may_set_a_property():
    text = """data class State(val error: String?)
        fun f(flow: MutableStateFlow<State>, other: Response) {
            flow.value = flow.value.copy(error = null) // possible
            other.copy(error = null)
        }"""
    check(text, "State.error")


def test_an_inner_receiver_has_the_methods_of_any_itself():
    text = """class Outer {
            override fun toString() = ""
            fun a() = toString() // certain
            inner class Inner { fun b() = toString() }
        }"""
    check(text, "Outer.toString")


def test_a_property_is_overridden():
    text = """interface Named { val label: String }
        class A(override val label: String) : Named // certain
        class B : Named { override val label get() = "b" } // certain
        class C(val label: String)"""
    check(text, "Named.label")


@pytest.mark.parametrize(
    ("name", "getter", "setter"), [("title", "getTitle", "setTitle"), ("isOpen", "isOpen", "setOpen")]
)
def test_java_accessors_override_a_property(name, getter, setter):
    files = {
        "Named.kt": f"interface Named {{ var {name}: Boolean }}",
        "Book.java": f"""\
class Book implements Named {{
    public boolean {getter}() {{ return true; }} // certain
    public void {setter}(boolean value) {{}} // certain
    public boolean {getter}(int edition) {{ return true; }}
}}
class Other {{ boolean {getter}() {{ return true; }} }}
""",
    }
    assert_marked(files, "Named.kt", f"Named.{name}")


@pytest.mark.parametrize("accessor", ["getSize", "setSize"])
@pytest.mark.parametrize("change", ["bean.size += 1", "bean.size++"])
def test_changing_a_java_property_runs_both_accessors(accessor, change):
    files = {
        "Bean.java": "class Bean { int getSize() { return 1; } void setSize(int size) {} }",
        "use.kt": f"fun f(bean: Bean) {{\n  {change} // certain\n}}",
    }
    assert_marked(files, "Bean.java", f"Bean.{accessor}")
