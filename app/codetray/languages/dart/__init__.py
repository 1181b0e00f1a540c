"""Dart, linked by name."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "dart",
    extensions="dart",
    interpreters="dart",
    aliases="flutter",
    grammar="tree_sitter_dart:language",
    resolver="codetray.languages.dart.resolver:DartResolver",
    version=1,
)
