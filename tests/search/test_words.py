import pytest

from codetray.parsing.terms import compounds, keywords
from codetray.parsing.words import as_words, fold, tokens


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("parseHTTPResponse", "parse http response"),
        ("__parse_http_response__", "parse http response"),
        ("MAX_SIZE userIDs sha256", "max size user ids sha 256"),
        ("größeÄndern()", "größeändern"),
        ("total计算订单", "total 计算订单"),
    ],
)
def test_code_is_split_into_words(text, words):
    assert as_words(text) == words


def test_both_spellings_of_a_name_have_the_same_keywords():
    assert keywords("makePasswords") == keywords("make_password") == ["make", "password", "makepassword"]


def test_some_punctuation_is_part_of_a_name():
    assert tokens("C++ or C#: a.operator<<(b)") == ["C++", "or", "C#", "a", "operator<<", "b"]


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Señal Sen\u0303al", "Senal Senal"),
        ("Łódź Straße cœur", "Lodz Strasse coeur"),
        ("\uff21\uff22\uff23 \ufb01le", "ABC file"),
        ("\u30ab\u3099 \u1112\u1161\u11ab", "ガ 한"),
    ],
)
def test_accents_and_unicode_forms_are_folded(text, folded):
    assert fold(text) == folded


def test_the_compounds_of_a_name_are_its_shorter_runs_of_words():
    assert compounds("XMLHttpGetPool") == ["xmlhttp", "httpget", "getpool", "xmlhttpget", "httpgetpool"]
    assert compounds("WebSocket") == compounds("aB" * 20) == compounds("计算订单") == []
