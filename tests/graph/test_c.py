import pytest

from tests.graph.marks import assert_marked, definitions
from tests.graph.sources import definition, graph_of, incoming, targets, users

RING_H = """#ifndef RING_H
#define RING_H
typedef struct ring { int head; struct ring *next; void (*on_full)(void); } ring_t;
struct queue { int head; ring_t first, all[4]; };
ring_t *ring_new(void);
extern int ring_count;
#endif"""


def with_ring(text):
    return {"ring.h": RING_H, "a.c": f'#include "ring.h"\n{text}'}


def lines_using(files, path, name, certain=True):
    """The lines of a.c, without its include."""
    places = (one.split(":") for one in users(graph_of(files), path, name, certain))
    return sorted(int(line) - 1 for file, line in places if file == "a.c")


def test_definitions():
    text = """#ifndef SHOP_H
        #define SHOP_H
        #define HAS_TAX
        #define TWICE(x) (2 * (x))
        typedef struct { int x; union { int cents; float ratio; }; } point;
        typedef void (*listener)(int), *handle;
        enum state { OPEN, CLOSED = 2 };
        enum { LOOSE };
        struct cart;
        struct { int verbose; } options;
        int count, limit = 9, (*hooks[4])(void);
        int total(void);
        void (*handler_of(int signal))(int) { int local; return 0; }
        int old(a, b) int a; char *b; { return a; }
        #endif"""
    assert list(definitions("shop.h", text)) == [
        "type:point",
        "type:point/field:x",
        "type:point/field:cents",
        "type:point/field:ratio",
        "type:listener",
        "type:handle",
        "enum:state",
        "enum:state/enum_constant:OPEN",
        "enum:state/enum_constant:CLOSED",
        "enum_constant:LOOSE",
        "variable:options",
        "struct:options/field:verbose",
        "variable:count",
        "constant:limit",
        "variable:hooks",
        "prototype:total",
        "function:handler_of",
        "function:old",
        "constant:HAS_TAX",
        "macro:TWICE",
    ]


def test_a_header_and_its_source_are_two_modules():
    graph = graph_of({"ring.c": '#include "ring.h"', "ring.h": "", "alone.h": ""})
    assert [unit.moniker()[-1][1] for unit in graph.units(["ring.c", "ring.h", "alone.h"])] == [
        "ring",
        "ring.h",
        "alone",
    ]
    assert users(graph, "ring.h", "ring.h") == ["ring.c:1"]
    assert users(graph, "ring.c", "ring") == []
    source = graph.unit("ring.c")
    assert source.resolver.import_target(source, source.facts.imports[0]) == graph.unit("ring.h").moniker()


def test_targets_as_written():
    assert set(targets("a.c", "#include <sys/time.h>\nvoid f(void) { f(); g(); }")) == {
        "imports_module sdk:c/path:sys/path:time",
        "calls lang:c/module:a/function:f",
        "calls lang:c/module:a/function:g",
    }


def test_an_include_leads_to_the_nearest_header():
    files = {
        "net/include/net/util.h": "",
        "db/util.h": "",
        "db/a.c": '#include "util.h"',
        "db/b.c": "#include <net/util.h> // certain",
        "net/src/a.c": '#  include "../include/net/util.h" // certain',
        "net/src/b.c": '#include "util.h" // certain',
        "net/src/windows.c": '#include "Net\\util.h" // certain',
        "tools/a.c": '#include "util.h" // possible',
    }
    assert_marked(files, "net/include/net/util.h", "util")


def test_a_standard_header_is_not_the_repositorys_namesake():
    files = {"lib/time.h": "", "a.c": "#include <time.h>", "b.c": '#include "time.h" // certain'}
    assert_marked(files, "lib/time.h", "time")


