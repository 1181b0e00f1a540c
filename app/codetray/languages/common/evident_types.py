"""The types that a value's chain spells out, which is all that overloads are told apart by."""

import re

from codetray.graph.facts import FOREIGN, INSTANCE

_NAMED_TYPE = re.compile(rf"(?:.*\.)?(\w+)\.{re.escape(INSTANCE)}|{re.escape(FOREIGN)}\.<(.+)>")


def predefined(keyword: str) -> str:
    """Return the chain of a value of a type such as `int`."""
    return f"{FOREIGN}.<{keyword}>"


def type_name(chain: str) -> str:
    """Return the simple name of a value's type, if its chain says it and counts no type arguments."""
    found = _NAMED_TYPE.fullmatch(chain)
    return found[1] or found[2] if found else ""
