"""What the extractor for C and C++ tells the resolver, beyond what all facts say."""

from functools import lru_cache

from codetray.graph.facts import INSTANCE, Symbol
from codetray.languages.spec import word_set

# The marks of a symbol.
STATIC = "static"  # Other translation units cannot link to it.
EXTERN = "extern"  # A variable that is declared here, and defined elsewhere.
MACRO = "macro"
FALLBACK = "fallback"  # A macro that is defined only if nothing else has defined it.
TAG = "tag"  # A struct, union, enum or class, as opposed to a typedef.
FORWARD = "forward"  # It only announces a type, as `struct cart;` and `typedef struct cart cart;` do.
SPECIALIZATION = "specialization"
TRANSPARENT = "transparent"  # What is declared in it belongs to the scope around it, as in a plain enum.
EXPANSION = "expansion"  # What looks like its name is a macro's, as in `TEST(Cart, Empties) {}`.
VIRTUAL = "virtual"
# A callable's last mark is its signature, such as `(int,Cart&=,...)`, where `=` stands for a default.

# The marks of a reference. `TAG` says that it follows `struct` or the like.
MEMBER = "member"  # It follows `.` or `->`.
LOOSE = "loose"  # It stands where the syntax does not tell what kind of name it is.

# The marks of an import.
QUOTED = "quoted"
ANGLED = "angled"
USING = "using"

NAMELESS = "<nameless>"  # A type without a name. As a first step, it is followed by its index.
ROOT = "<root>"  # The first step of `::name`.
PASTE = "##"  # It stands for the rest of a name that a macro pastes together.
# C++ reaches through these steps. They lead from a pointer, or any type without them, to the same type.
INDIRECTIONS = ("operator->", "operator*", "operator[]")
# In C++, a pointer or a standard smart pointer stands for what it holds, with one more step that tells so.
HELD = f".{INSTANCE}" * 2
HOLDER_METHODS = word_set(
    "get reset release swap use_count get_deleter has_value value value_or emplace transform and_then"
)


def has(symbol: Symbol, mark: str) -> bool:
    return mark in symbol.marks.split()


def signature(marks: str) -> str:
    """Return a callable's parameter types."""
    return marks.partition("(")[2].replace("=", "")


@lru_cache(4096)
def arity(marks: str) -> range:
    """Return the numbers of arguments that a callable takes."""
    parameters = [one for one in marks.partition("(")[2].rstrip(")").split(",") if one]
    least = sum(not one.endswith(("=", "...")) for one in parameters)
    return range(least, 1000 if "..." in marks else len(parameters) + 1)