def test_a_prototype_and_its_definitions_are_one_function():
    files = {
        "clock.h": "long now(void);",
        "all.h": '#include "clock.h"\n#include "all.h"',
        "unix.c": '#include "all.h"\nlong now(void) { return 1; }',
        "windows.c": '#include "clock.h"\nlong now() { return 2; }',
        "a.c": '#include "all.h"\nvoid f(void) { now(); }',
        "b.c": "extern long now(void);\nvoid g(void) { now(); }",
    }
    graph = graph_of(files)
    declared = definition(graph, "clock.h", "now")
    every = declared.unit.resolver.declarations(declared)
    assert [one.unit.path for one in every] == ["unix.c", "windows.c", "b.c", "clock.h"]
    uses = {(use.kind, use.source.unit.path, use.certain) for one in every for use in incoming(graph, one)}
    assert uses == {
        *(("calls", path, True) for path in ("a.c", "b.c")),
        *(("declares", path, True) for path in ("windows.c", "b.c", "clock.h")),
    }


def test_two_libraries_keep_their_namesakes_apart():
    files = {
        "one/text.h": "int trim(void);",
        "one/text.c": '#include "text.h"\nint trim(void) { return 1; }',
        "one/a.c": '#include "text.h"\nint f(void) { return trim(); } // certain',
        "two/text.h": "int trim(void);",
        "two/text.c": '#include "text.h"\nint trim(void) { return 2; }',
        "two/a.c": '#include "text.h"\nint f(void) { return trim(); }',
    }
    assert_marked(files, "one/text.c", "trim")


def test_a_static_function_is_its_files_own():
    files = {
        "a.c": "static void reset(void) {}\nvoid f(void) { reset(); } // certain",
        "b.c": "static void reset(void) {}\nvoid g(void) { reset(); }",
        "c.c": "void h(void) { reset(); }",
    }
    assert_marked(files, "a.c", "reset")
    files["c.c"] = '#include "a.c"\nvoid h(void) { reset(); } // certain'
    assert_marked(files, "a.c", "reset")


def test_a_fragment_may_use_what_its_includer_has():
    files = {
        "a.c": 'static void reset(void) {}\n#include "part.h"',
        "part.h": "void f(void) { reset(); } // possible",
    }
    assert_marked(files, "a.c", "reset")


def test_a_table_in_a_fragment_uses_functions():
    files = {
        "commands.h": "void get(void);",
        "commands.def": '#include "commands.h"\nstruct command all[] = { { "get", get } }; // certain',
    }
    assert_marked(files, "commands.h", "get")
    assert [unit.moniker()[-1][1] for unit in graph_of(files).units(files)] == ["commands", "commands.def"]


def test_a_function_is_used_without_a_prototype_and_as_a_value():
    files = {
        "clock.c": """int tick(void) { return 0; }
            struct hooks all = { .run = tick }; // certain
            int (*table[])(void) = { &tick, 0 }; // certain
            void start(void) { every(1, tick); // certain
                int (*run)(void) = ok ? tick : 0; // certain
                (*tick)(); // certain
                all.tick(); goto tick; tick: puts("tick"); /* tick */
                { int tick = 1; tick++; }
                tick(); } // certain
            void other(int tick) { use(tick); }
            MODULE_INIT(tick); // certain
            EXPORT_SYMBOL(tick) // certain""",
        "a.c": """void f(void) { tick(); } // possible
            void g(void) { extern int tick(void); } // possible""",
    }
    assert_marked(files, "clock.c", "tick")


def test_a_global_variable_is_read_and_written():
    files = with_ring("int f(void) { ring_count = 1;\n return ring_count; }")
    graph = graph_of(files | {"ring.c": '#include "ring.h"\nint ring_count;'})
    uses = incoming(graph, definition(graph, "ring.c", "ring_count"))
    assert {(use.line, use.kind, use.certain) for use in uses} == {(2, "writes", True), (3, "reads", True)}


@pytest.mark.parametrize(
    "code",
    [
        "ring_t *all[4];",
        "typedef ring_t *ring_ptr;",
        "struct box { const ring_t *inner; };",
        "int f(void (*visit)(ring_t *));",
        "int f(void visit(ring_t *), ...);",
        "void f(void *p) { use((ring_t *)p); }",
        "void f(void) { malloc(sizeof(ring_t)); }",
        "void f(void) { va_arg(list, ring_t *); }",
        "void f(void) { use(&(ring_t){0}); }",
        "void f(void) { ring_t *ring_t2, other; }",
        "void f(void) { UNUSED_ATTR ring_t *ring; }",
        "void f(void) { _Generic(x, ring_t *: 1, default: 0); }",
        "#define NEW_RING() malloc(sizeof(ring_t))",
        "static LIST_OF(ring_t) all;",
    ],
)
def test_a_typedef_is_used_wherever_a_type_can_stand(code):
    assert lines_using(with_ring(code), "ring.h", "ring_t") == [1]


