import pytest

from codetray.parsing.chunker import cut
from codetray.parsing.chunks import cut_by_lines
from tests.parsing.samples import source


def spans(text, language="python"):
    return [(chunk.start_line, chunk.end_line, chunk.symbol) for chunk in cut(text, language).chunks]


def statements(count, indent=4, template="total = total + compute_the_next_value({})"):
    """`count` lines of about 50 characters, so that 30 fill a chunk."""
    return "".join(" " * indent + template.format(number) + "\n" for number in range(count))


def test_each_function_is_a_chunk_with_its_comment_and_decorators():
    text = source("""
        import os

        # Why it is cached.
        @cache
        def first():
            return 1
        def second():
            return 2
        """)
    assert spans(text) == [(1, 1, None), (3, 6, "first"), (7, 8, "second")]


def test_constants_and_one_liners_share_a_chunk():
    (chunk,) = cut("A = 1\nB = 2\n\ndef a(): return A\ndef b(): return B\n", "python").chunks
    assert chunk.names == ("A", "B", "a", "b")


def test_a_constant_does_not_name_a_chunk_of_imports():
    assert spans("import a\nimport b\nimport c\nimport d\n\nlog = a.logger()\n") == [(1, 6, None)]


def test_a_definition_keeps_a_first_line_that_it_shares():
    assert spans("int a = 1; void run() {\n  a++;\n}\n", "c") == [(1, 3, "run")]


def test_a_class_that_fits_stays_whole():
    (chunk,) = cut(f"class Cart:\n    def add(self):\n{statements(5, 8)}", "python").chunks
    assert (chunk.symbol, chunk.names) == ("Cart", ("Cart", "add"))


def test_a_big_class_is_split_into_methods_that_take_its_header_and_brace():
    body = statements(20, template="total = total + computeTheNextValue({});")
    getters = "  int x() { return x; }\n  int y() { return y; }\n"
    text = f"class Cart {{\n  void add() {{\n{body}  }}\n{getters}  void remove() {{\n{body}  }}\n}}\n"
    assert spans(text, "java") == [(1, 23, "Cart.add"), (24, 25, "Cart"), (26, 48, "Cart.remove")]


def test_a_big_function_is_split_evenly_and_named_once():
    first, second = cut(f"def run():\n{statements(33)}", "python").chunks
    assert (first.symbol, first.names, second.symbol, second.names) == ("run", ("run",), "run", ())
    assert 15 <= first.end_line <= 19


def test_a_big_function_is_split_between_statements():
    text = f"def run():\n    if a:\n{statements(13, 8)}    # Then this.\n    if b:\n{statements(20, 8)}"
    assert spans(text) == [(1, 15, "run"), (16, 37, "run")]


def test_a_long_comment_is_cut_rather_than_the_function_below_it():
    comment = statements(20, 0, "# This line explains the function at length, {}.")
    chunks = cut(f"{comment}def run():\n{statements(25)}", "python").chunks
    assert [chunk.symbol for chunk in chunks] == ["run", "run"]
    assert chunks[1].start_line <= 21


def test_the_clauses_of_a_function_stay_together():
    text = source("""
        def size([]), do: 0
        def size([_ | rest]) do
          1 + size(rest)
        end
        def other(list) do
          list
        end
        """)
    assert spans(text, "elixir") == [(1, 4, "size"), (5, 7, "other")]


def test_an_impl_block_is_named_after_its_only_method_and_does_not_define_the_type():
    (chunk,) = cut("impl Drop for Cart {\n    fn drop(&mut self) {\n    }\n}\n", "rust").chunks
    assert (chunk.symbol, chunk.names) == ("Cart.drop", ("drop",))


def test_markdown_is_cut_at_headings_and_a_bare_heading_joins_the_next():
    text = "# Guide\n\nHello.\n\n## Install\n\n### Linux\n\nUse apt.\n\n### macOS\nUse brew.\n"
    assert spans(text, "markdown") == [(1, 3, "Guide"), (5, 9, "Linux"), (11, 12, "macOS")]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("bash", "# Adds one\n# item.\nadd() {\n  :\n}"),
        ("c", "/* Adds one\n * item. */\nvoid add(void) {\n}"),
        ("cpp", "// Adds one item.\ntemplate <class T,\n  class U>\nvoid add() {\n}"),
        ("csharp", '/// <summary>Adds one <see cref="item"/></summary>\n[Pure]\nclass add {\n}'),
        ("elixir", '@doc ~S"""\nAdds one item.\n"""\n@spec add(a) :: a\n\ndef add(a) do\nend'),
        ("go", "// Adds one item.\n//go:noinline\nfunc add() {\n}"),
        ("java", "/**\n * Adds one item.\n */\n@Deprecated\nclass add {\n}"),
        ("javascript", "/** Adds one item. */\n\nexports.add = function () {\n}"),
        ("kotlin", "/** Adds one item. */\n@Test\nfun add() {\n}"),
        ("lua", "--- Adds one item.\nfunction add()\nend"),
        ("php", "/** Adds one item. */\n#[Pure]\nfunction add() {\n}"),
        ("python", '# Not this.\n@cache  # noqa\ndef add():\n    r"""Adds one\n    item."""'),
        ("ruby", "# Adds one item.\nsig { void }\ndef add\nend"),
        ("rust", "/// Adds one\n/// item.\n#[inline]\nfn add() {\n}"),
        ("scala", "/** Adds one item. */\n@inline\ndef add() = {\n}"),
        ("swift", "/// Adds one item.\n@MainActor\nfunc add() {\n}"),
        ("typescript", "/** Adds one item. */\n@sealed\nexport class add {\n}"),
    ],
)
def test_a_doc_comment_stays_with_its_definition_and_is_its_lead(language, text):
    above = "<?php" if language == "php" else ""
    chunk = cut(f"{above}\n\n\n\n{text}\n", language).chunks[-1]
    assert (chunk.symbol, chunk.lead.rstrip(".")) == ("add", "Adds one item")
    assert chunk.start_line == 5


