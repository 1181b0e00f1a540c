import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import codetray.languages
from codetray.languages.registry import (
    LANGUAGES,
    is_code,
    language_names,
    language_of,
    languages_named,
    module_name,
    possible_languages,
)

FOLDERS = Path(codetray.languages.__file__).parent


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
        ("Cart.h", "// A cart.\n@interface Cart : NSObject\n", "objective-c"),
        ("Keys.h", "#import <Foundation/Foundation.h>\n", "objective-c"),
        ("com.h", '#import "msxml6.dll"\n', "c"),
        ("Cart.m", '#import "Cart.h"\nint a,\n  b = 1;\n', "objective-c"),
        ("cart.m", "% Adds up a cart.\nfunction total = cart(items)\n", "matlab"),
        ("plot.m", "x = 1:10;\nplot(x)\n", "matlab"),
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
        (".h", {"c", "cpp", "objective-c"}),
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


@pytest.mark.parametrize(
    ("path", "languages"),
    [
        ("a.py", {"python"}),
        ("A.H", {"c", "cpp", "objective-c"}),
        ("Makefile", {"make"}),
        ("CMakeLists.txt", {"cmake"}),
    ],
)
def test_a_known_name_narrows_the_possible_languages(path, languages):
    assert possible_languages(path) == languages


@pytest.mark.parametrize("path", ["bin/run", "run.cgi", "Dockerfile.dev"])
@pytest.mark.parametrize("text", ["", "#!/bin/sh\n", "#!/usr/bin/env node\n"])
def test_a_script_may_be_in_any_language_with_an_interpreter(path, text):
    assert language_of(path, text) in possible_languages(path)
    assert "java" not in possible_languages(path)


@pytest.mark.parametrize(
    ("path", "name"),
    [("src/cart/mod.rs", "cart"), ("tests/common/mod.rs", "mod"), ("a/b.d.ts", "b.d"), ("bin/run", "run")],
)
def test_module_name(path, name):
    assert module_name(path, language_of(path, "")) == name


def test_a_folder_is_named_after_its_language():
    folders = {path.parent.name for path in FOLDERS.glob("*/__init__.py")} - {"common"}
    assert folders == {language.folder for language in LANGUAGES if language.is_parsed}


def test_a_language_builds_on_those_whose_queries_or_extractor_it_uses():
    """Otherwise a change to them would leave its files as they were parsed before."""
    for language in LANGUAGES:
        queries = "".join(path.read_text() for path in (FOLDERS / language.folder).glob("*.scm"))
        used = set(re.findall(r"^; inherits: (\w+)/", queries, re.MULTILINE))
        if language.linking:
            used.add(language.linking.extractor.split(".")[2])
        assert used <= {one.folder for one in language.with_bases()}, f"Set `builds_on` for {language.name}"


def modules_loaded_by(program):
    listing = f"{program}; import sys; print(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", listing], text=True).split()


def test_the_registry_loads_only_the_specs():
    loaded = modules_loaded_by("import codetray.languages.registry")
    assert [name for name in loaded if name.startswith(("tree_sitter", "numpy", "codetray.graph"))] == []


def test_the_host_can_name_and_link_languages_without_loading_tree_sitter():
    loaded = modules_loaded_by(
        "import codetray.indexing.extract, codetray.rules.folder, codetray.languages.registry as registry;"
        "[registry.resolver_of(name) for name in registry.language_names()]"
    )
    assert "codetray.languages.csharp.resolver" in loaded
    assert [name for name in loaded if name.startswith("tree_sitter")] == []
