"""The words by which the PHP extractor tells the resolver what facts have no field for."""

# A chain for a qualified name starts with its whole namespace as one step, as in `\Shop\Post.Courier`.
SEPARATOR = "\\"
# This ends that step if the name comes from a comment or a string. It is then unknown unless it is found.
UNSURE = "?"

# The marks of symbols.
ABSTRACT = "abstract"
CLOSURE = "closure"  # A function that is only the value of a variable.
PROMOTED = "promoted"  # A property that is also a constructor's parameter.
DEFINED = "defined"  # A constant that `define` makes, which is global wherever it stands.

# The mark of an import.
FILE = "file"  # It names a file, and no namespace.

# The marks of references.
CALLABLE = "callable"  # It names a function or a method without calling it.
NAMED_ARGUMENT = "argument"
VARIABLE = "variable"  # It is a variable that may hold a closure.
WORD = "word"  # It is a string that may be the name of anything.
