"""SQL, Protocol Buffers and GraphQL, which have readers in place of grammars."""

import pytest

from codetray.graph.units import Definition
from codetray.parsing.syntax import only_facts
from tests.graph.marks import assert_marked, definitions
from tests.graph.sources import definition, graph_of, incoming


@pytest.mark.parametrize(
    "use",
    [
        "SELECT * FROM ORDER_LINES;",
        'select * from shop."order_lines";',
        "UPDATE [dbo].[Order_Lines] SET a = 1",
        "insert into `order_lines` values ('it\\'s');",
        "create table t (a int references order_lines (id));",
        "MERGE order_lines t USING (VALUES (1)) s (a) ON 1 = 1 OPTION (WHATEVER);",
        "create function f() returns int as $$ begin perform 1 from order_lines; end $$;",
        "create function f() returns int as 'select 1 from order_lines' language sql;",
        "do $x$ declare r order_lines%rowtype; begin end $x$;",
        "IF OBJECT_ID(N'dbo.order_lines') IS NULL PRINT 'C:\\'",
        "select 1 from `acme-data.shop.order_lines`;",
        "/* a /* b */ it's over */ select 'a' from order_lines;",
        "/* see old/*.sql */ select 1 from order_lines;",
        "{# it's a model #} select 'a' from order_lines;",
        "select q'[it's]' from order_lines where a = 'b';",
        "select 1 from `a`; # it's MySQL\nselect 'a' from order_lines;",
        "select 1 from\N{NO-BREAK SPACE}order_lines;",
        "comment on table t is $$it's$$; select 'a' from order_lines;",
    ],
)
def test_every_use_of_a_table_counts_whatever_the_dialect(use):
    other = "select 'order_lines', @order_lines; /* order_lines */"
    files = {"a.sql": "CREATE TABLE Order_Lines (id int);", "b.sql": f"{use} -- possible\n{other}"}
    assert_marked(files, "a.sql", "Order_Lines")


@pytest.mark.parametrize(
    "script",
    [
        "CREATE PROC pay AS\nSELECT 1; CREATE TABLE #t (a int);\nSELECT 2\nGO\n",
        "ALTER PROCEDURE pay @a int AS\nSELECT 1;\nSELECT 2\nGO\n",
        "create procedure pay is n number;\nbegin null;\nend;\n/\n",
        "DELIMITER $$\nCREATE DEFINER=`a`@`b` PROCEDURE pay() BEGIN IF 1 THEN SET a = 1; END IF;\nEND$$\n",
        "create procedure pay() as $a$ begin\nexecute $b$;$b$; end\n$a$;\n",
        "create procedure pay() begin atomic\nselect case when a then 1 end;\nend;\n",
    ],
)
def test_a_routine_ends_where_its_dialect_ends_it(script):
    symbols = only_facts(script + "select 3;\ncreate view later as select 1;", "sql").symbols[1:]
    assert [one.name for one in symbols] == ["pay", "later"]
    assert symbols[0].end_line == 3


def test_keys_and_privileges_are_no_columns_or_tables():
    script = """GRANT CREATE TABLE TO clerk;
    CREATE TABLE t (key text, "check" int, KEY by_key (key), UNIQUE KEY (key), CHECK (1));
    ALTER TABLE t ADD CONSTRAINT c CHECK (1), ADD a int, RENAME COLUMN a TO b;"""
    assert list(definitions("a.sql", script)) == [
        "table:t",
        *(f"table:t/{one}" for one in ("column:key", "column:check", "index:by_key", "column:a", "column:b")),
    ]


def test_a_new_name_and_a_macro_of_dbt_are_definitions():
    script = """alter table a rename to b; alter table b rename c to member; alter index i rename to j;
    {%- macro in_cents(price) %} create table {{ price }} (n int); {% endmacro %}"""
    assert list(definitions("a.sql", script)) == ["table:b", "table:b/column:member", "macro:in_cents"]


def test_what_several_migrations_create_is_one_thing_within_a_schema():
    names = {"1.sql": "pay", "2.sql": "public.pay", "3.sql": "audit.pay"}
    graph = graph_of({path: f"create function {name}() returns int;" for path, name in names.items()})
    first = definition(graph, "1.sql", "pay")
    assert [one.unit.path for one in first.unit.resolver.declarations(first)] == ["1.sql", "2.sql"]


@pytest.mark.parametrize(
    ("head", "row", "tail"),
    [
        ("", "INSERT INTO towns (id, name) VALUES (1, 'O''Neill; create table x');\n", ""),
        ("INSERT INTO `towns` VALUES ", "(1,'O\\'Neill',NULL),\n", "(2,'',NULL);\n"),
        ("COPY towns (id, name) FROM stdin; \r\n", "1\tO'Neill street\n", "\\.\n"),
    ],
)
def test_the_data_of_a_dump_is_not_read(head, row, tail):
    facts = only_facts(head + row * 9_000 + tail + "create view later as select 1;", "sql")
    assert [one.name for one in facts.symbols[1:]] == ["later"]
    assert 1 <= len(facts.references) < 10


def test_every_use_of_a_message_counts():
    user = """message Order {
      repeated shop.v1.Money prices = 1; // possible
      map<string, Money> by_name = 2; // possible
      oneof paid { Money.Unit unit = 3; } // possible
      string note = 4 [json_name = "Money"]; // Money
    }
    extend Money { int32 cents = 9; } // possible
    service Till { rpc Pay(Order) returns (stream Money); } // possible"""
    assert_marked({"a.proto": "message Money {}", "b.proto": user}, "a.proto", "Money")


def test_every_use_of_a_graphql_type_counts():
    user = '''"""
    Money
    """
    type Order implements Money { # possible
      total(at: Money = 1): Int # possible
      all: [Money!]! # possible
    }
    union Found = Order | Money # possible
    extend type Money { cents: Int } # possible
    query Q($least: Money) { # possible
      order { ... on Money { cents } } # possible
    }'''
    assert_marked({"a.graphql": "type Money", "b.gql": user}, "a.graphql", "Money")


def test_a_graphql_field_is_used_by_selections_but_not_by_other_declarations():
    user = """type Order { total(cents: Int): Int, cents: Int }
    query Q($cents: Int) {
      a: cents # possible
      pay(with: { cents: 1 }) # possible
    }"""
    assert_marked({"a.graphql": "type Money { cents: Int }", "b.gql": user}, "a.graphql", "Money.cents")


@pytest.mark.parametrize(
    ("path", "user", "text"),
    [
        ("api/shop/money.proto", "api/till.proto", 'import public "shop/money.proto";'),
        ("api/money.graphql", "api/till.graphql", '#import "./money.graphql"'),
        ("db/money.sql", "db/all.sql", "\\ir money.sql"),
        ("db/Big Tables/money.sql", "db/run/all.sql", ':r "..\\Big Tables\\money.sql"'),
        ("models/base/money.sql", "models/till.sql", "select * from {{ ref('money') }}"),
    ],
)
def test_an_import_is_a_use_of_its_file(path, user, text):
    graph = graph_of({path: "", user: text})
    assert [use.source.unit.path for use in incoming(graph, Definition(graph.unit(path)))] == [user]
