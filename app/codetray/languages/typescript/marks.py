"""The names and marks that the TypeScript extractor and resolver agree on."""

import re

WHOLE = "exports"  # The name under which a module exports what it assigns to `module.exports`.
REGISTERED = "<registered>"  # The name of a hidden symbol for a global registration. Its mark is the name.

# The marks of symbols.
COMPONENT = "component"  # The module of a component file. The name that the file gives itself may follow.
TEMPLATE = "template"  # The scope of a component's whole template.
STAND_IN = "stand-in"  # A variable that is used as a function or a component is.
AMBIENT = "ambient"  # A `declare module` block that says all there is to know of its module.
DECLARED = "declared"  # A function or a variable that `declare` says is defined elsewhere.
SIGNATURE = "signature"  # A member of an interface or of an object type.
STATIC = "static"  # A member of a class itself, and not of its instances.
GLOBAL = "global"  # A member of the global object, which every file can use by its bare name.
PROP = "prop"  # Something that the attribute of a component's tag sets.

# The marks of references.
KEY = "key"  # The key of an object literal, or a tag's attribute, which the tag's chain then follows.
ACTION = "action"  # A string that names a function, as those that are sent to a store or a server do.
LAZY = "lazy"  # The default export of a module that a function loads when it is asked to.

_WORD_START = re.compile(r"(?:^|[-_. ]+)(.?)")


def pascal_case(name: str) -> str:
    """Return a name such as `date-picker` as `DatePicker`."""
    return _WORD_START.sub(lambda start: start[1].upper(), name)


def camel_case(name: str) -> str:
    """Return a name such as `user-name` as `userName`. One without a hyphen stays as it is."""
    first, _, rest = name.partition("-")
    return first + pascal_case(rest)
