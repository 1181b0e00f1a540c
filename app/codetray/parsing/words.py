"""The words in code and in questions. Indexing and search must split them alike."""

import re
import unicodedata
from functools import lru_cache

_CJK = "\u1100-\u11ff\u3040-\u30ff\u3130-\u318f\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
_TOKEN = re.compile(
    # Names that hold punctuation come first: `operator<<`, `C++`, `C#`.
    rf"operator ?(?:[-+*/%^&|~!=<>]+|\(\)|\[\])|[A-Za-z](?:\+\+|#)(?!\w)|[^\W{_CJK}]+|[{_CJK}]+"
)
# Most text has no such name and is all ASCII, and then splitting it is several times as fast as the pattern.
_MAY_HOLD_PUNCTUATION = re.compile(r"[+#](?<=\b[A-Za-z].)").search
_ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+")
_CJK_RUN = re.compile(f"[{_CJK}]{{2,}}")
_IS_CJK = re.compile(f"[{_CJK}]").match
# Only accents and the vowel marks of Hebrew and Arabic are optional. In kana and in the Indic scripts, a mark
# makes another letter.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670]+")
# Unicode spells a sign such as the trade mark out in letters, which would join the word before it.
_LETTERLIKE_SIGN = re.compile(r"[\u2100-\u214f](?<!\w)")
# Unicode does not take these letters apart, but people type them plainly all the same.
_PLAIN_LETTERS = dict(zip("øØłŁđĐıßæÆœŒ", [*"oOlLdDi", "ss", "ae", "Ae", "oe", "Oe"], strict=True))
_FUSED_LETTER = re.compile(f"[{''.join(_PLAIN_LETTERS)}]")


def fold(text: str) -> str:
    """Return a text without its accents, and in one Unicode form however it was typed. Case is kept."""
    if text.isascii():
        return text
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", _LETTERLIKE_SIGN.sub(" ", text)))
    return unicodedata.normalize("NFC", _FUSED_LETTER.sub(lambda found: _PLAIN_LETTERS[found[0]], bare))


def tokens(text: str) -> list[str]:
    """Return a text's identifiers, numbers and runs of CJK characters, as they are written."""
    if text.isascii() and "operator" not in text and not _MAY_HOLD_PUNCTUATION(text):
        return text.encode().translate(_ONLY_WORDS).decode().split()
    return _TOKEN.findall(text)


def cjk_characters(text: str) -> str:
    """Return the CJK characters of a text that are not tokens by themselves."""
    return "" if text.isascii() else "".join(_CJK_RUN.findall(text))


def parts(token: str) -> list[str]:
    """Return an identifier's words: `parseHTTPResponse` and `parse_http_response` give the same three.

    CJK text has no spaces to split at, so it gives each pair of neighbouring characters.
    """
    if is_cjk(token):
        return [token[start : start + 2] for start in range(max(len(token) - 1, 1))]
    return [part.lower() for part in _PART.findall(token)]


def is_cjk(token: str) -> bool:
    return bool(_IS_CJK(token))


def as_words(text: str) -> str:
    """Return code as the plain words that a language model was trained on."""
    return " ".join(map(_spelled_out, tokens(unicodedata.normalize("NFC", text))))


def first_words(text: str, limit: int) -> str:
    """Return the start of `as_words`, up to `limit` words, without spelling out the rest."""
    words: list[str] = []
    for token in tokens(unicodedata.normalize("NFC", text)):
        words += _spelled_out(token).split()
        if len(words) >= limit:
            break
    return " ".join(words[:limit])


@lru_cache(maxsize=50_000)
def _spelled_out(token: str) -> str:
    return token if is_cjk(token) else " ".join(parts(token))
