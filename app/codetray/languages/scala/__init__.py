"""Scala, linked by name with the other JVM languages."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "scala",
    extensions="scala sc sbt",
    interpreters="scala",
    grammar="tree_sitter_scala:language",
    version=0,
    family="jvm",
)
