"""What Rust's extractor tells its resolver, in the `marks` of symbols and references."""

# A reference has at most one of these, which says what it can name.
MACRO = "macro"  # It also marks a function that is a procedural macro.
DERIVE = "derive"
FIELD = "field"
PREFIX = "prefix"  # A module or a type on the way to something else.
USE = "use"

# These may follow, and make a reference no more than possible.
TEMPLATE = "template"  # It is looked up wherever a macro is expanded.
WORD = "word"  # It may be only a label in a macro's own syntax.

# The local name of an import that is a `#[path]` attribute. Its marks are the name of the module.
PLACED = "<path>"
