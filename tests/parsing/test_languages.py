import subprocess
import sys
from collections import Counter

import pytest

from codetray.languages.registry import LANGUAGES, is_code, language_names, language_of, languages_named


@pytest.mark.parametrize(
    ("path", "text", "language"),
    [
        ("src/app.py", "", "python"),
        ("SRC/APP.PY", "", "python"),
        ("notes/plot.ipynb", "", "python"),
        ("types.d.ts", "", "typescript"),
        ("ui/Button.jsx", "", "javascript"),
        ("locale/de.po", "", "gettext"),
        ("docs/Makefile", "", "make"),
        ("CMakeLists.txt", "", "cmake"),
        ("Dockerfile.dev", "", "dockerfile"),
        ("Gemfile", "", "ruby"),
        ("Gemfile.lock", "", "text"),
        ("bin/run", "#!/bin/sh\n", "bash"),
        ("bin/run", "#!/usr/bin/env python3.11\r\n", "python"),
        ("bin/run.cgi", "#! /usr/bin/env -S DEBUG=1 node --no-warnings\n", "javascript"),
        ("bin/run.rb", "#!/bin/sh\n", "ruby"),
        ("bin/run", "#!/opt/unheard-of\n", "text"),
        ("uv.h", '#include <stdio.h>\n#ifdef __cplusplus\nextern "C" {\n/* class of errors: */', "c"),
        ("cord.h", "namespace absl {\n", "cpp"),
        ("cord.h", "#include <vector>\n", "cpp"),
        ("cord.h", "class API Cord\n{\n", "cpp"),
        ("lib.py/go", "", "text"),
        ("LICENSE", "", "text"),
    ],
)
def test_language_of(path, text, language):
    assert language_of(path, text) == language


@pytest.mark.parametrize(
    ("name", "languages"),
    [
        ("Python", {"python"}),
        (".PY", {"python"}),
        ("rs", {"rust"}),
        ("c++", {"cpp"}),
        ("C#", {"csharp"}),
        ("golang", {"go"}),
        (" shell ", {"bash"}),
        ("typescript", {"typescript", "tsx"}),
        ("tsx", {"tsx"}),
        (".h", {"c", "cpp"}),
        ("klingon", set()),
        ("", set()),
    ],
)
def test_languages_named(name, languages):
    assert languages_named(name) == languages


def test_every_language_can_be_filtered_by_its_name():
    assert [name for name in language_names() if name not in languages_named(name)] == []


@pytest.mark.parametrize("column", ["name", "extensions", "aliases", "file_names", "interpreters"])
def test_no_word_is_claimed_by_two_languages(column):
    words = Counter(word for language in LANGUAGES for word in getattr(language, column).split())
    assert [word for word, count in words.items() if count > 1 or word != word.lower()] == []


def test_prose_data_and_translations_are_not_code():
    languages = ["python", "sql", "markdown", "json", "gettext", "text", "klingon"]
    assert [language for language in languages if is_code(language)] == ["python", "sql"]


def test_the_host_can_name_languages_without_loading_tree_sitter():
    program = (
        "import sys, codetray.languages.registry, codetray.parsing.chunks;"
        "print([name for name in sys.modules if name.startswith('tree_sitter')])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
