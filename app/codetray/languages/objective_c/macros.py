"""Rewrites Apple's macros, which the grammar does not expand, as what they amount to."""

import re

PROSE = rb"""//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?"""  # A comment or a string.
# A project's own macro before a class, such as one that forbids subclasses.
CLASS_ANNOTATION = rb"^[A-Z][A-Z_]++(?=\s++(?:@interface|@protocol|@implementation|NS_))"

_ENUM = re.compile(
    rb"\btypedef[ \t]+(?:NS|CF)_(?:\w+_)?(?:ENUM|OPTIONS)[ \t]*\([\w \t]+,[ \t]*(?P<name>\w+)[ \t]*\)"
)
_EXPORT = re.compile(rb"^[ \t]*[A-Z][A-Z_]*_(?:EXPORT|EXTERN|IMPORT)(?=[ \t]+\w)", re.MULTILINE)
# Comments and strings come first, so that nothing in them is taken for code.
_NOISE = re.compile(
    rb"""(?P<kept> %b ) | %b
    | ^[ \t]*\#[ \t]*(?:if|ifdef|ifndef|elif|else|endif|pragma)\b(?:\\\r?\n|/(?![*/])|[^\n/])*+
    | \b(?:
        (?:NS|CF)_(?!(?:\w+_)?(?:ENUM|OPTIONS)[ \t]*\()[A-Z_]+ | API_[A-Z_]*(?:AVAILABLE|DEPRECATED)[A-Z_]*
        | (?:DEPRECATED|UNAVAILABLE)_(?:MSG_)?ATTRIBUTE | UI_APPEARANCE_SELECTOR
        | __(?:IOS|OSX|TVOS|WATCHOS)_[A-Z_]+ | __attribute__ | __deprecated_(?:enum_)?msg
    )\b(?:[ \t]*\((?:"[^"\n]*+"|[^()"]|\((?:[^()]|\([^()]*+\))*+\))*+\))?
    | \b(?:_Null(?:able|_unspecified) | _Nonnull | __(?:nullable|nonnull|kindof|unused|deprecated|block))\b
    """
    % (PROSE, CLASS_ANNOTATION),
    re.MULTILINE | re.VERBOSE,
)
_NOT_A_LINE_FEED = re.compile(rb"[^\n]")


def prepare(source: bytes) -> bytes:
    """Return a text with plain enums, and without annotations or `#if`, so that every branch is read."""
    source = _NOISE.sub(lambda found: found["kept"] or _NOT_A_LINE_FEED.sub(b" ", found[0]), source)
    source = _EXPORT.sub(lambda found: b"extern".ljust(len(found[0])), source)
    return _ENUM.sub(_as_plain_enum, source)


def _as_plain_enum(found: re.Match[bytes]) -> bytes:
    return (b"enum".ljust(found.start("name") - found.start()) + found["name"]).ljust(len(found[0]))
