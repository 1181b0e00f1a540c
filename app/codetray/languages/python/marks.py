"""The words that Python's extractor leaves in the facts for its resolver."""

# On a symbol.
ANNOTATED = "annotated"  # A class variable that has an annotation.
FIXTURE = "fixture"  # A pytest fixture.
RENAMED = "name="  # Before the name that a fixture goes by, if that is not its own.
SEARCHES = "searches="  # On a module, before the name of a folder that it puts on `sys.path`.

# On an import.
PLUGIN = "plugin"  # A module that `pytest_plugins` lists.

# On a reference.
REQUEST = "request"  # Asks pytest for a fixture.
INJECTED = "injected"  # Reads the parameter that holds a fixture's result.
ARGUMENT = "argument"  # A keyword in the call of a class.
FIELD = "field"  # A keyword that can only name a field, as in `replace(cart, size=1)`.
COLUMN = "column"  # A keyword in a query for Django models.

# How the first step of a chain starts when it is the fixture that a function asks for. Its name follows.
FIXTURE_STEP = "<fixture>"


def marked(marks: str, prefix: str) -> list[str]:
    """Return what follows `prefix` in each of the words that start with it."""
    return [word.removeprefix(prefix) for word in marks.split() if word.startswith(prefix)]
