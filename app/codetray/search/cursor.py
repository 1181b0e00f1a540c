"""Paging that keeps its scope: a cursor carries the whole request, and what the pages before rested on."""

import base64
import hashlib
import zlib
from dataclasses import dataclass
from typing import Any, Generic

import msgspec

from codetray.contract.errors import Code, CodetrayError, invalid
from codetray.contract.wire import AnyRequest, read_request

_LONGEST_CURSOR = 800
_LONG_CURSORS_KEPT = 200
_REMEMBERED = "."

_Payload = tuple[str, dict[str, Any], int, str]


@dataclass(frozen=True)
class Position(Generic[AnyRequest]):
    request: AnyRequest
    offset: int = 0
    basis: str = ""

    def require(self, basis: str) -> None:
        """A later page must never be a page of some other list."""
        if self.offset and basis != self.basis:
            raise _stale("the index has changed since the page before")


class Cursors:
    """A pasted traceback would make a cursor longer than its page, so long ones are remembered here."""

    def __init__(self) -> None:
        self._long: dict[str, str] = {}

    def read(self, request: AnyRequest, **defaults: object) -> Position[AnyRequest]:
        """The request with what it leaves out filled in, from its cursor or else from `defaults`."""
        given = _given(request)
        cursor = given.pop("cursor", None)
        if not cursor:
            return Position(type(request)(**defaults | given))
        kind, carried, offset, basis = self._decode(cursor)
        if kind != type(request).__name__ or offset < 0:
            raise invalid("cursor", "Invalid cursor: it belongs to another tool")
        for name, value in given.items():
            if name != "limit" and value != carried.get(name):
                raise _stale(f"it belongs to a call with a different {name}", field=name)
        return Position(read_request(type(request), defaults | carried | given), offset, basis)

    def write(self, position: Position[Any]) -> str:
        payload = type(position.request).__name__, _given(position.request), position.offset, position.basis
        cursor = base64.urlsafe_b64encode(zlib.compress(msgspec.msgpack.encode(payload))).decode().rstrip("=")
        if len(cursor) <= _LONGEST_CURSOR:
            return cursor
        short = _REMEMBERED + fingerprint(cursor)
        self._long[short] = cursor
        for old in list(self._long)[:-_LONG_CURSORS_KEPT]:
            self._long.pop(old, None)
        return short

    def _decode(self, cursor: str) -> _Payload:
        if cursor.startswith(_REMEMBERED) and not (cursor := self._long.get(cursor, "")):
            raise _stale("it is too old")
        try:
            inflater = zlib.decompressobj()
            packed = inflater.decompress(base64.urlsafe_b64decode(cursor + "=="), 1 << 20)
            if inflater.eof:
                return msgspec.msgpack.decode(packed, type=_Payload)
        except (ValueError, zlib.error, msgspec.DecodeError):
            pass
        raise invalid("cursor", "Invalid cursor: pass next_cursor exactly as it was given")


def fingerprint(value: object) -> str:
    return hashlib.blake2s(ascii(value).encode(), digest_size=6).hexdigest()


def _given(request: msgspec.Struct) -> dict[str, Any]:
    return {name: value for name, value in msgspec.structs.asdict(request).items() if value is not None}


def _stale(reason: str, **details: object) -> CodetrayError:
    message = f"This cursor cannot be used: {reason}. Leave it out to start again."
    return CodetrayError(Code.STALE_CURSOR, message, **details)
