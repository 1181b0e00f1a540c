"""Which overload a C# call runs. Each test asks about the first one."""

from tests.graph.marks import assert_marked


def test_optional_parameters_and_named_arguments():
    text = """class Oven {
        void Heat(int degrees, bool fan = false) {}
        void Heat(Preset preset) {}
        void A(Preset p) {
            Heat(level); // possible
            Heat(degrees: level); // certain
            Heat(fan: true, degrees: level); // certain
            Heat(preset: level);
            Heat(p);
        } }"""
    assert_marked({"A.cs": text}, "A.cs", "Oven.Heat")


def test_params_takes_any_number_after_the_required_ones():
    text = """class Pot {
        void Add(int grams, params Spice[] spices) {}
        void Add() {}
        void A() {
            Add(1); // certain
            Add(1, a, b); // certain
            Add();
        } }"""
    assert_marked({"A.cs": text}, "A.cs", "Pot.Add")


def test_the_types_of_literals_and_locals_decide():
    text = """class Pen {
        void Put(string text) {}
        void Put(int number) {}
        void Put(object thing) {}
        void Put<T>() {}
        void A(string? s, long n) {
            Put("a"); // certain
            Put(s); // certain
            Put(n);
            Put(Next()); // possible
            Put<string>();
        } }"""
    assert_marked({"A.cs": text}, "A.cs", "Pen.Put")


def test_a_call_that_suits_no_overload_is_not_certain():
    text = """class Coin { bool Equals(Coin other) => true;
        bool A() => Equals(1, 2); } // possible"""
    assert_marked({"A.cs": text}, "A.cs", "Coin.Equals")


def test_a_constructor_runs_without_being_named():
    text = """class Tool { Tool(int size = 1) {} Tool(string name, int size) {} static Tool() {} }
        class Saw : Tool, ISharp { // possible
            Saw() : base(3) {} // certain
            Tool A() => new(2); // possible
            Tool B() => new("file", 2);
        }
        class Box { object t = new Tool(); } // certain"""
    assert_marked({"A.cs": text}, "A.cs", "Tool.Tool")


def test_a_struct_has_a_constructor_without_parameters():
    text = "struct Dot { Dot(int x) {} object A() => new Dot(); }"
    assert_marked({"A.cs": text}, "A.cs", "Dot.Dot")


def test_an_extension_may_take_what_the_method_does_not():
    text = """class Log { public void Write(Exception error) {} }
        static class More { public static void Write(this Log log, int code) {} }
        class A { void F(Log log, Exception error) {
            log.Write(5); // possible
            log.Write(error); // {exact}
        } }"""
    assert_marked({"A.cs": text}, "A.cs", "More.Write")
    assert_marked({"A.cs": text.replace("{exact}", "certain")}, "A.cs", "Log.Write")
