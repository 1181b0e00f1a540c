"""The words in which the extractors of Java and Kotlin tell their resolvers what a chain cannot."""

from codetray.graph.facts import Reference, Symbol

# On a symbol. So are the modifiers that matter for linking, such as `companion` and `override`.
TYPES = "types"  # The types of its parameters, after its receiver's, with `T` for a type variable.
ARITY = "arity"  # The fewest and the most arguments that it takes, as `1-3`. Of a class: its constructor's.
JVM_NAME = "jvm"  # What Java calls it.
JVM_SETTER = "jvm-setter"  # What Java calls a property's setter, if not as usual.
COMPONENT = "component"  # The place of a data class's property or a record's field, counted from 1.
STANDS_FOR = "for"  # The index of the field that a generated method stands for, or of what a builder calls.
RECEIVER = "receiver"  # The chain of what `this` is inside an extension or a lambda.
CALLEE = "callee"  # The index of the reference to the function that a lambda is passed to.
LAMBDA = "lambda"  # The chain of the receiver that a function gives its lambda, which is empty for none.
PARAMETER = "parameter"  # A property that a constructor's parameter declares.
INVOCABLE = "invocable"  # A property that holds a function.

# On a reference.
CONSTRUCTOR = "constructor"  # It uses a constructor of the type that it names, and not the type.
LABEL = "label"  # It names an argument of the call that its chain starts with.
OPERATOR = "operator"  # It is a call that an operator makes.
CASE = "case"  # The chain of the subject of the `switch` that it is a label in.
ARGUMENTS = "arguments"  # The simple names of the types of a call's arguments, each empty unless evident.
CAPTURED = "captured"  # It names a local from outside its class, unless the class has a field of that name.
VARIABLE = "variable"  # The name that a destructuring gives to the component.
ACCESSOR = "accessor"  # It is the unwritten half of `+=` or `++`, and counts only for a getter or a setter.
STATIC = "static"  # It imports a member, which may be one that Lombok generates.
CAST = "cast"  # Its receiver may have been narrowed to another type by a test.

# On a reference, that it may mean anything of its name. On a scope, that it has a receiver of unknown type.
UNSURE = "unsure"


def add_mark(marked: Symbol | Reference, word: str, value: str | None = None) -> None:
    if not has_mark(marked, word):
        marked.marks = f"{marked.marks} {word if value is None else f'{word}={value}'}".lstrip()


def has_mark(marked: Symbol | Reference, word: str) -> bool:
    return mark_of(marked, word) is not None


def mark_of(marked: Symbol | Reference, word: str) -> str | None:
    """Return a mark's value, which is empty if it has none, or None if the mark is not there."""
    for mark in marked.marks.split() if word in marked.marks else ():
        name, _, value = mark.partition("=")
        if name == word:
            return value
    return None
