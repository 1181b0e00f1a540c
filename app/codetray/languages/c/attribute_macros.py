"""Hides the macros that decorate declarations, as in `class GAME_API Sprite` or `int f() NOEXCEPT`.

A declaration has one type and one name, so any further word in it is a macro.
"""

import re
from collections.abc import Iterator
from itertools import zip_longest

from codetray.languages.c import plain
from codetray.languages.c.stray_macros import clean_body, clean_enum, hide_directives
from codetray.languages.c.tokens import TAGS, blank, closing
from codetray.languages.c.words import KEYWORDS, OPENERS, POINTER, HeadWord, words_in

_BOUNDARY = re.compile(rb"[;{}(]")
_LABEL = re.compile(rb"\b(?:(?:public|protected|private)(\s+\w+)?|(signals|Q_SIGNALS))\s*:(?!:)")
_MAY_HOLD_MACRO = re.compile(
    rb"\b(?:_*[A-Z][A-Z\d_]++|__\w+|_[A-Z]\w*_)[\s*&,()]|\w\(\w+\)\s*[*&\w]|\w\s+\w++\s*[*&]?\s*\b\w++\s*[,)]"
)
_NO_TYPE = re.compile(
    rb"^__|API|EXPORT|IMPORT|EXTERN|CALL|INLINE|DECL|ATTR|DLL|PUBLIC|STATIC|UNUSED|^IN$|^OUT$"
)
_STANDS_ALONE = re.compile(rb"BEGIN|END|^Q_[A-Z]+$|FIELDS|MEMBERS|HEAD")
_PARAMETERS = re.compile(rb"\(\s*(?:void\s*)?\)|\([^\"]*?\w(?:\s+|\s*[*&]+\s*)[A-Za-z_,)]")
_PLAIN = re.compile(rb"\s*+(?:(?:const|unsigned|struct|static|extern)\s++)*+\w++[\s*]++\w++\s*+$")
_GOES_ON = re.compile(rb"\s*+[&|>]")  # After the braces in `enable_if<Small<T>{} && Plain<T>{}>`.
_CONVERSION = re.compile(rb"\boperator\s+(?!new\b|delete\b)\w")
_BLANK_LINE = re.compile(rb"\n[ \t\r]*\n")
_MAX_HEAD_BYTES = 20_000


def hide_attribute_macros(text: bytearray, code: bytes) -> None:
    """Blank such macros in `text`. `code` is the same text without prose and directives."""
    _Declarations(text, code).clean()


