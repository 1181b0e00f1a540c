"""Python, linked through imports and types."""

from codetray.languages.spec import Language, Linking

LANGUAGE = Language(
    "python",
    extensions="py pyi pyw ipynb py3 pyt pyde wsgi tac gyp gypi scons",
    file_names="sconstruct sconscript scsub wscript",
    interpreters="python pypy uv",
    aliases="python3",
    grammar="tree_sitter_python:language",
    version=5,
    linking=Linking(
        extractor="codetray.languages.python.extraction:extract",
        resolver="codetray.languages.python.resolver:PythonResolver",
        kinds="class type function async_function method path",
        kind_synonyms={"function": "async_function", "constant": "path", "variable": "path"},
        layout_files="pyproject.toml setup.cfg setup.py pytest.ini pytest.toml tox.ini pyrightconfig.json",
        folder_stem="__init__",
        constructor_name="__init__",
        export_list="__all__",
        # A repository that is itself a package learns its own name from its imports.
        root_package_file="__init__.py",
    ),
    rule_tables={"python": "python"},
)
