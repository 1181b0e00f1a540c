import pytest

from codetray.languages.kinds import QUERY_KINDS
from codetray.languages.registry import LANGUAGES
from codetray.parsing.grammars import load_grammar
from codetray.parsing.syntax import read_syntax
from tests.parsing.samples import SAMPLES

WITH_GRAMMAR = [language.name for language in LANGUAGES if language.grammar]
CAPTURES = {"name", "path", "body", "skip", "doc", "comment", "attribute", "opening"} | {
    f"definition.{k}" for k in QUERY_KINDS
}


def definitions(text, language):
    syntax = read_syntax(text, language)
    return [f"{d.start_line}-{d.end_line} {d.kind} {d.symbol}" for d in syntax.definitions]


@pytest.mark.parametrize("language", WITH_GRAMMAR)
def test_query_compiles_and_uses_known_captures(language):
    _, query = load_grammar(language)
    captures = {query.capture_name(index) for index in range(query.capture_count)}
    assert {capture for capture in captures if not capture.startswith("_")} <= CAPTURES


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("language", SAMPLES)
def test_finds_the_definitions(language, line_end):
    sample = SAMPLES[language]
    assert definitions(sample.source.replace("\n", line_end), language) == sample.definitions


def test_a_definition_knows_its_bare_name_and_its_parent():
    cart, add = read_syntax("class Cart:\n    def add(self): ...\n", "python").definitions
    assert (add.name, add.parent, cart.parent) == ("add", cart, None)


def test_broken_syntax_gives_what_can_be_read():
    found = definitions("def before():\n    pass\n\n) ] ???\n\ndef after():\n    pass\n", "python")
    assert found == ["1-2 function before", "6-7 function after"]


def test_only_a_line_feed_ends_a_line():
    assert definitions('\ufeffA = "\u2028\x85\ud800"\n\f\ndef größe(): ...\n', "python") == [
        "1-1 constant A",
        "3-3 function größe",
    ]
