"""What each language's query for uses finds. A line that ends in `possible` uses the definition."""

import pytest

from tests.graph.marks import assert_marked, definitions
from tests.graph.sources import definition, graph_of

# By title: the definition's file and name, and the files.
CASES = {}


def case(title, path, name, text, **others):
    extension = path.rpartition(".")[2]
    files = {path: text, **{f"{stem}.{extension}": other for stem, other in others.items()}}
    CASES[f"{extension}: {title}"] = files, path, name


case(
    "symbols and strings name methods",
    "a.rb",
    "A.check",
    """class A
      before_save :check, if: :ready? # possible
      after_save :log, only: %i[new check] # possible
      delegate :check, to: :other # possible
      alias verify check # possible
      alias_method :test, :check # possible
      def check; end
      def run = rows.map(&:check) # possible
      def ask = public_send("check") # possible
      def say = "#{check}" # possible
      def pass = call(check:) # possible
      def other = call("check", check: @check)
    end""",
    routes='get "/a", to: "a#check" # possible',
)
case(
    "an attribute is read, set and stored",
    "a.rb",
    "A.size",
    """class A
      attr_accessor :name, :size
      def grow = @size += 1 # possible
    end
    a.size = 2 # possible
    a.size # possible
    A.new(size: 3) # possible
    a.send(:size=, 4) # possible""",
)
case(
    "a setter is only written",
    "a.rb",
    "A.size=",
    """class A
      def size=(n); end
    end
    a.size = 2 # possible
    a.size ||= 2 # possible
    a.size, b = 1, 2 # possible
    a.size""",
)
case(
    "a local hides a name in blocks but not in methods",
    "a.rb",
    "size",
    """def size; end
    def a(size)
      rows.each { size }
      size(1) # possible
    end
    def b
      rows.each { |size| size }
      size # possible
    end
    size = 1
    def c = size # possible""",
)
case(
    "a class is a receiver, a scope and a value",
    "a.rb",
    "Shop.Cart",
    """module Shop
      class Cart; end
    end""",
    b="""Shop::Cart.all # possible
    Cart::LIMIT # possible
    class Cart::Line; end # possible
    Basket = Shop::Cart # possible
    begin; rescue Cart; end # possible
    autoload :Cart, "cart" # possible
    has_many :baskets, class_name: "Shop::Cart" # possible
    module Other; class Cart; end; end
    Other::Cart.all""",
)
case(
    "a receiver with a method of its own rules out all but its ancestors",
    "a.rb",
    "A.build",
    """class A; def self.build; end; end
    class B; def self.build; end; end
    class C < A; def self.build = super; end # possible
    class D < Library; end
    A.build # possible
    B.build
    C.build # possible
    D.build # possible""",
)
case(
    "a mixin hands on its class methods",
    "a.rb",
    "Tags.ClassMethods.tags",
    """module Tags; module ClassMethods; def tags; end; end; end
    class Post; include Tags; def tags; end; end
    Post.tags # possible""",
)
case(
    "constructions run the constructor",
    "a.rb",
    "A.initialize",
    """class A
      def initialize; end
      def self.make = new # possible
      def copy = self.class.new # possible
    end
    class B < A
      def initialize
        super # possible
      end
    end
    class C
      def self.make = new(1)
    end
    N::A.new # possible
    B.new # possible
    C.new
    kind.new # possible
    raise A, "why" # possible""",
)
case(
    "a mixin's hook is run",
    "a.rb",
    "Tags.included",
    "module Tags; def self.included(base); end; end",
    b="class B\ninclude Tags # possible\ninclude Comparable\nextend Tags\nend",
)
case("an operator is a method", "a.rb", "A.[]", "class A; def [](i); end; end\na[1] # possible\n[1]")

