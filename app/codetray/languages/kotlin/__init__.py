"""Kotlin, linked by name with the other JVM languages."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "kotlin",
    extensions="kt kts",
    grammar="tree_sitter_kotlin:language",
    version=0,
    family="jvm",
    file_class_suffix="Kt",
)
