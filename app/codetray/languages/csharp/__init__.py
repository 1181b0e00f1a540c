"""C#, linked through namespaces and types."""

from codetray.languages.spec import Language, Linking

LANGUAGE = Language(
    "csharp",
    extensions="cs csx",
    aliases="c# c-sharp c_sharp",
    grammar="tree_sitter_c_sharp:language",
    version=2,
    linking=Linking(
        extractor="codetray.languages.csharp.extraction:extract",
        resolver="codetray.languages.csharp.resolver:CSharpResolver",
        kinds=(
            "class interface struct record enum delegate "
            "method constructor field property event enum_constant"
        ),
        layout_files=".csproj Directory.Build.props",
    ),
    tag="cs",
    rule_tables={"cs": "cs"},
)