def test_without_a_comment_the_lead_is_the_code():
    chunks = cut("x()  # About x.\ndef add(a):\n    return   a\n", "python").chunks
    assert (chunks[-1].start_line, chunks[-1].lead) == (2, "def add(a): return a")


LICENCE = "Copyright 2020 Someone.\n\nLicensed under the Apache License, Version 2.0."


def commented(marker, text):
    return "".join(f"{marker} {line}\n" for line in text.split("\n"))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", f'#!/usr/bin/python\n{commented("#", LICENCE)}"""Prices a cart."""\nimport os\n'),
        ("bash", "#!/bin/sh\n# -*- coding: utf-8 -*-\n# Prices a cart.\nset -e\n# Not this.\n"),
        ("cpp", commented("//", f"{LICENCE}\n\n------\nPrices a cart.") + "#include <map>\n"),
        ("go", f"{commented('//', LICENCE)}\n//go:build linux\n\n// Prices a cart.\npackage shop\n"),
        ("rust", "//! Prices a cart.\n\nuse std::fmt;\n"),
        ("php", "<?php\n/**\n * Prices a cart.\n */\n\nnamespace Shop;\n"),
        ("java", f"/* {LICENCE} */\npackage shop;\n/** Prices a cart. */\nclass Cart {{\n  int a;\n}}\n"),
        ("elixir", 'defmodule Cart do\n  @moduledoc "Prices a cart."\nend\n'),
        ("markdown", "# Shop\n\n[![CI](ci.svg)](ci)\n\nPrices\na cart.\n\nNot this.\n"),
        ("sql", f"{commented('--', LICENCE)}\n-- Prices a cart.\nSELECT 1;\n"),
    ],
)
def test_the_opening_leaves_out_licences_and_directives(language, text):
    assert cut(text, language).opening == "Prices a cart."


def test_a_licence_alone_is_neither_opening_nor_lead():
    outline = cut(f"{commented('#', LICENCE)}def add():\n    pass\n", "python")
    assert (outline.opening, outline.chunks[0].lead) == ("", "def add(): pass")


def test_type_names_put_aliases_last_and_leave_out_local_types():
    text = "type Id = u8;\nstruct Cart;\nimpl Cart {}\ntrait Priced {}\nfn run() { struct Local; }\n"
    assert cut(text, "rust").type_names == ("Cart", "Priced", "Id")


@pytest.mark.parametrize("language", ["yaml", "text", "klingon"])
def test_text_without_a_grammar_is_cut_at_a_blank_line(language):
    assert spans(f"{statements(15, 0)}\n{statements(25, 0)}", language) == [(1, 15, None), (17, 41, None)]


def test_a_very_long_line_is_a_chunk_of_its_own():
    assert spans(f"a\n{'b' * 5000}\nc\n", "text") == [(1, 1, None), (2, 2, None), (3, 3, None)]


@pytest.mark.parametrize("language", ["python", "markdown", "text"])
def test_blank_text_has_no_chunks(language):
    assert spans("", language) == spans(" \r\n\f\n", language) == []


def test_deeply_nested_braces_are_cut():
    text = "void run(void)\n" + "{\n" * 16_384 + "}\n" * 16_384
    assert {symbol for _, _, symbol in spans(text, "c")} == {"run"}


@pytest.mark.parametrize("indent", [lambda n: " " * n, lambda n: "\t" * (n // 8) + " " * (n % 8)])
def test_indentation_that_would_crash_the_grammar_is_cut_by_lines(indent):
    text = "".join(f"{indent(depth)}def f(a='x'):\n" for depth in range(600))
    assert cut(text, "python") == cut_by_lines(text)


def test_noise_that_would_hang_the_grammar_is_cut_by_lines_and_leaves_the_parser_usable():
    cart, second = "class Cart(val id: Id) {\n", "fun <T> List<T>.second(): T {\n"
    text = (
        f"{cart}    companion object {{\n{second}enum class Size {{ SMALL }}\n{cart}"
        + "\U0003e47a\U0008442d\xab[\U000a4693\U000fa413\n"
        + ("}\n" * 5 + "}}\n" + "}\n" * 14)
        + f"\n{second}    val local = 1{second}}}\n"
    )
    assert cut(text, "kotlin") == cut_by_lines(text)
    assert spans("fun run() {\n}\n", "kotlin") == [(1, 2, "run")]
