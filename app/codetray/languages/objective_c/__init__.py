"""Objective-C, linked by name with C and C++."""

from codetray.languages import c
from codetray.languages.spec import Language

_OBJECTIVE_HEADER = r"""(?mx)^[ \t]*(?:
    @(?:interface|protocol|class|import)\ | \#\ *import\ *["<].*\.h[">]
    | typedef\ NS_(?:\w+_)?(?:ENUM|OPTIONS)\b
)"""

LANGUAGE = Language(
    "objective-c",
    extensions="m mm",
    shared_extensions={"h": _OBJECTIVE_HEADER, "pch": _OBJECTIVE_HEADER},
    aliases="objc objectivec",
    grammar="tree_sitter_objc:language",
    prepare="codetray.languages.objective_c.macros:prepare",
    refine="codetray.languages.objective_c.refining:refine",
    resolver="codetray.languages.objective_c.resolver:ObjectiveCResolver",
    version=1,
    builds_on=c.LANGUAGE,
    family="c",
    as_dotted="codetray.languages.objective_c.selectors:as_dotted",
)