class _Declarations:
    """Goes through the declarations of a file, of its namespaces and of its classes."""

    def __init__(self, text: bytearray, code: bytes) -> None:
        self._text = text
        self._code = code
        self._owners: list[bytes | None] = []  # The name of each open class, or None for a namespace.

    def clean(self) -> None:
        code, size = self._code, len(self._code)
        start = position = 0
        ends_type = False
        while found := _BOUNDARY.search(code, position):
            mark, end, position = found[0], found.start(), found.end()
            if mark == b"(":
                position = closing(code, end, size)
                continue
            if code.startswith(b"{}", end) and _GOES_ON.match(code, position + 1):
                position += 1
                continue
            is_plain = mark == b";" and not ends_type and _PLAIN.match(code, start, end)
            is_read = end - start < _MAX_HEAD_BYTES and not is_plain
            opens = self._head(start, end, mark, ends_type) if is_read or mark == b"{" else False
            ends_type = mark == b"}" and bool(self._owners) and self._owners.pop() is not None
            if mark == b"{" and not opens:
                position = closing(code, end, size)
                if ends_type := opens is None:
                    clean_enum(self._text, code, end, position)
                elif code[start:end].rstrip().endswith(b"="):
                    hide_directives(self._text, end, position)
                else:
                    clean_body(self._text, code, end, position)
            start = position
        self._head(max(start, size - _MAX_HEAD_BYTES), size, b"}", ends_type)

    def _head(self, start: int, end: int, mark: bytes, ends_type: bool) -> bool | None:
        """Clean the text before a brace or a semicolon. Return if it opens a scope, or None for an enum."""
        if mark != b"}" and not ends_type and self._is_plain(start, end):
            return False
        for label in _LABEL.finditer(self._code, start, end):
            self._hide(words_in(self._code, start, label.start()))
            blank(self._text, *(label.span() if label[2] else label.span(1) if label[1] else (0, 0)))
            start = label.end()
        words = words_in(self._code, start, end)
        if mark == b"}":
            self._hide([one for one in words if one.is_name] if all(one.is_name for one in words) else [])
        elif ends_type:
            self._after_type(words)
        elif mark == b";" and _is_instantiation(words):  # It defines nothing, and the grammar stumbles on it.
            blank(self._text, words[0].start, end + 1)
        elif words := self._without_opening(words):
            if words[0].text == b"using" and words[-1].text == b"=":
                self._hide([one for one in words[2:] if one.is_name])
            elif mark == b"{" and (opens := self._type_head(words)) is not False:
                return opens
            elif words[0].text not in OPENERS or words[0].text == b"typedef":
                self._declaration(words, end if mark == b";" else None)
        return False

    def _is_plain(self, start: int, end: int) -> bool:
        if plain.INITIALIZED.fullmatch(self._code, start, end):
            return True
        # In a class, a function may be the constructor, which has no type.
        return not any(self._owners) and plain.FUNCTION.fullmatch(self._code, start, end) is not None

    def _without_opening(self, words: list[HeadWord]) -> list[HeadWord]:
        """Hide the macros before a word that must come first, and return the rest without `template <>`."""
        for index, word in reversed(list(enumerate(words))):
            is_linkage = word.text[:1] == b'"' and index > 0
            if word.text in OPENERS or is_linkage:
                before = words[:index]
                self._hide([one for one in before if one.is_name])
                if word.text == b"namespace" and before and before[-1].text == b"using":
                    return []
                return words[index + (word.text == b"template") :]
        return words

    def _type_head(self, words: list[HeadWord]) -> bool | None:
        """Clean the head of a namespace or a type, and return what `_head` does."""
        if words[0].text == b"namespace" or (len(words) == 1 and words[0].text[:1] == b'"'):
            self._hide([one for one in words[2:] if one.is_name and one.is_macro_like])
            self._owners.append(None)
            return True
        tag = next((index for index in reversed(range(len(words))) if words[index].text in TAGS), None)
        if tag is None:
            return False
        rest = [one for one in words[tag + 1 :] if one.text not in KEYWORDS and one.text not in (b":", b"[")]
        if not all(one.is_name for one in rest) or (rest and rest[-1].is_call and len(rest) > 1):
            return False
        names = [one for one in rest if not one.is_call]
        name = next((one for one in reversed(names) if not one.is_macro_like), names[-1] if names else None)
        self._hide([one for one in (*words[:tag], *rest) if one.is_name and one != name])
        if any(one.text == b"enum" for one in words):
            return None
        self._owners.append(name.text.partition(b"<")[0].rpartition(b":")[2] if name else b"")
        return True

    def _after_type(self, words: list[HeadWord]) -> None:
        """Clean what follows a type's closing brace, as in `} __packed point_t;`."""
        names = [one for one in words if one.is_name]
        likely = [one for one in names if not one.is_call and not one.text.startswith(b"__")]
        name = min(likely, key=lambda one: one.is_macro_like, default=None)
        self._hide([one for one in names if one != name])

    def _declaration(self, words: list[HeadWord], semicolon: int | None, is_parameter: bool = False) -> None:
        words = list(self._without_tag_names(words))
        if (at := self._name_among(words)) is None:
            if semicolon is not None and self._is_invocation(words):
                blank(self._text, words[0].start, semicolon + 1)
            elif any(one.text in TAGS for one in words):
                self._hide([one for one in words if one.is_name])
            return
        before, name, after = words[:at], words[at], words[at + 1 :]
        if any(one.is_type or one.text == b"*" for one in after):
            return  # These are the parameters of an old-style definition.
        kept = None if self._needs_no_type(name) else _type_among(before)
        macros = [one for one in before if one.is_name and one != kept]
        self._hide([*macros, *(one for one in after if one.is_name or one.text == b"__attribute__")])
        if b"::operator " in name.text and kept is None:
            self._hide(before)  # After `inline`, the grammar takes `Cart::operator` for a type.
        if kept and kept.is_call and kept.is_name:
            blank(self._text, kept.brackets, kept.end)
        if macros and name.is_call:
            self._keep_start(macros, before, name)
        if after and not name.is_call and self._is_wrapped_list(after[0]):
            inner = self._code.index(b"(", after[0].brackets + 1)
            self._text[inner : after[0].end - 1] = self._restored(inner, after[0].end - 1)
        elif name.text == b"(" and (pointer := POINTER.match(self._code, name.start)) and pointer[1]:
            blank(self._text, *pointer.span(1))
        if name.is_call and not is_parameter:
            self._parameters(name.brackets, name.end)

    def _without_tag_names(self, words: list[HeadWord]) -> Iterator[HeadWord]:
        """Yield the words but for the name after `struct`, so that `struct point` is one like `int`."""
        is_tag_name = False
        for word, following in zip_longest(words, words[1:]):
            if is_tag_name and _is_attribute(word) and following and following.is_name:
                self._hide([word])
                continue
            if not is_tag_name or word.is_type:
                yield word
            is_tag_name = word.text in TAGS

    def _name_among(self, words: list[HeadWord]) -> int | None:
        """Return the index of the name that is declared."""
        # The `&` in `T get() const &` is no part of a type.
        last = max(
            (index for index, one in enumerate(words) if one.is_name and not one.is_macro_like), default=0
        )
        types = (
            index
            for index, one in enumerate(words)
            if one.is_type or one.text == b"*" or (one.text == b"&" and index < last)
        )
        first_type = next(types, -1)
        best: tuple[int, int] | None = None
        has_type = False
        for index, word in enumerate(words):
            following = words[index + 1].text if index + 1 < len(words) else b""
            if following in (b"(", b"[") and POINTER.match(self._code, word.start) and has_type:
                return index
            if word.is_name and index > first_type and (has_type or self._needs_no_type(word)):
                if word.is_call and (not word.is_macro_like or self._needs_no_type(word)):
                    return index
                if word.is_call:
                    is_function = _PARAMETERS.match(self._code, word.brackets, word.end)
                    rank = (3, -index) if is_function and not self._is_wrapped_list(word) else (0, -index)
                elif word.is_macro_like:
                    rank = 1, -index if first_type >= 0 else index
                else:
                    rank = 4 if first_type >= 0 else 2, index
                best = max(best or rank, rank)
            has_type = has_type or word.is_type or word.is_name
        return abs(best[1]) if best else None

    def _needs_no_type(self, name: HeadWord) -> bool:
        """Return whether a word names a constructor, a destructor or a conversion."""
        if not name.is_call:
            return False
        *owners, last = (part.partition(b"<")[0].strip() for part in name.text.split(b"::"))
        return (
            _CONVERSION.search(name.text) is not None
            or last[:1] == b"~"
            or last in (owners[-1:] or self._owners[-1:])
        )

    def _is_invocation(self, words: list[HeadWord]) -> bool:
        """Return whether a statement is only a macro, where a grammar would take it for a declaration."""
        names = [one for one in words if one.text not in KEYWORDS and one.text != b"->"]
        return bool(names) and all(one.is_name and one.is_macro_like for one in names)

    def _is_wrapped_list(self, word: HeadWord) -> bool:
        """Return whether a word is the `OF((int))` that old headers put around parameters."""
        return word.text in (b"OF", b"__P", b"PARAMS", b"_ANSI_ARGS_") and self._inside(word)[:1] == b"("

    def _inside(self, word: HeadWord) -> bytes:
        return self._code[word.brackets + 1 : word.end - 1]

    def _restored(self, start: int, end: int) -> bytes:
        """Return the code of a span that has been blanked, with the line feeds that the text has."""
        lines = zip(self._text[start:end], self._code[start:end], strict=True)
        return bytes(old if old == ord("\n") else new for old, new in lines)

    def _keep_start(self, macros: list[HeadWord], before: list[HeadWord], name: HeadWord) -> None:
        """Write `const` over a leading macro, so that a function still starts there, below its comment."""
        first = macros[-1]
        is_on_line_above = first == before[0] and b"\n" in self._code[first.end : name.start]
        if is_on_line_above and not first.is_call and len(first.text) > 4:
            is_apart = _BLANK_LINE.search(self._code, first.end, name.start)
            if not is_apart and not _STANDS_ALONE.search(first.text):
                self._text[first.start : first.start + 5] = b"const"

    def _parameters(self, position: int, end: int) -> None:
        if not _MAY_HOLD_MACRO.search(self._code, position, end):
            return
        position += 1
        while True:
            if found := plain.PARAMETER.match(self._code, position, end - 1):
                position = found.end()
            elif words := words_in(self._code, position, end - 1):
                self._declaration(words, None, is_parameter=True)
                position = words[-1].end
            else:
                return

    def _hide(self, words: list[HeadWord]) -> None:
        for word in words:
            blank(self._text, word.start, word.end)


def _is_instantiation(words: list[HeadWord]) -> bool:
    """Return whether a statement is like `template class Box<int>;`."""
    return any(one.text == b"template" and one.end - one.start == len(one.text) for one in words[:2])


def _is_attribute(word: HeadWord) -> bool:
    return word.is_macro_like and bool(_NO_TYPE.search(word.text))


def _type_among(words: list[HeadWord]) -> HeadWord | None:
    """Return the word that most likely is the type, of those before a declared name."""
    if built_in := next((one for one in words if one.is_type), None):
        return built_in
    star = next((index for index, one in enumerate(words) if one.text in b"*&"), len(words))
    names = [one for one in reversed(words[:star]) if one.is_name]

    def doubt(word: HeadWord) -> tuple[bool, ...]:
        return word.is_call, _is_attribute(word), word.is_macro_like, not word.text.endswith(b"_t")

    return min(names, key=doubt, default=None)