def test_a_tag_is_not_a_function_or_a_variable_of_its_name():
    files = {
        "file.h": "struct stat { int size; };\nint stat(void);",
        "opaque.h": "struct stat; // certain\nvoid show(struct stat *); // certain",
        "a.c": """#include "file.h"
            void f(int stat2) { struct stat stat; // certain
                use(stat); }
            void g(void) { stat(); }""",
    }
    assert_marked(files, "file.h", "stat")


def test_an_opaque_type_is_one_with_its_body():
    files = {
        "db.h": "typedef struct db db;",
        "db.c": '#include "db.h"\nstruct db { int size; };\nint f(db *d) { return d->size; } // certain',
        "a.c": '#include "db.h"\ndb *shared;',
    }
    assert_marked(files, "db.c", "db.size")
    assert "a.c:2" in users(graph_of(files), "db.c", "db")


@pytest.mark.parametrize(
    "code",
    [
        "int f(ring_t *r) { return r->head; }",
        "int f(struct ring r[]) { return r[0].next->head; }",
        "int f(struct queue *q) { return (*q).all[1].head; }",
        "int f(void *p) { return ((ring_t *)p)->head; }",
        "int f(void) { return ring_new()->head; }",
        "int f(void) { ring_t *r; return (r = ring_new())->head; }",
        "int f(r) ring_t *r; { return r->head; }",
        "ring_t all[] = { [0] = { .head = 1 } };",
        "ring_t all[] = { { .head = 1 } };",
        "struct queue q = { .first = { .head = 1 } };",
        "struct queue q = { .first.head = 1 };",
        "void f(ring_t *r) { *r = (ring_t){ .head = 1 }; }",
        "int at = offsetof(ring_t, head);",
        "void *f(int *p) { return container_of(p, struct ring, head); }",
        "int f(void *p) { return container_of(p, ring_t, next)->head; }",
        "typedef ring_t *ring_ptr; int f(ring_ptr r) { return r->head; }",
        "struct { ring_t *ring; } state; int f(void) { return state.ring->head; }",
        "int f(void) { struct { ring_t *ring; } local; return local.ring->head; }",
        "void f(ring_t *r) { FOR_EACH(r, all) { use(r->head); } }",
    ],
)
def test_a_field_is_found_through_types(code):
    files = with_ring(code)
    assert lines_using(files, "ring.h", "ring_t.ring.head") == [1]
    assert lines_using(files, "ring.h", "queue.head", certain=False) == []


def test_a_field_of_an_unknown_type_is_possible():
    text = """#define HEAD(r) ((r)->head) // possible
        #define GET(r, head) ((r)->head)
        int f(void) { return FIRST(all)->head; } // possible
        void g(void) { LIST_REMOVE(all, head); } // possible
        int i(ring_t *r) { return (r + 1)->head; } // possible
        int h(int head, struct queue *q) { return head + q->head; }"""
    assert_marked(with_ring(text), "ring.h", "ring_t.ring.head")


def test_a_field_that_a_macro_declares_is_still_used():
    files = {
        "a.h": "#define FIELDS struct loop *loop;\nstruct loop { int time; };\nstruct timer { FIELDS };",
        "a.c": '#include "a.h"\nint f(struct timer *t) { return t->loop->time; } // possible',
    }
    assert_marked(files, "a.h", "loop.time")


def test_a_macro_is_used_in_directives_and_in_code():
    files = {
        "a.h": "#define LIMIT 4",
        "a.c": """#include "a.h"
            #if defined(LIMIT) && OTHER // certain
            #elif LIMIT > 2 // certain
            #error LIMIT is wrong
            #endif
            #define TWICE (2 * LIMIT) // certain
            #define OWN(LIMIT) (LIMIT)
            struct s { int bits : LIMIT; // certain
                char name[LIMIT]; }; // certain
            enum { MOST = LIMIT }; // certain
            void f(int x) { switch (x) { case LIMIT: break; } // certain
                puts("at " LIMIT " most"); } // certain
            void g(void) { int count LIMIT = 0; } // certain
            #undef LIMIT // certain""",
        "elsewhere.h": "int all[LIMIT]; // possible",
    }
    assert_marked(files, "a.h", "LIMIT")


