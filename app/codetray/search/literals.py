"""Reading from a regular expression which literals a text must hold for it to match.

The pattern is one that RE2 has accepted. Whatever is not plainly a literal requires nothing, so a requirement
can be too weak but never too strong. Flags do not matter, since n-grams ignore case.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from codetray.analysis.segments.grams import AllOf, AnyOf, Requirement

_TOKEN = re.compile(
    r"""(?sx)
      \\Q (?P<quoted>.*?) (?:\\E|\Z)
    | (?P<flags> \(\? [imsU-]* \) )
    | (?P<open> \( (?: \? (?: [imsU-]*: | P?<[^>]*> ) )? )
    | (?P<close> \) )
    | (?P<bar> \| )
    | (?P<optional> (?: [*?] | \{ 0 (?:,[0-9]*)? \} ) \?? )
    | (?P<repeated> (?: \+ | \{ [1-9][0-9]* (?:,[0-9]*)? \} ) \?? )
    | (?P<unknown>
          [.^$]
        | \[ \^? \]? (?: \[:\^?[a-z]+:\] | \\. | [^]] )* \]
        | \\[pPx]\{[^}]*\} | \\[pP]. | \\x.. | \\[0-7]{1,3} | \\[a-mo-su-zA-Z]
      )
    | \\ (?P<escaped>.)
    | (?P<plain>.)
    """
)
_ESCAPES = {"n": "\n", "t": "\t"}
# A deeper pattern is rare, and must not overflow the stack.
_MAX_DEPTH = 50
_ANYTHING = AllOf()


def required_by(pattern: str) -> Requirement:
    if pattern.count("(") - pattern.count(r"\(") > _MAX_DEPTH:
        return _ANYTHING
    return _alternatives(_TOKEN.finditer(pattern))


def _alternatives(tokens: Iterator[re.Match[str]]) -> Requirement:
    """Read up to the end of the group that has been opened, or of the pattern."""
    branches: list[list[Requirement]] = [[]]
    for token in tokens:
        kind, atoms = token.lastgroup, branches[-1]
        if kind == "close":
            break
        if kind == "bar":
            branches.append([])
        elif kind == "open":
            atoms.append(_alternatives(tokens))
        elif kind == "optional":
            atoms[-1:] = [_ANYTHING]
        elif kind == "repeated":
            # It is still required, but is no part of a longer literal.
            atoms[-1:] = [AllOf(tuple(atoms[-1:]))]
        elif kind == "unknown":
            atoms.append(_ANYTHING)
        elif kind == "escaped":
            atoms.append(_letter(_ESCAPES.get(token[kind], token[kind])))
        elif kind in ("plain", "quoted"):
            atoms += map(_letter, token[kind])
    return AnyOf(tuple(map(_sequence, branches)))


def _sequence(atoms: list[Requirement]) -> Requirement:
    parts: list[Requirement] = []
    for is_literal, run in groupby(atoms, lambda atom: isinstance(atom, str)):
        own = [one for one in run if one is not _ANYTHING]
        parts += ["".join(map(str, own))] if is_literal else own
    return AllOf(tuple(parts))


def _letter(character: str) -> Requirement:
    # RE2 may know a newer Unicode than Python does, in which a letter has gained its other case.
    may_have_twin = unicodedata.category(character) in ("Ll", "Lu", "Cn")
    return _ANYTHING if may_have_twin and character.lower() == character.upper() else character
