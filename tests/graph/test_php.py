import pytest

from codetray.languages.php.blade import prepare
from codetray.languages.registry import language_of
from tests.graph.marks import assert_marked, definitions, module
from tests.graph.sources import graph_of, targets, users


def php(**files):
    return {f"{name}.php": f"<?php {text}" for name, text in files.items()}


def test_definitions():
    text = """<?php namespace Farm;
        const ACRES = 3; $feed = fn() => 1;
        enum Breed { case Jersey; }
        class Cow { protected const LEGS = 4; private $age, $name;
            function __construct(public readonly Breed $breed) { define('HERD', 1); }
            private static function moo(int $times) { return new class { function echo() {} }; } }"""
    assert module("src/Farm/Cow.php") == "lang:php/dir:src/dir:Farm/module:Cow"
    assert definitions("Cow.php", text) == {
        "constant:ACRES": "public",
        "constant:HERD": "public",
        "function:feed": "public",
        "enum:Breed": "public",
        "enum:Breed/constant:Jersey": "public",
        "class:Cow": "public",
        "class:Cow/constant:LEGS": "protected",
        "class:Cow/property:age": "private",
        "class:Cow/property:name": "private",
        "class:Cow/property:breed": "public",
        "class:Cow/constructor:__construct": "public",
        "class:Cow/method:moo": "private",
        "class:Cow/method:moo/function:echo": "public",
    }


def test_targets_as_written():
    text = r"<?php namespace A; use Farm\Cow; require __DIR__ . '/../boot.php'; new Cow; \Farm\Hen::lay();"
    assert set(targets("web/a.php", text)) == {
        "imports_symbol lang:php/dir:Farm/module:Cow/path:Cow",
        "imports_module lang:php/module:boot",
        "instantiates lang:php/dir:Farm/module:Cow/path:Cow",
        "uses_type lang:php/dir:Farm/module:Hen/path:Hen",
        "method_call lang:php/dir:Farm/module:Hen/path:Hen/method:lay",
    }


@pytest.mark.parametrize(
    ("path", "text", "is_php"),
    [
        ("farm.install", "<?php\n", True),
        ("farm.engine", "<?php\n", True),
        ("head.inc", "<html><?php echo 1;", True),
        ("index.ctp", "<html>", True),
        ("table.inc", "1, 2, 3", False),
    ],
)
def test_less_usual_extensions(path, text, is_php):
    assert (language_of(path, text) == "php") == is_php


def test_a_class_is_found_through_namespaces():
    files = php(
        cow=r"namespace Farm\Barn; class Cow {}",
        toy="namespace Toys; class Cow {} new Cow;",
        beside=r"namespace Farm\Barn; function f(?Cow $cow) {} // certain",
        relative=r"namespace Farm; Barn\Cow::class; // certain",
        unimported="namespace Farm; new Cow;",
        group=r"""use Farm\{Barn, Barn\Cow as Beast}; // certain
            $a instanceof Beast; // certain
            try {} catch (Other|Barn\Cow) {} // certain
            #[Beast] function f() {} // certain
            Beast::inherited(); // certain
            make('Farm\\Barn\\Cow'); // certain
            Cow::class;""",
        several=r"""namespace Farm\Barn { echo Cow::LEGS; } // certain
            namespace Toys { echo Cow::LEGS; }
            namespace { new \Farm\Barn\Cow; } // certain""",
        in_turn=r"""namespace One; use Farm\Barn\Cow; // certain
            namespace Two; new Cow;""",
    )
    assert_marked(files, "cow.php", "Cow")


def test_a_function_falls_back_on_the_global_one():
    files = php(
        plain="function milk_all() {}",
        own="namespace Dairy; function milk_all() {} milk_all();",
        beside=r"""namespace Dairy; milk_all();
            \milk_all(); // certain""",
        imported=r"namespace Farm; use function Dairy\milk_all; milk_all();",
        other="""namespace Farm; milk_all(); // certain
            $f = milk_all(...); // certain
            array_map('milk_all', []); // certain
            $hooks->add('dawn', 'milk_all'); // possible
            $row['milk_all'] = $cow->milk_all();""",
    )
    assert_marked(files, "plain.php", "milk_all")


def test_a_constant_is_found_under_an_alias_and_wherever_it_is_defined():
    files = php(
        a="namespace Farm; function boot() { define('DAWN', 5); } const DUSK = 9;",
        b="""namespace Town; echo DAWN; // certain
            defined('DAWN'); // certain
            echo "$hours[DAWN]", Clock::DAWN;""",
    )
    assert_marked(files, "a.php", "DAWN")
    files["b.php"] = "<?php use const Farm\\DUSK as LATE; // certain\necho LATE; // certain\necho DUSK;"
    assert_marked(files, "a.php", "DUSK")