def test_a_default_macro_may_have_been_overridden():
    files = {"a.c": "#ifndef SIZE // possible\n#define SIZE 4\n#endif\nint all[SIZE]; // possible"}
    assert_marked(files, "a.c", "SIZE")


def test_a_macros_body_uses_what_it_spells():
    files = {
        "a.c": """void fail(void) {}
            #define CHECK(x) do { /* why */ \\
                if (!(x)) fail(); } while (0) // certain
            #define OTHER(s) s.fail("fail")"""
    }
    assert_marked(files, "a.c", "fail")


def test_a_pasted_name_is_possible():
    files = {
        "a.c": """void on_open(void) {} void on_close(void) {} void open_hook(void) {}
            #define HANDLER(event) on_##event // possible
            #define HOOK(event) event ## _hook
            void (*all[])(void) = { HANDLER(open), HOOK(open) };"""
    }
    assert_marked(files, "a.c", "on_open")
    graph = graph_of(files)
    assert users(graph, "a.c", "open_hook", certain=False) == ["a.c:3"]
    assert users(graph, "a.c", "on_close", certain=False) == []


def test_an_enums_constant_needs_no_qualifier():
    files = {
        "a.h": "struct job { enum state { IDLE, BUSY } state; };",
        "a.c": '#include "a.h"\nint all[] = { [BUSY] = 1 }; // certain',
    }
    assert_marked(files, "a.h", "job.state.BUSY")


def test_every_branch_counts():
    text = """int poll_once(void) { return 0; }
        #ifdef _WIN32
        int run(HANDLE h) { poll_once(); // certain
        #else
        int run(int fd) { poll_once(); // certain
        #endif
        #if A
            if (poll_once()) { // certain
        #elif B
            if (!poll_once()) { // certain
        #endif
            } }
        #if 0
        not code, but poll_once( // certain
        #endif
        int last(void) { return poll_once(); } // certain"""
    assert_marked({"a.c": text}, "a.c", "poll_once")
    assert list(definitions("a.c", text)) == ["function:poll_once", "function:run", "function:last"]


def test_a_variable_has_the_types_of_all_branches():
    text = """void f(void) {
        #ifdef FAST
            ring_t *all;
        #else
            struct queue *all;
        #endif
            use(all->head); } // possible"""
    assert_marked(with_ring(text), "ring.h", "ring_t.ring.head")


def test_a_typedef_has_the_types_of_all_branches():
    text = """#ifdef FAST
        typedef ring_t store;
        #else
        typedef struct queue store;
        #endif
        int f(store *s) { return s->head; } // possible"""
    assert_marked(with_ring(text), "ring.h", "ring_t.ring.head")
    assert_marked(with_ring(text), "ring.h", "queue.head")
    assert lines_using(with_ring(text), "a.c", "store") == [6]


def test_headers_may_repeat_a_typedef():
    files = {
        "a.h": "typedef struct db db_t;",
        "b.h": "typedef struct db db_t;",
        "a.c": '#include "a.h"\n#include "b.h"\ndb_t *shared;',
    }
    assert "a.c:3" in users(graph_of(files), "a.h", "db_t")


def test_a_macro_that_is_hidden_from_the_grammar_is_still_used():
    files = {"a.h": "#define SHOP_API extern\nSHOP_API int total(void); // certain"}
    assert_marked(files, "a.h", "SHOP_API")


@pytest.mark.parametrize("path", ["a.c", "a.cc"])
def test_a_macro_may_stand_for_a_functions_head(path):
    text = """#include "a.h"
        int WRAP(open)(int fd) { return fd; } // certain
        WRAP(close) {} // certain
        static WRAP(read) {} // certain"""
    assert_marked({"a.h": "#define WRAP(name) wrapped_##name", path: text}, "a.h", "WRAP")