case(
    "a function is called and passed",
    "a.swift",
    "tidy",
    """func tidy() {}
    func a() { rows.forEach(tidy) } // possible
    func b() { print("\\(tidy())") } // possible
    func c(tidy: Int) { rows.forEach { _ in print(tidy) } }
    func d(x: tidy) { run(tidy: 1) }""",
)
case(
    "a type is named anywhere",
    "a.swift",
    "Cart",
    "struct Cart {}",
    b="""func a(cart: [Cart]?) {} // possible
    let b = Cart.empty // possible
    extension Cart {} // possible
    typealias Basket = Shop.Cart // possible
    @Cart var c // possible
    import struct Shop.Cart // possible
    func d<Cart>(cart: Cart) {}""",
)
case(
    "an enum case has no receiver",
    "a.swift",
    "Size.small",
    """enum Size { case large, small(Int) }
    enum Font { case small }
    func a() {
      switch size {
      case .small(let n): break // possible
      case let .small(n): break // possible
      case let .large(small): print(small)
      }
      if case .small = size {} // possible
      pick(.small) // possible
      pick(Size.small) // possible
      pick(Font.small)
    }""",
)
case(
    "a property has labels, key paths and a wrapper",
    "a.swift",
    "Cart.total",
    """struct Cart {
      @State var total: Int
      func a() { rows.map(\\.total) } // possible
      func b() { show($total) } // possible
      func c() { _total = State() } // possible
      func d(total: Int = total) { // possible
        print(total)
      }
      func e() {
        let total = total + 1 // possible
        print(total)
      }
      func f() {
        if let total = cached() {
          print(total)
        } else {
          total = 1 // possible
        }
        if let total {} // possible
      }
    }
    let g = Cart(total: 1) // possible
    let h: Cart = .init(total: 1) // possible
    let i = pay(total: 1)""",
)
case(
    "a private name stays in its file",
    "a.swift",
    "A.size",
    "class A {\nprivate var size = 1\n}\nlet b = a.size // possible",
    b="let c = a.size",
)
case(
    "a private setter does not",
    "a.swift",
    "A.size",
    "class A {\nprivate(set) var size = 1\n}",
    b="let c = a.size // possible",
)
case(
    "constructions run an extension's initialiser",
    "a.swift",
    "A.init",
    """extension A { init(x: Int) {} }
    class B: A { func f() { super.init() } } // possible
    class C { func f() { self.init() } }
    typealias D = A
    let a = A(x: 1) // possible
    let b = A.init(x: 1) // possible
    let c = C.init()
    let d = D(x: 1) // possible
    let e: A = .init(x: 1) // possible""",
)
case(
    "labels tell a bare initialiser's type",
    "a.swift",
    "A.init",
    "struct A { init(size: Int = 1, of kind: Kind = .any) {} }",
    b="""f(.init(size: 1)) // possible
    f(.init(of: .any)) // possible
    f(.init()) // possible
    f(.init(kind: .any))
    f(.init(1))""",
)
case(
    "a protocol's method is implemented, and called where no other hides it",
    "a.swift",
    "Priced.total",
    "protocol Priced { func total() }",
    b="""struct Cart: Priced {
      func total() {} // possible
      func a() { total() } // possible
    }""",
    c="""struct Score {
      func total() {}
      func a() { total() }
      func b() { other.total() } // possible
    }""",
)
case(
    "a keyword is a name",
    "a.swift",
    "A.`default`",
    "enum A { static let `default` = 1 }\nf(.default) // possible",
)

case(
    "an import renames a type",
    "a.scala",
    "Cart",
    "class Cart",
    b="""import shop.Cart // possible
    import shop.{Line, Cart => Basket} // possible
    import shop.Cart as Trolley // possible
    def a(x: List[Basket]) = 1 // possible
    def b = Trolley.empty // possible
    def c[Cart](x: Cart) = 1
    @Cart def d = 1 // possible""",
)
case(
    "a case class has fields",
    "a.scala",
    "Cart.total",
    """case class Cart(total: Int) {
      def a = s"$total" // possible
      def b(total: Int = total) = // possible
        rows.map(_ => total)
      def c = copy(total = 1) // possible
      def d = pay(total = 1)
      def e = x match {
        case Some(total) => total
        case `total` => 1 // possible
        case _ => rows.map(total) // possible
      }
    }""",
)
case(
    "an enum has cases",
    "a.scala",
    "Size.Small",
    """enum Size { case Small, Large }
    def a = x match { case Small => 1 } // possible
    def b = Size.Small // possible""",
)
case(
    "a call of an object applies it",
    "a.scala",
    "Cart.apply",
    "object Cart { def apply() = 1 }\nval a = Cart() // possible\nval b = List()",
)
case(
    "a private method stays in its file",
    "a.scala",
    "A.go",
    "class A { private def go = 1 }\nobject A { a.go } // possible",
    b="val b = a.go",
)
case(
    "a package's method does not",
    "a.scala",
    "A.go",
    "class A { private[shop] def go = 1 }",
    b="val b = rows.map(a.go) // possible",
)

