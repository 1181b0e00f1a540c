"""Rewrites Apple's macros, which the grammar does not expand, as what they amount to."""

import re

from codetray.languages.common.blanking import blanked

PROSE = rb"""//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?"""  # A comment or a string.
# A project's own macro before a class, such as one that forbids subclasses.
CLASS_ANNOTATION = rb"^[A-Z][A-Z_]++(?=\s++(?:@interface|@protocol|@implementation|NS_))"
_ARGUMENTS = rb"""[ \t]*\((?:"[^"\n]*+"|[^()"]|\((?:[^()]|\([^()]*+\))*+\))*+\)"""
# A project's own macros after a method or a property, such as one that says where it is available.
MEMBER_ANNOTATION = rb"""^[ \t]*+(?:[-+][ \t]*\(|@property\b|\w++:\()[^;{\n]{1,400}?[a-z\d]
    (?P<annotation>(?:[ \t]++[A-Z]++_[A-Z_\d]++(?:%b)?){1,4}+)(?=\s*+[;{])""" % (_ARGUMENTS,)

_MEMBER_ANNOTATION = re.compile(MEMBER_ANNOTATION, re.MULTILINE | re.VERBOSE)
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
    )\b(?:%b)?
    | \b(?:_Null(?:able|_unspecified) | _Nonnull | __(?:nullable|nonnull|kindof|unused|deprecated|block))\b
    """
    % (PROSE, CLASS_ANNOTATION, _ARGUMENTS),
    re.MULTILINE | re.VERBOSE,
)


def prepare(source: bytes) -> bytes:
    """Return a text with plain enums, and without annotations or `#if`, so that every branch is read."""
    source = _NOISE.sub(lambda found: found["kept"] or blanked(found[0]), source)
    source = _MEMBER_ANNOTATION.sub(_without_annotation, source)
    source = _EXPORT.sub(lambda found: b"extern".ljust(len(found[0])), source)
    return _ENUM.sub(_as_plain_enum, source)


def _without_annotation(found: re.Match[bytes]) -> bytes:
    return found[0].removesuffix(found["annotation"]) + blanked(found["annotation"])


def _as_plain_enum(found: re.Match[bytes]) -> bytes:
    return (b"enum".ljust(found.start("name") - found.start()) + found["name"]).ljust(len(found[0]))
