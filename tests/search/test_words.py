import pytest

from codetray.parsing.terms import keywords
from codetray.parsing.words import as_words, tokens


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