case(
    "a module has aliases",
    "a.ex",
    "Shop.Cart",
    "defmodule Shop.Cart do\nend\ndefmodule Other.Cart do\nend",
    b="""defmodule B do
      alias Shop.{Line, Cart} # possible
      alias Shop.Cart, as: Basket # possible
      @spec a(Cart.t()) :: term # possible
      def a(%Basket{}), do: 1 # possible
      def b, do: Basket.new() # possible
      def c, do: Shop.Cart.Line.new() # possible
    end
    defmodule C do
      alias Other.Cart
      def a, do: Cart.new()
      def b, do: Basket.new()
    end
    defimpl Size, for: Shop.Cart do # possible
    end""",
)
case(
    "a function is captured and named by atoms",
    "a.ex",
    "Cart.add",
    """defmodule Cart do
      @spec add(t) :: t
      def add(x), do: x
      def a, do: Enum.map(rows, &add/1) # possible
      def b(add), do: add
    end""",
    b="""defmodule B do
      alias Cart, as: Basket
      import Cart, only: [add: 1] # possible
      defdelegate add(x), to: Cart # possible
      def a, do: &Basket.add/1 # possible
      def b, do: apply(Cart, :add, [1]) # possible
      def c, do: Date.add(1)
      def d(kind), do: kind.add(1) # possible
      def e, do: ~H"<.add />" # possible
    end""",
)
case(
    "a module's own function hides all but an imported one",
    "a.ex",
    "Cart.add",
    "defmodule Cart do\ndef add(a, b), do: 1\nend",
    b="defmodule B do\ndef add(a), do: 1\ndef c, do: add(1)\nend",
    c="defmodule C do\nimport Cart\ndef add(a), do: 1\ndef c, do: add(1, 2) # possible\nend",
)
case(
    "an implementation is a module",
    "a.ex",
    "Size.of",
    "defimpl Size, for: Cart do\ndef of(cart), do: 1\nend",
    b="Size.of(1) # possible\nSize.Cart.of(1) # possible\nSize.Line.of(1)",
)
case(
    "what a quote defines is the using module's",
    "a.ex",
    "Base.__using__.go",
    "defmodule Base do\ndefmacro __using__(_) do\nquote do\ndefp go, do: 1\nend\nend\nend",
    b="defmodule B do\ndef a, do: go() # possible\nend",
)
case(
    "use runs a macro",
    "a.ex",
    "Base.__using__",
    "defmodule Base do\ndefmacro __using__(_), do: 1\nend",
    b="use Base # possible\nuse Other",
)
case(
    "a private function stays in its file",
    "a.ex",
    "A.go",
    "defmodule A do\ndefp go(x) when x > 0, do: 1\ndef a, do: go(1) # possible\nend",
    b="go(1)",
)
case(
    "an attribute is no function",
    "a.ex",
    "A.limit",
    "defmodule A do\n@limit 1\ndef a, do: @limit # possible\ndef b, do: limit()\nend",
)
case(
    "a type is no function",
    "a.ex",
    "A.size",
    """defmodule A do
      @type size :: integer
      @spec a(size) :: term # possible
      @spec b(size :: term) ::
              [A.size()] # possible
    end""",
)

case(
    "a field is a value",
    "a.lua",
    "M.tidy",
    "local M = {}\nfunction M.tidy() end\nreturn M",
    b="""local a = require("a")
    local clean = require("a").tidy -- possible
    defer(a.tidy) -- possible
    a["tidy"]() -- possible
    clean() -- possible
    local function f(tidy) return function() tidy() end end""",
)
case(
    "a table with a field of its own rules out another file's",
    "a.lua",
    "M.setup",
    "local M = {}\nfunction M.setup() end\nM.setup() -- possible\nreturn M",
    b="local M = {}\nfunction M.setup() end\nM.setup()\nreturn M",
    c="return setmetatable({}, { __index = require('a') })",
    d="""local first = require("a")
    local second = require("b")
    local third = require("c")
    first.setup() -- possible
    second.setup()
    third.setup() -- possible
    require("a").setup() -- possible
    require("b").setup()
    first.setup = nil -- possible""",
)
case("an alias is a definition too", "a.lua", "uv", "local uv = vim.uv\nuv.cwd() -- possible")
case(
    "a local stays in its scope",
    "a.lua",
    "tidy",
    """local function tidy()
      tidy() -- possible
    end
    local function f(tidy) tidy() end
    local function g()
      local tidy = tidy -- possible
      tidy()
    end
    other.tidy()
    return { run = tidy } -- possible""",
    b="tidy()",
)
case(
    "a local is declared ahead",
    "a.lua",
    "tidy",
    "local tidy\nlocal function f() tidy() end -- possible\nfunction tidy() end",
)
case(
    "a returned table goes by its name elsewhere",
    "cart.lua",
    "Cart",
    "local Cart = {}\nreturn Cart -- possible",
    b="""local Cart = require("cart") -- possible
    local function f() return Cart.new() end -- possible""",
    c="local Cart = {}\nCart.new()",
)
case(
    "a table has fields",
    "a.lua",
    "M.limit",
    "local M = {\nlimit = 1,\n}",
    b="print(a.limit) -- possible\na.limit = 2 -- possible\nf({ limit = 3 }) -- possible",
    c="local M = {}\nM.limit = 4",
)