def test_a_method_is_found_through_types():
    files = php(
        cow="class Cow { function moo() {} public $moo; static function born(): static {} }",
        hen="class Hen { function moo() {} }",
        farm="""class Farm { private ?Cow $typed; private $given; static Cow $first;
            /** @var Cow|false */ private $noted;
            function __construct(private Cow $promoted, Cow $cow) { $this->given = $cow; }
            /** @return Cow */ function best() {}
            function f(Cow|Hen $either, Clock $clock) {
                $this->typed?->moo(); // certain
                $this->given->moo(); // certain
                $this->noted->moo(); // certain
                $this->promoted->moo(); // certain
                self::$first->moo(); // certain
                echo "{$this->best()->moo()}"; // certain
                Cow::born()->moo(); // certain
                run([$this->typed, 'moo']); // certain
                run([Cow::class, 'moo']); // certain
                run('Cow::moo'); // certain
                $either->moo(); // possible
                $clock->moo(); $this->typed->moo; (new Hen)->moo();
            } }""",
    )
    assert_marked(files, "cow.php", "Cow.moo")


def test_a_variable_holds_what_every_path_gave_it():
    text = """class Cow { function eat() {} } class Hen { function eat() {} }
        function f($any, Hen $hen) {
            $a = new Hen; $a->eat();
            $a = new Cow; $a->eat(); // certain
            run(function () use ($a) { $a->eat(); }); // certain
            run(function () { $a->eat(); }); // possible
            if ($any) { $a = $hen; }
            $a->eat(); // possible
            $b = new Cow;
            while ($any) { $b->eat(); $b = $hen; } // possible
            foreach ($any as $hen) { $hen->eat(); } // possible
            /** @var Cow $c */
            $c = load(); $c->eat(); // certain
            if ($any instanceof Cow && $any->eat()) {} // certain
            $any->eat(); // possible
            if (!($any instanceof Cow)) { throw new Error; }
            $any->eat(); // certain
        }"""
    assert_marked(php(a=text), "a.php", "Cow.eat")


def test_overrides_and_parent():
    text = """class Beast { function eat() {} }
        trait Picky { function eat() {} }
        class Cow extends Beast { use Picky; function f() {
            $this->eat();
            parent::eat(); // certain
        } }
        class Hen extends Beast { public $eat; function f() { static::eat(); } } // certain
        new class extends Beast { function eat() {} }; // certain"""
    assert_marked(php(a=text), "a.php", "Beast.eat")


def test_traits_with_rules():
    text = """trait Loud { function call() {} } trait Soft { function call() {} }
        class Cow { use Loud, Soft {
            Soft::call insteadof Loud;
            Loud::call as protected shout; // certain
        } }
        class Hen { use Loud { call as cluck; } } // certain
        (new Cow)->call();
        (new Cow)->shout(); // certain
        (new Hen)->cluck(); // certain
        (new Hen)->call(); // certain"""
    assert_marked(php(a=text), "a.php", "Loud.call")


def test_a_method_may_be_reached_through_another_base():
    text = """interface Fed { function eat(); } trait Eats { function eat() {} }
        class Cow implements Fed, Library { use Eats; }
        function f(Fed $fed) { $fed->eat(); } // possible
        function g(Library $it) { $it->eat(); } // possible"""
    assert_marked(php(a=text), "a.php", "Eats.eat")


def test_a_constructor_and_its_named_arguments():
    text = """class Cow { function __construct(public int $age) {}
        static function calf() { return new static(0); } } // certain
        class Heifer extends Cow {} new Heifer(1); // certain
        class Bull extends Cow { function __construct() { parent::__construct(2); } } // certain
        #[Cow(3)] function f() {} // certain
        new Bull;"""
    assert_marked(php(a=text), "a.php", "Cow.__construct")
    text = """class Cow { function __construct(public int $age) {} function age() {} }
        $cow = new Cow(age: 1); // certain
        $cow->age++; // certain
        echo "$unknown->age"; // possible
        grow(age: 2); new Hen(age: 3); $cow->age();"""
    assert_marked(php(a=text), "a.php", "Cow.age")


def test_an_enum_case_has_its_enums_methods():
    text = """enum Breed { case Jersey; function label() {} }
        Breed::Jersey->label(); // certain"""
    assert_marked(php(a=text), "a.php", "Breed.label")
    assert_marked(php(a=text), "a.php", "Breed.Jersey")


