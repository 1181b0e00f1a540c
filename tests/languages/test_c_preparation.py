import re
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from codetray.languages.c import plain
from codetray.languages.c.preparation import prepare
from tests.graph.marks import definitions


def names(path, text):
    return " ".join(one.rpartition(":")[2] for one in definitions(path, text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("SHOP_API int total(void);", "total"),
        ("SHOP_API cart_t * SHOP_CALL cart_new(void) NOTHROW NONNULL(1);", "cart_new"),
        ("static BOOL WINAPI OnEvent(_In_ DWORD kind, OUT LPVOID data) { return 0; }", "OnEvent"),
        ("static int __init start(char __user *name) { return 0; }", "start"),
        ("PUBLIC(cart_t *) cart_new(void);", "cart_new"),
        ("\nDEPRECATED(int total(void));", "total"),
        ("int (total)(void);", "total"),
        ("ZEXTERN int ZEXPORT inflate OF((z_streamp stream, int flush));", "inflate"),
        ("typedef void (CALLBACK *listener)(int);", "listener"),
        ("typedef void(listener)(void *data), other(_Atomic size_t *count);", "listener other"),
        ("int count SECTION() = 1;", "count"),
        ("static int count ALIGNED(8) = 1;", "count"),
        ("struct PACKED point { int x; };", "point x"),
        ("typedef struct { int x; } __packed point;", "point x"),
        ("struct timer { HANDLE_FIELDS\n int due; PRIVATE_FIELDS };", "timer due"),
        ("struct timer { TAILQ_ENTRY(timer) link; HASH_MAP(int, char *) names; };", "timer link names"),
        ("BEGIN_DECLS\nint total(void);\nEND_DECLS", "total"),
        ("DEFINE_LIST(a, int)\nDEFINE_LIST(b, char *)\nint total(void);", "total"),
        ("static DEFINE_MUTEX(lock);\nint total(void);", "total"),
        ("enum e { A DEPRECATED = 1, MORE(X) B,\n#define X 1\n C };", "e A B C X"),
        ("int all[] = {\n#include <all.inc>\n 1 };\nint total(void);", "all total"),
        ("#define HALF(x) /* a */ (x) / \\\n 2 // b\nint total(void);", "total HALF"),
        ("#if A\nint left;\n#else\nint right;\n#endif", "left right"),
        ("#if A\nlong\n#else\nint\n#endif\ntotal(void);", "total"),
        ("#if 0\nint old(void) {\n#else\nint new(void) {\n#endif\n}", "new"),
        ("void f(void) { TRY { a(); } CATCH(e) { b(); } END_TRY }\nint total(void);", "f total"),
        ("void f(void) { list_for_each(a, b) use(a); }\nint total(void);", "f total"),
    ],
)
def test_macros_hide_no_definition_in_c(text, expected):
    assert names("a.c", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("class SHOP_API Cart final : public Base { int size GUARDED_BY(mutex); };", "Cart size"),
        ("class ALIGNED(8) SHOP_API URL { INLINE URL(int) NOEXCEPT; INLINE ~URL(); };", "URL URL ~URL"),
        (
            "struct A { Q_OBJECT\n Q_PROPERTY(int a READ a)\n public slots: void b(); signals: void c(); };",
            "A b c",
        ),
        ("struct A { DISALLOW_COPY(A); int size() const OVERRIDE; };", "A size"),
        ("struct A { MOCK_METHOD(int, size, (), (const)); int b; };", "A b"),
        ("NAMESPACE_BEGIN\ntemplate <class T> NODISCARD T *make();\nNAMESPACE_END", "make"),
        ("namespace shop VISIBLE { SHOP_API std::vector<int> all(); }", "all"),
        ("NAMESPACE_BEGIN\nclass Cart;\nclass SHOP_API Bag;\nNAMESPACE_BEGIN\nenum class E : int;", ""),
        ("extern template class Box<int>;\ntemplate int total<1>(Cart);", ""),
        ("BENCHMARK(Total)->Range(1, 8);\nint total();", "total"),
        ("template <class T> using Plain DEPRECATED() = Box<T>;", "Plain"),
        ("struct A { void add(Key &&key CAPTURED_BY(this)) {} const ElfW(Sym) *find(); };", "A add find"),
        ("template <class T, class = If<Small<T>{} && Plain<T>::value>> void add(T) {}", "add"),
        ("template <> Log &Log::operator<< <int>(int v) {}", "operator<<"),
        ("Factory make __attribute__((weak)) = Default;", "make"),
        (
            "void f() { LIB_TRY { a(); } LIB_CATCH { b(); } if CONSTEXPR (c) {} else {} }\nint total();",
            "f total",
        ),
        ("struct A { operator shop::Bag() const BOUND {} T get(U u BOUND) const & {} };", "A operator get"),
        ("void f() { struct A { CHECK(a); }; }\nvoid WRAP(open)(int fd);", "f A"),
        (
            "constexpr Big::operator WIDE_TYPE() const {}\nconstexpr Big::operator __int128() const {}",
            "operator",
        ),
        ("SHOP_API bool operator<(A a, A b) NOEXCEPT;", "operator<"),
        ("INLINE Cart::Cart(int a) : a_{a}, b_{a} {}\nSHOP_API int total();", "Cart total"),
        ('auto text = R"(} " {)"; auto big = 1\'000; SHOP_API int total();', "text big total"),
        ("template <> struct is_wide<unsigned __int128> {};", "is_wide"),
        ("void f() { FALLTHROUGH; NO_MERGE stop(); }\nint total();", "f total"),
    ],
)
def test_macros_hide_no_definition_in_cpp(text, expected):
    assert names("a.cc", text) == expected


WORDS = (
    "cart total size_t int unsigned struct class const static API __user attribute_x operator typeof final *"
)
declared = st.lists(st.sampled_from([*WORDS.split(), "cart", "total", "[2]"]), min_size=1, max_size=4).map(
    " ".join
)
parameters = st.lists(declared | st.just("struct cart *one"), max_size=3).map(", ".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=500)
@given(
    st.sampled_from(["", "struct total { ", "struct { int x; } "]),
    declared | st.just("cart total"),
    parameters.map("({})".format) | st.sampled_from(["", " = 1", " ="]),
    st.sampled_from([";", " {}", " }"]),
)
@example("struct total { ", "cart total", "(void)", ";")
@example("struct { int x; } ", "cart total", " = 1", ";")
@example("", "int total", "(cart attribute_x one, struct cart *one)", ";")
def test_a_declaration_that_looks_plain_has_nothing_to_hide(before, head, tail, end):
    source = f"{before}{head}{tail}{end}".encode()
    never = re.compile(b"(?!)")
    with patch.multiple(plain, PARAMETER=never, FUNCTION=never, INITIALIZED=never):
        searched = prepare(source)
    assert prepare(source) == searched


def test_every_offset_and_line_stays():
    source = b"#if A /* a\n b */\r\nSHOP_API\r\nint f(void) {\r\n#else\r\nint f(int \xff) {\r\n#endif\r\n}"
    assert [len(line) for line in prepare(source).split(b"\n")] == [len(line) for line in source.split(b"\n")]


def test_a_text_that_breaks_off_anywhere_keeps_what_came_before():
    text = 'int first;\n#if A\nAPI struct s { enum { B C(1) } e; } *f OF((int a, "b")) { /* c */ }\n#endif'
    for path in ("a.c", "a.cc"):
        for end in range(len("int first;"), len(text)):
            assert "variable:first" in definitions(path, text[:end])
