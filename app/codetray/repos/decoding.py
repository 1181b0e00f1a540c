"""Decoding bytes to text, however the file was saved."""

import chardet

# A source file has few letters outside ASCII to judge by, so each rare encoding that is allowed to compete
# takes files away from a common one.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "koi8-r"),
    *("gb18030", "big5", "cp932", "euc-jp", "cp949"),
)


def decode(data: bytes) -> str | None:
    """Return a file's text, or None for binary data.

    Lines end in `\\n` alone. Form feeds and the like end no line.
    """
    # The first letter outside ASCII may come at the very end, so all of the bytes are looked at.
    found = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        return None
    text = data.decode(found["encoding"], errors="replace")
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
