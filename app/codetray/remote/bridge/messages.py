"""As much of JSON-RPC as a relay needs. The host validates the rest of a message."""

import codecs
import json
from dataclasses import dataclass
from typing import Any

JsonObject = dict[str, Any]
RequestId = str | int

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
INTERNAL_ERROR = -32603

_REVISION_KEY = "io.modelcontextprotocol/protocolVersion"


@dataclass(frozen=True)
class Message:
    """One JSON-RPC message from the client.

    A notification has no `id`, and the client's reply to the host has no `method`.
    """

    body: bytes
    id: RequestId | None
    method: str | None
    params: JsonObject

    @property
    def revision(self) -> str | None:
        """The protocol revision, which a message names only if that revision has no handshake."""
        meta = self.params.get("_meta")
        return str(meta[_REVISION_KEY]) if isinstance(meta, dict) and _REVISION_KEY in meta else None

    @property
    def tool(self) -> str | None:
        return str(self.params.get("name")) if self.method == "tools/call" else None

    @property
    def is_subscription(self) -> bool:
        """Whether this request stays open for as long as the client listens."""
        return self.method == "subscriptions/listen"


class BadLineError(Exception):
    def __init__(self, request_id: RequestId | None, code: int, message: str) -> None:
        super().__init__(message)
        self.reply = error_reply(request_id, code, message)


def read_message(line: bytes) -> Message:
    body = line.removeprefix(codecs.BOM_UTF8).strip()
    try:
        fields = json.loads(body.decode())
    except (ValueError, RecursionError) as error:
        raise BadLineError(None, PARSE_ERROR, f"Parse error: {error}") from error
    if not isinstance(fields, dict):
        raise BadLineError(None, INVALID_REQUEST, "A line must hold one JSON-RPC message, as an object")
    message_id, method, params = fields.get("id"), fields.get("method"), fields.get("params")
    is_reply = method is None and ("result" in fields or "error" in fields)
    if "id" in fields and type(message_id) not in (str, int) and not is_reply:
        raise BadLineError(None, INVALID_REQUEST, "The id must be a string or an integer")
    if not isinstance(method, str) and not is_reply:
        raise BadLineError(message_id, INVALID_REQUEST, "The method must be a string")
    return Message(body, message_id, method, params if isinstance(params, dict) else {})


def make_message(**fields: object) -> Message:
    return read_message(json.dumps({"jsonrpc": "2.0", **fields}).encode())


def error_reply(request_id: RequestId | None, code: int, message: str, data: object = None) -> JsonObject:
    error = {"code": code, "message": message} | ({} if data is None else {"data": data})
    return {"jsonrpc": "2.0", "id": request_id, "error": error}
