"""Swift, linked by name."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "swift",
    extensions="swift swiftinterface",
    interpreters="swift",
    grammar="tree_sitter_swift:language",
    refine="codetray.languages.swift.labels:refine",
    version=1,
    resolver="codetray.languages.swift.resolver:SwiftResolver",
)
