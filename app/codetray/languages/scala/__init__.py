"""Scala, linked by name with the other JVM languages."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "scala",
    extensions="scala sc sbt mill",
    interpreters="scala scala-cli amm",
    grammar="tree_sitter_scala:language",
    version=1,
    resolver="codetray.languages.scala.resolver:ScalaResolver",
    family="jvm",
)
