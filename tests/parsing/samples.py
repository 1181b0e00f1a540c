"""A tiny source file for each grammar, and the definitions in it as "lines kind symbol"."""

from textwrap import dedent
from typing import NamedTuple


class Sample(NamedTuple):
    source: str
    definitions: list[str]


def source(text: str) -> str:
    """An indented literal as a file, whose line 1 follows the opening quotes."""
    return dedent(text).removeprefix("\n")


def _sample(text: str, definitions: str) -> Sample:
    return Sample(source(text), source(definitions).strip().split("\n"))


_TYPESCRIPT = _sample(
    """
    export interface Shape {
      area(): number;
    }
    export type Id = string;
    enum Colour { Red }
    export abstract class Base<T> {
      constructor(private id: Id) {}
      abstract draw(): void;
      onClick = () => {};
    }
    namespace Geo.Flat {
      export const ORIGIN = 0;
      export function move(by: number): void;
      export function move(by: unknown) { const local = 1; }
    }
    export const parse = async <T,>(text: string): Promise<T> => load(text);
    declare const VERSION: string;
    """,
    """
    1-3 interface Shape
    2-2 prototype Shape.area
    4-4 type Id
    5-5 enum Colour
    6-10 class Base
    7-7 constructor Base.constructor
    8-8 prototype Base.draw
    9-9 method Base.onClick
    11-15 module Geo.Flat
    12-12 constant Geo.Flat.ORIGIN
    13-13 prototype Geo.Flat.move
    14-14 method Geo.Flat.move
    16-16 function parse
    17-17 constant VERSION
    """,
)