@pytest.mark.parametrize(
    ("method", "use"),
    [("calves", "$cow->calves"), ("scopeInMilk", "Cow::inMilk()"), ("getEarTagAttribute", "$cow->ear_tag")],
)
def test_a_models_method_may_be_used_by_magic(method, use):
    files = php(cow=f"class Cow extends Model {{ function {method}() {{}} }}", a=f"{use}; // possible")
    assert_marked(files, "cow.php", f"Cow.{method}")


def test_a_function_in_two_branches_is_one():
    files = php(a="if (X) { function f() {} } else { function f() {} }", b="f(); // certain")
    assert_marked(files, "a.php", "f")


def test_a_closure_of_a_file_is_no_function():
    files = php(a="$feed = fn() => 1;\nfeed();\nrun($feed); // possible", b="$feed(); // possible")
    assert_marked(files, "a.php", "feed")


def test_a_required_file():
    files = {
        "lib/boot.php": "<?php",
        "web/boot.php": "<?php",
        "lib/a.php": "<?php require_once __DIR__ . '/boot.php'; // certain",
        "web/b.php": """<?php include dirname(__FILE__, 2) . "/lib/boot.php"; // certain
            require(ROOT . 'lib/boot.php'); // certain
            require "$root/lib/boot.php"; // certain
            require 'boot.php';""",
    }
    assert_marked(files, "lib/boot.php", "boot")


def test_templates():
    files = {
        "a.php": "<?php function price() {}",
        "plain.phtml": """<p>price()</p>
            <?php if ($a): ?><b><?= price() ?></b><?php endif ?> certain""",
        "view.blade.php": """@extends('page') {{-- {{ price() }} --}} @{{ price() }}
            <p>{{ price() }} {!! $raw !!}</p> certain
            @forelse (price() as $one) certain
            @include('row', ['n' => price(')')]) certain
            <?php price() ?> certain
            <x-tag :cost="price($one)" /> certain
            @php $n = price(); @endphp certain
            me@example.org price()""",
    }
    assert_marked(files, "a.php", "price")
    prepared = prepare(source := files["view.blade.php"].encode())
    assert list(map(len, prepared.split(b"\n"))) == list(map(len, source.split(b"\n")))


def test_circles_end():
    text = """trait T { use T { T::f as f; } } class A extends B {}
        class B extends A { use T; function g() {} }
        (new A)->f()->g();"""
    assert users(graph_of(php(a=text)), "a.php", "B.g", certain=False) == ["a.php:3"]


def test_phpunit_names_the_methods_that_it_runs():
    text = """class CowTest { static function breeds() {}
        #[DataProvider('breeds')] // certain
        #[Group('breeds')] function a() {}
        /**
         * @dataProvider breeds certain
         * @dataProvider breeds::all
         */ function b() {} }"""
    assert_marked(php(a=text), "a.php", "CowTest.breeds")


def test_an_object_that_is_called():
    text = "class Bell { function __invoke() {} } $ring = new Bell;\n$ring(); // certain"
    assert_marked(php(a=text), "a.php", "Bell.__invoke")


def test_a_librarys_property_may_hold_anything():
    text = """class Cow { function moo() {} } class Farm { public Clock $clock; }
        function f(Request $request, Farm $farm) {
            $request->pet->moo(); // possible
            $request->moo(); $farm->clock->moo(); }"""
    assert_marked(php(a=text), "a.php", "Cow.moo")


@pytest.mark.parametrize(
    ("use", "name"),
    [
        (r"add_action('init', __NAMESPACE__ . '\boot_up');", "boot_up"),
        (r'add_action("init", __NAMESPACE__ . "\\boot_up");', "boot_up"),
        (r"register_hook(__FILE__, __NAMESPACE__ . '\boot_up');", "boot_up"),
        (r"register_hook(__FILE__, 'Shop\boot_up');", "boot_up"),
        (r"add_action('init', __NAMESPACE__ . '\Cart::load');", "Cart.load"),
        (r"add_action('init', [__NAMESPACE__ . '\Cart', 'load']);", "Cart.load"),
    ],
)
def test_a_callback_may_be_named_with_its_namespace(use, name):
    files = {
        "a.php": "<?php namespace Shop;\nfunction boot_up() {}\nclass Cart { static function load() {} }",
        "b.php": f"<?php namespace Shop;\n{use}",
        "c.php": f"<?php namespace Other;\nfunction boot_up() {{}}\n{use}" if "NAMESPACE" in use else "",
    }
    assert users(graph_of(files), "a.php", name) == ["b.php:2"]