case(
    "a function is an argument",
    "a.sh",
    "tidy",
    "tidy() { :; }",
    b="""trap tidy EXIT # possible
    trap 'stop; tidy' INT # possible
    complete -F tidy shop # possible
    steps=(build tidy) # possible
    export -f tidy # possible
    case $1 in build|tidy) "$1";; esac # possible
    f() { local tidy=1; tidy; } # possible
    echo "$tidy" 'all is tidy'""",
)
case(
    "a variable is expanded",
    "a.sh",
    "LIMIT",
    "setup() {\nLIMIT=1\nLIMIT=2 # possible\n}",
    b="""echo "${LIMIT:-1}" # possible
    echo $((LIMIT + 1)) # possible
    LIMIT=3 run # possible
    LIMIT""",
)
case(
    "a local hides a variable",
    "a.sh",
    "name",
    'name=1\nf() {\nlocal name="$name" # possible\necho "$name"\n}\ng() { echo "$name"; } # possible',
)
case("a dot is part of a name", "a.sh", "log.info", "log.info() { :; }", b="log.info 1 # possible\ninfo 2")


@pytest.mark.parametrize("title", CASES)
def test_uses(title):
    assert_marked(*CASES[title])


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.rb",
            "class A\nattr_reader :a, 'b'\nhas_many :c, through: :x\nscope :d, -> { 1 }\n"
            "define_method(:e?) { 1 }\nalias f e?\nend",
            "class:A class:A/property:a class:A/property:b class:A/property:c class:A/method:d"
            " class:A/method:e? class:A/method:f",
        ),
        ("a.rb", "P = Struct.new(:x)", "constant:P constant:P/property:x"),
        (
            "a.scala",
            "class A(val a: Int, b: Int)\nenum E { case B; case C(c: Int) }",
            "class:A class:A/property:a enum:E enum:E/enum_constant:B enum:E/class:C"
            " enum:E/class:C/property:c",
        ),
        (
            "a.swift",
            "protocol P { associatedtype A }\nenum E { case a, b }",
            "interface:P interface:P/type:A enum:E enum:E/enum_constant:a enum:E/enum_constant:b",
        ),
        (
            "a.ex",
            'defmodule A do\n@moduledoc "A"\n@a 1\n@a 2\ndefstruct [:b, c: :d]\nend',
            "module:A module:A/constant:a module:A/property:b module:A/property:c",
        ),
        (
            "a.sh",
            'a=1\nf() { local b=1; b=2; c=3; D=4; : "${E:=5}"; }',
            "constant:a function:f constant:D constant:E",
        ),
    ],
)
def test_a_query_for_uses_adds_definitions(path, text, expected):
    assert sorted(definitions(path, text)) == sorted(expected.split())


def test_a_lua_alias_of_a_required_function_is_followed_in_a_function_too():
    files = {
        "u.lua": "local M = {}\nfunction M.trim_it() end\nreturn M",
        "v.lua": """\
local u = require("u")
local t = u.trim_it -- possible
t() -- possible
local function go(self)
  local inner = require("u")
  local cut = inner.trim_it -- possible
  cut() -- possible
  local copy = self.trim_it -- possible
  print(copy)
end
cut()
""",
    }
    assert_marked(files, "u.lua", "M.trim_it")


@pytest.mark.parametrize("names", ["*%i[nick age]", "*%w[nick age]", "*[:nick, 'age']", ":nick, *%i[age]"])
def test_ruby_attributes_may_come_from_a_splat(names):
    text = f"class User\n  attr_accessor({names})\nend"
    assert list(definitions("a.rb", text)) == [
        "class:User",
        "class:User/property:nick",
        "class:User/property:age",
    ]


@pytest.mark.parametrize("owner", ["class", "module"])
@pytest.mark.parametrize("macro", ["attr_writer", "attr_accessor"])
def test_a_ruby_attribute_is_found_by_the_name_of_its_setter(owner, macro):
    graph = graph_of({"a.rb": f"{owner} Wallet\n  {macro} :pin\nend"})
    found = graph.linker.member(definition(graph, "a.rb", "Wallet"), "pin=")
    assert found == (definition(graph, "a.rb", "Wallet.pin"),)