SAMPLES = {
    "bash": _sample(
        """
        export PREFIX=/usr
        count=0
        build() {
          local OUT=dist
        }
        function clean { rm -r dist; }
        """,
        """
        1-1 constant PREFIX
        3-5 function build
        6-6 function clean
        """,
    ),
    "c": _sample(
        """
        #define GUARD_H
        #define LIMIT 8
        #define MAX(a, b) \\
          ((a) > (b) ? (a) : (b))
        typedef struct { int x; } point_t;
        typedef void (*callback_t)(int);
        struct node { struct node *next; };
        enum colour { RED };
        static const char *names[] = {"red"};
        int count(void);
        static char **split(char *text) {
          int local = 0;
        }
        """,
        """
        2-2 constant LIMIT
        3-4 macro MAX
        5-5 type point_t
        6-6 type callback_t
        7-7 struct node
        8-8 enum colour
        9-9 constant names
        10-10 prototype count
        11-13 function split
        """,
    ),
    "cpp": _sample(
        """
        namespace geo {
        constexpr int kSides = 4;
        using Id = int;
        template <class T>
        class Box {
          Box() {}
          ~Box();
          T& get() const;
          bool operator<(const Box& other) { return true; }
        };
        template <class T> T& Box<T>::get() const {
          Lock guard(mutex);
        }
        char* NONNULL Tree::root(int n) { return top; }
        template <> struct Hash<Id> {};
        }
        """,
        """
        2-2 constant kSides
        3-3 type Id
        5-10 class Box
        6-6 method Box.Box
        7-7 prototype Box.~Box
        8-8 prototype Box.get
        9-9 method Box.operator<
        11-13 method Box.get
        14-14 method Tree.root
        15-15 struct Hash
        """,
    ),
    "csharp": _sample(
        """
        namespace Shop;
        public record Line(int Count);
        interface IPriced { decimal Price(); }
        enum Size { Small }
        public class Cart {
            const int Limit = 8;
            public int Count { get; set; }
            public Cart() {}
            [Obsolete]
            public void Add<T>(T item) { var local = 1; }
        }
        """,
        """
        2-2 class Line
        3-3 interface IPriced
        3-3 method IPriced.Price
        4-4 enum Size
        5-11 class Cart
        6-6 constant Cart.Limit
        7-7 property Cart.Count
        8-8 constructor Cart.Cart
        9-10 method Cart.Add
        """,
    ),
    "dart": _sample(
        """
        const limit = 3;
        typedef Id = String;
        mixin Priced { double price(); }
        class Cart {
          Cart.empty();
          final List<Id> items = [];
          int get count => items.length;
          @override
          String toString() {
            final local = 1;
          }
        }
        extension on int { int twice() => 2; }
        enum Size { small }
        void main()
        {}
        """,
        """
        1-1 constant limit
        2-2 type Id
        3-3 trait Priced
        3-3 prototype Priced.price
        4-12 class Cart
        5-5 constructor Cart.empty
        6-6 property Cart.items
        7-7 property Cart.count
        9-11 method Cart.toString
        13-13 extension int
        13-13 method int.twice
        14-14 enum Size
        14-14 constant Size.small
        15-16 function main
        """,
    ),
    "elixir": _sample(
        """
        defmodule Shop.Cart do
          @type t :: map
          @callback price(t) :: integer
          def add(cart, item) when is_map(cart) do
            local = item
          end
          defp empty, do: %{}
          defmacro with_cart(body), do: body
        end
        defprotocol Priced do
          def price(item)
        end
        """,
        """
        1-9 module Shop.Cart
        2-2 type Shop.Cart.t
        3-3 prototype Shop.Cart.price
        4-6 method Shop.Cart.add
        7-7 method Shop.Cart.empty
        8-8 macro Shop.Cart.with_cart
        10-12 interface Priced
        11-11 method Priced.price
        """,
    ),
    "go": _sample(
        """
        package shop
        const (
            Small = iota
            Large
        )
        var _ Priced = (*Cart)(nil)
        type Id = string
        type Priced interface { Price() int }
        type Cart[T any] struct{}
        func (c *Cart[T]) Add(item T) {
            const local = 1
        }
        func New() {}
        """,
        """
        2-5 constant Small
        2-5 constant Large
        7-7 type Id
        8-8 interface Priced
        8-8 prototype Priced.Price
        9-9 struct Cart
        10-12 method Cart.Add
        13-13 function New
        """,
    ),
    "graphql": _sample(
        """
        "Holds items."
        type Cart implements Node {
          items(first: Int = 1,
                size: Size): [Item!]
          type: Size @deprecated
        }
        extend enum Size { HUGE }
        union Found =
          | Cart
        query query { cart { ...Lines } }
        fragment Lines on Cart { type }
        """,
        """
        2-6 type Cart
        3-4 field Cart.items
        5-5 field Cart.type
        7-7 extension Size
        7-7 constant Size.HUGE
        8-9 type Found
        10-10 function query
        11-11 fragment Lines
        """,
    ),
    "java": _sample(
        """
        public class Cart {
          static final int LIMIT = 8;
          private int count;
          Cart() {}
          @Override
          public <T> void add(T item) { int local = 1; }
          enum Size { SMALL }
        }
        interface Priced { int price(); }
        record Line(int count) {}
        """,
        """
        1-8 class Cart
        2-2 constant Cart.LIMIT
        4-4 constructor Cart.Cart
        5-6 method Cart.add
        7-7 enum Cart.Size
        7-7 constant Cart.Size.SMALL
        9-9 interface Priced
        9-9 method Priced.price
        10-10 class Line
        """,
    ),
    "javascript": _sample(
        """
        const fs = require('fs');
        export const LIMIT = 8;
        const Button = ({ label }) => <b>{label}</b>;
        function* walk() { const local = 1; }
        class Cart {
          constructor() {}
          static async add() {}
          #clear = () => {};
        }
        exports.parse = function () {};
        module.exports = function create() {};
        Shape.prototype.area = function () {};
        res.send = function send() {};
        const api = { get() {}, put: function () {} };
        export default () => {};
        """,
        """
        2-2 constant LIMIT
        3-3 function Button
        4-4 function walk
        5-9 class Cart
        6-6 constructor Cart.constructor
        7-7 method Cart.add
        8-8 method Cart.#clear
        10-10 function parse
        11-11 function create
        12-12 method Shape.area
        13-13 method res.send
        14-14 constant api
        14-14 function api.get
        14-14 function api.put
        15-15 function default
        """,
    ),
    "kotlin": _sample(
        """
        const val LIMIT = 8
        typealias Id = String
        interface Priced
        enum class Size { SMALL }
        class Cart(val id: Id) {
            val count = 0
            constructor() : this("")
            companion object {
                fun empty() = Cart()
            }
        }
        object Registry
        fun <T> List<T>.second(): T {
            val local = 1
        }
        """,
        """
        1-1 constant LIMIT
        2-2 type Id
        3-3 interface Priced
        4-4 enum Size
        5-11 class Cart
        6-6 property Cart.count
        7-7 constructor Cart.constructor
        9-9 method Cart.empty
        12-12 class Registry
        13-15 function second
        """,
    ),
    "lua": _sample(
        """
        local util = require("util")
        local M = {}
        function M.load(name)
          local count = 0
        end
        function M:close() end
        M.open = function() end
        local function helper() end
        local other = function() end
        """,
        """
        2-2 constant M
        3-5 method M.load
        6-6 method M.close
        7-7 method M.open
        8-8 function helper
        9-9 function other
        """,
    ),
    "markdown": _sample(
        """
        # Guide
        Start here.
        ## Install v1.2
        ```sh
        # not a heading
        ```

        Usage
        -----
        Run it.""",
        """
        1-2 section Guide
        3-7 section Install v1.2
        8-10 section Usage
        """,
    ),
    "objective-c": _sample(
        """
        typedef NS_OPTIONS(NSUInteger, Size) { SizeSmall = 1 };
        @protocol Priced
        - (int)price;
        @end
        @interface Cart : NSObject {
          int _count;
        }
        @property (copy) void (^onChange)(void);
        @end
        @implementation Cart (Loud)
        + (void)shout:(id)words at:(int)volume {
          int local = 1;
        }
        @end
        """,
        """
        1-1 enum Size
        1-1 constant Size.SizeSmall
        2-4 interface Priced
        3-3 prototype Priced.price
        5-9 class Cart
        6-6 variable Cart._count
        8-8 property Cart.onChange
        10-14 extension Cart
        11-13 method Cart.shout
        """,
    ),
    "php": _sample(
        """
        <?php
        namespace Shop;
        define('DEBUG', true);
        interface Priced {}
        trait Counts {}
        enum Size { case Small; }
        class Cart {
            const LIMIT = 8;
            public function __construct() {}
            public static function add($item) { $local = 1; }
        }
        function total() {}
        """,
        """
        3-3 constant DEBUG
        4-4 interface Priced
        5-5 trait Counts
        6-6 enum Size
        6-6 constant Size.Small
        7-11 class Cart
        8-8 constant Cart.LIMIT
        9-9 constructor Cart.__construct
        10-10 method Cart.add
        12-12 function total
        """,
    ),
    "protobuf": _sample(
        """
        package shop;
        message Cart {
          enum Size { SMALL = 0; }
          map<string, Item> items = 1 [(rule) = { least: 1 }];
          oneof owner { string message = 2; }
          option (kept) = { days: 1 };
        }
        service Till {
          rpc Pay(Cart) returns (stream Cart) {}
        }
        """,
        """
        2-7 message Cart
        3-3 enum Cart.Size
        3-3 constant Cart.Size.SMALL
        4-4 field Cart.items
        5-5 field Cart.owner
        5-5 field Cart.message
        8-10 interface Till
        9-9 method Till.Pay
        """,
    ),
    "python": _sample(
        """
        LIMIT: int = 8
        type Id = str
        double = lambda x: 2 * x
        class Cart:
            @property
            def count(self):
                local = 1
                def inner(): ...
        async def load():
            "Loads it."
        """,
        """
        1-1 constant LIMIT
        2-2 type Id
        3-3 function double
        4-8 class Cart
        6-8 method Cart.count
        8-8 function Cart.count.inner
        9-10 function load
        """,
    ),
    "ruby": _sample(
        """
        module Shop
          LIMIT = 8
          class Store::Cart < Base
            def initialize; end
            def self.build; end
            def empty?
              local = 1
            end
            def <=>(other) = 0
          end
        end
        """,
        """
        1-11 module Shop
        2-2 constant Shop.LIMIT
        3-10 class Shop.Store.Cart
        4-4 constructor Shop.Store.Cart.initialize
        5-5 method Shop.Store.Cart.build
        6-8 method Shop.Store.Cart.empty?
        9-9 method Shop.Store.Cart.<=>
        """,
    ),
    "rust": _sample(
        """
        const LIMIT: usize = 8;
        type Id = u32;
        pub struct Cart<T>(T);
        enum Size { Small }
        trait Priced { fn price(&self) -> u32; }
        impl<T> Priced for &Cart<T> {
            type Output = u32;
            fn price(&self) -> u32 { let local = 1; local }
        }
        macro_rules! cart { () => {}; }
        mod parse;
        pub async fn load() {}
        """,
        """
        1-1 constant LIMIT
        2-2 type Id
        3-3 struct Cart
        4-4 enum Size
        5-5 trait Priced
        5-5 prototype Priced.price
        6-9 extension Cart
        8-8 method Cart.price
        10-10 macro cart
        12-12 function load
        """,
    ),
    "scala": _sample(
        """
        trait Priced { def price: Int }
        case class Cart(id: Int)
        object Cart {
          type Id = Int
          val limit = 8
          def empty: Cart =
            val local = 1
            Cart(local)

          /** Not part of `empty`. */
          def +(other: Cart) = other
        }
        enum Size { case Small }
        """,
        """
        1-1 trait Priced
        1-1 prototype Priced.price
        2-2 class Cart
        3-12 module Cart
        4-4 type Cart.Id
        5-5 property Cart.limit
        6-8 method Cart.empty
        11-11 method Cart.+
        13-13 enum Size
        """,
    ),
    "sql": _sample(
        """
        create table shop."Carts" (
          id numeric(9, 2),
          primary key (id)
        );
        alter table carts add column note text;
        create unique index by_id on carts (id);
        create or replace function total() returns int as $$
          begin create temp table seen (a int); return 1; end;
        $$ language plpgsql;
        create trigger on_pay after insert on carts begin
          select case when 1 then 2 end;
        end;
        create view big as select 1;
        """,
        """
        1-4 table shop.Carts
        2-2 column shop.Carts.id
        5-5 extension carts
        5-5 column carts.note
        6-6 index by_id
        7-9 function total
        10-12 trigger on_pay
        13-13 view big
        """,
    ),
    "swift": _sample(
        """
        let limit = 8
        typealias Id = String
        protocol Priced { func price() -> Int }
        enum Size { case small }
        struct Cart {
            var count: Int { 0 }
            init(id: Id) {}
            static func == (a: Cart, b: Cart) -> Bool { true }
        }
        extension Shop.Cart: Priced {
            func price() -> Int { let local = 1; return local }
        }
        actor Store {}
        """,
        """
        1-1 constant limit
        2-2 type Id
        3-3 interface Priced
        3-3 prototype Priced.price
        4-4 enum Size
        5-9 struct Cart
        6-6 property Cart.count
        7-7 constructor Cart.init
        8-8 method Cart.==
        10-12 extension Shop.Cart
        11-11 method Shop.Cart.price
        13-13 class Store
        """,
    ),
    "terraform": _sample(
        """
        variable "region" {}
        locals {
          prefix = "shop"
        }
        data "aws_ami" "base" {}
        resource "aws_s3_bucket" "logs" {
          output "nested" {}
        }
        module "net" {}
        output "id" {}
        """,
        """
        1-1 variable var.region
        3-3 constant local.prefix
        5-5 data data.aws_ami.base
        6-8 resource aws_s3_bucket.logs
        9-9 module module.net
        10-10 output output.id
        """,
    ),
    "tsx": Sample(
        _TYPESCRIPT.source + "export const Icon: FC<Props> = () => <svg />;\n",
        [*_TYPESCRIPT.definitions, "18-18 function Icon"],
    ),
    "typescript": _TYPESCRIPT,
    "zig": _sample(
        """
        const std = @import("std");
        pub const limit = 3;
        pub const Cart = struct {
            count: u8,
            pub fn add(self: *Cart) void {
                const local = 1;
            }
        };
        const Failure = error{Full};
        fn List(comptime T: type) type {
            return struct { first: T };
        }
        test "adds" {}
        """,
        """
        2-2 constant limit
        3-8 struct Cart
        4-4 property Cart.count
        5-7 method Cart.add
        9-9 enum Failure
        9-9 constant Failure.Full
        10-12 type List
        11-11 property List.first
        13-13 test adds
        """,
    ),
}
