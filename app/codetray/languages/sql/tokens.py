"""The tokens of SQL, in whichever dialect a file is."""

import re
from collections.abc import Iterator

from codetray.languages.common.blanking import blanked
from codetray.languages.common.token_reader import Lexeme, tokenize

_STANDARD_STRING = rb"'(?:[^']++|'')*+'"
_ESCAPING_STRING = rb"'(?:[^'\\]++|''|\\(?s:.))*+'"
_BRACKETED_STRING = rb"q'(?:\[(?s:.){0,4000}?] | \{(?s:.){0,4000}?} | !(?s:.){0,4000}?!)'"  # As Oracle has.
# Comments nest in some dialects and not in others, so one is taken to nest only if it is then closed.
_NESTED_COMMENT = rb"/\*(?:[^*/]++ | /\*(?s:.){0,4000}?\*/ | \*(?!/) | /(?!\*)){0,200}+\*/"
_IS_MYSQL = re.compile(rb"(?i)(?:table|into|exists|from) `|engine ?= ?(?:inno|myisam)")
_DELIMITER = re.compile(rb"(?im)^[ \t]*delimiter[ \t]+([^\s\w'\"`]{1,4})")
_MAX_DELIMITERS = 4
_MAX_DOLLAR_NESTING = 4

# A `separator` ends a batch. MySQL runs what is in a `/*!50003 comment */`, so that is code.
# A `model` and a `template` come from dbt, which writes SQL through Jinja.
_TOKEN = rb"""
    /\*!\d* | (?P<comment> --[^\n]* | %(nested)b | /\*(?s:.*?)(?:\*/|\Z) | \{\#(?s:.*?)(?:\#}|\Z)
        | %(before_hash)b\#(?![\#\w]\w)[^\n]* )
    | ^[ \t]*(?: delimiter[ \t]+\S+ | (?P<separator> go\b(?=[ \t\r\d;]*(?:$|--)) | /(?=[ \t\r]*$) )
        | (?:\\i(?:r|nclude\w*)?|:r|source|\.read|@@?)[ \t]*+['"]?
          (?P<module>(?:(?<=['"])[\w./\\ -]+|[\w./\\-]+)\.sql)\b['"]? )
    | (?P<delimiter>%(delimiters)b) | (?P<dollar>\$(?:[a-z_]\w*)?\$)
    | \bref\([ \t]*['"](?P<model>\w+)['"] | \{%%-?\s*+(?P<template>macro|endmacro)\b
    | (?P<string> e%(escaping)b | n?%(bracketed)b | n?%(string)b )
    | (?P<variable> [@\#]{1,2}\w+@? | \$[{(]\w+[})] | (?<![:\w])[:&]\w+ ) | (?P<number>\d\w*)
    | (?P<name>[\w\x80-\xff]+(?:\$\w+)*)
    | (?: ["`] | (?<![\w)\]])\[(?=[^]\d,'\n][^],'\n]{0,200}]) ) (?P<quoted_name>[^]"`\n]{1,200}) []"`]
    | (?P<mark>[(),;.=])
"""
_WORD = re.compile(rb"(?<![\w@%])(?P<quoted_name>[A-Za-z_]\w*)")
_PART = re.compile(rb"(?P<quoted_name>[^.]+)|(?P<mark>\.)")
# A string after one of these holds code or a name, such as a function's body or a sequence.
_BEFORE_CODE = re.compile(
    rb"""(?ix) \b(?: as | exec | execute | immediate | sp_executesql | format | object_id | to_regclass
        | nextval | currval | setval )[\s(]*\Z"""
)
_ROW = rb"\((?:%b|[-+\d\s,.]++|null|true|false|n(?='))*+\)"
_FURTHER_INSERTS = rb"(?:\s*;\s*(?P=head)%b)*+"
_DATA = rb"""
    ^(?P<head>insert\ into\ [^;']{1,2000}?\bvalues)(?P<rows>%b)
    | \bfrom\ stdin\b[^;\n]{0,200};(?P<lines>(?:\n(?!\\\.)[^\n]*+|[ \t\r])*+)
"""
_DUMP_BYTES = 100_000  # In a bigger file, only the first of a run of INSERTs with one head is read.
_FLAGS = re.IGNORECASE | re.MULTILINE | re.VERBOSE


def tokens_of(source: bytes) -> Iterator[Lexeme]:
    """Yield a text's tokens. The code between dollar quotes is read too, and the data of a dump is not."""
    source = source.replace("\N{NO-BREAK SPACE}".encode(), b"  ")  # Pasting leaves these in scripts.
    is_mysql = _IS_MYSQL.search(source)
    string = _ESCAPING_STRING if is_mysql else _STANDARD_STRING
    rows = rb"\s*%(row)b(?:\s*,\s*%(row)b)*+" % {b"row": _ROW % string}
    if len(source) > _DUMP_BYTES:
        rows += _FURTHER_INSERTS % rows
    source = re.sub(_DATA % rows, _without_data, source, flags=_FLAGS)
    delimiters = sorted(set(_DELIMITER.findall(source)) - {b";"})[:_MAX_DELIMITERS]
    parts = {
        b"string": string,
        b"escaping": _ESCAPING_STRING,
        b"bracketed": _BRACKETED_STRING,
        b"nested": _NESTED_COMMENT,
        b"before_hash": b"" if is_mysql else rb"^[ \t]*",  # Elsewhere it is also an operator.
        b"delimiters": b"|".join(map(re.escape, delimiters)) or b"(?!)",
    }
    matches = _matches(re.compile(_TOKEN % parts, _FLAGS), source, 0, len(source), 0)
    renamed = {"delimiter": "separator", "model": "module"}
    for token in tokenize(matches, source):
        yield token._replace(kind=renamed[token.kind]) if token.kind in renamed else token


def _without_data(found: re.Match[bytes]) -> bytes:
    data = found["rows"] or found["lines"] or b""
    return found[0][: len(found[0]) - len(data)] + blanked(data)


def _matches(
    pattern: re.Pattern[bytes], source: bytes, position: int, stop: int, depth: int
) -> Iterator[re.Match[bytes]]:
    """Yield the matches in a part of the text. A stray quote in a body does no harm beyond that body."""
    while found := pattern.search(source, position, stop):
        position = found.end()
        start = found.start()
        if found.lastgroup == "string" and _BEFORE_CODE.search(source, max(start - 30, 0), start):
            yield from _WORD.finditer(source, source.index(b"'", start), position)
        elif found[0].startswith(b"`"):  # BigQuery quotes a table together with its project and data set.
            yield from _PART.finditer(source, *found.span("quoted_name"))
        else:
            yield found
        if found.lastgroup == "dollar" and depth < _MAX_DOLLAR_NESTING:
            closing = source.find(found[0], position, stop)
            end = stop if closing < 0 else closing
            yield from _matches(pattern, source, position, end, depth + 1)
            position = end
            if closer := pattern.match(source, end, stop):
                yield closer
                position = closer.end()
