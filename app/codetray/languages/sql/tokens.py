"""The tokens of SQL, in whichever dialect a file is."""

import re
from collections.abc import Iterator

from codetray.languages.common.token_reader import Token, tokenize

_STANDARD_STRING = rb"'(?:[^']++|'')*+'"
_ESCAPING_STRING = rb"'(?:[^'\\]++|''|\\(?s:.))*+'"
_IS_MYSQL = re.compile(rb"(?i)(?:table|into|exists|from) `|engine ?= ?(?:inno|myisam)")
_DELIMITER = re.compile(rb"(?im)^[ \t]*delimiter[ \t]+([^\s\w'\"`]{1,4})")
_MAX_DELIMITERS = 4
_MAX_DOLLAR_NESTING = 4

# A `separator` ends a batch. MySQL runs what is in a `/*!50003 comment */`, so that is code.
_TOKEN = rb"""
    /\*!\d* | (?P<comment> --[^\n]* | /\*(?s:.*?)(?:\*/|\Z) | ^[ \t]*\#(?![\#\w]\w)[^\n]* )
    | ^[ \t]*(?: delimiter[ \t]+\S+ | (?P<separator> go\b(?=[ \t\r\d;]*(?:$|--)) | /(?=[ \t\r]*$) )
        | (?:\\i(?:r|nclude\w*)?|:r|source|\.read|@@?)[ \t]*+['"]?
          (?P<module>(?:(?<=['"])[\w./\\ -]+|[\w./\\-]+)\.sql)\b['"]? )
    | (?P<delimiter>%(delimiters)b) | (?P<dollar>\$(?:[a-z_]\w*)?\$)
    | \bref\([ \t]*['"](?P<model>\w+)['"]
    | (?P<string> e%(escaping)b | n?%(string)b )
    | (?P<variable> [@\#]{1,2}\w+@? | \$[{(]\w+[})] | (?<![:\w])[:&]\w+ ) | (?P<number>\d\w*)
    | (?P<name>[\w\x80-\xff]+(?:\$\w+)*)
    | (?: ["`] | (?<![\w)\]])\[(?=[^]\d,'\n][^],'\n]{0,200}]) ) (?P<quoted_name>[^]"`\n]{1,200}) []"`]
    | (?P<mark>[(),;.=])
"""
_WORD = re.compile(rb"(?<![\w@%])(?P<quoted_name>[A-Za-z_]\w*)")
# A string after one of these holds code or a name, such as a function's body or a sequence.
_BEFORE_CODE = re.compile(
    rb"""(?ix) \b(?: as | exec | execute | immediate | sp_executesql | format | object_id | to_regclass
        | nextval | currval | setval )[\s(]*\Z"""
)
_ROW = rb"\((?:%b|[-+\d\s,.]++|null|true|false|n(?='))*+\)"
_FURTHER_INSERTS = rb"(?:\s*;\s*(?P=head)%b)*+"
_DATA = rb"""
    ^(?P<head>insert\ into\ [^;']{1,2000}?\bvalues)(?P<rows>%b)
    | \bfrom\ stdin\b[^;\n]{0,200};(?P<lines>(?:\n(?!\\\.)[^\n]*+|\r)*+)
"""
_DUMP_BYTES = 100_000  # In a bigger file, only the first of a run of INSERTs with one head is read.
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_FLAGS = re.IGNORECASE | re.MULTILINE | re.VERBOSE


def tokens_of(source: bytes) -> Iterator[Token]:
    """Yield a text's tokens. The code between dollar quotes is read too, and the data of a dump is not."""
    string = _ESCAPING_STRING if _IS_MYSQL.search(source) else _STANDARD_STRING
    rows = rb"\s*%(row)b(?:\s*,\s*%(row)b)*+" % {b"row": _ROW % string}
    if len(source) > _DUMP_BYTES:
        rows += _FURTHER_INSERTS % rows
    source = re.sub(_DATA % rows, _without_data, source, flags=_FLAGS)
    delimiters = sorted(set(_DELIMITER.findall(source)) - {b";"})[:_MAX_DELIMITERS]
    parts = {b"string": string, b"escaping": _ESCAPING_STRING}
    parts[b"delimiters"] = b"|".join(map(re.escape, delimiters)) or b"(?!)"
    matches = _matches(re.compile(_TOKEN % parts, _FLAGS), source, 0, len(source), 0)
    renamed = {"delimiter": "separator", "model": "module"}
    for token in tokenize(matches, source):
        yield token._replace(kind=renamed[token.kind]) if token.kind in renamed else token


def _without_data(found: re.Match[bytes]) -> bytes:
    data = found["rows"] or found["lines"] or b""
    return found[0][: len(found[0]) - len(data)] + data.translate(_BLANKS)


def _matches(
    pattern: re.Pattern[bytes], source: bytes, position: int, stop: int, depth: int
) -> Iterator[re.Match[bytes]]:
    """Yield the matches in a part of the text. A stray quote in a body does no harm beyond that body."""
    while found := pattern.search(source, position, stop):
        position = found.end()
        if found.lastgroup == "string" and _BEFORE_CODE.search(
            source, max(found.start() - 30, 0), found.start()
        ):
            yield from _WORD.finditer(source, source.index(b"'", found.start()), position)
            continue
        yield found
        if found.lastgroup == "dollar" and depth < _MAX_DOLLAR_NESTING:
            closing = source.find(found[0], position, stop)
            end = stop if closing < 0 else closing
            yield from _matches(pattern, source, position, end, depth + 1)
            position = end
            if closer := pattern.match(source, end, stop):
                yield closer
                position = closer.end()
