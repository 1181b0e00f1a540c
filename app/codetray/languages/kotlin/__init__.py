"""Kotlin, linked through packages and types, with itself and with Java."""

from codetray.languages.spec import Language, Linking

LANGUAGE = Language(
    "kotlin",
    extensions="kt kts",
    interpreters="kotlin",
    grammar="tree_sitter_kotlin:language",
    prepare="codetray.languages.kotlin.prepare:prepare",
    version=2,
    linking=Linking(
        extractor="codetray.languages.kotlin.extraction:extract",
        resolver="codetray.languages.kotlin.resolver:KotlinResolver",
        kinds="class interface enum type function method constructor constant property enum_constant",
    ),
    family="jvm",
    file_class_suffix="Kt",
)
