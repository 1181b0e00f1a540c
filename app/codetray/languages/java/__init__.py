"""Java, linked through packages and types, with itself and with Kotlin."""

from codetray.languages.spec import Language, Linking

LANGUAGE = Language(
    "java",
    extensions="java",
    grammar="tree_sitter_java:language",
    version=2,
    linking=Linking(
        extractor="codetray.languages.java.extraction:extract",
        resolver="codetray.languages.java.resolver:JavaResolver",
        kinds="class interface enum record annotation_type method constructor field enum_constant",
    ),
    family="jvm",
    rule_tables={"java": "java"},
)
