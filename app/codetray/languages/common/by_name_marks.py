"""The marks that a query for uses leaves for `ByNameResolver`. A query writes one after a capture's dot."""

# On a reference.
VALUE = "value"  # It never means a function or a type.
CALLABLE = "callable"  # It never means a value.
GLOBAL = "global"  # It never means a member.
BASE = "base"  # The definition around it is another name for this type.
OWN = "own"  # A local declaration of its file gives the name.

# On a definition.
PRIVATE = "private"  # No other file can use it.
LOCAL = "local"  # Only an `OWN` reference can use it.

# On an import.
RELATIVE = "relative"  # The path starts in the file's own folder.
TAIL = "tail"  # The path's start is computed, so this is only its end.

# These come before a name.
RECEIVER = "on:"  # What stands before the dot, if that may be a type.
ALIAS = "as:"  # What an import renames it to.
LABEL = "label:"  # An argument's label, where that tells callables apart.


def marked_name(marks: str, prefix: str) -> str:
    """Return the name that follows a prefix such as `RECEIVER` in some marks, or nothing."""
    return marks.partition(prefix)[2].partition(" ")[0]
