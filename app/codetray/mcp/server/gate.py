"""Who may come in: a program on this machine that holds the right secret, and no web page."""

import re
from collections.abc import Callable

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from codetray.contract.errors import Code, CodetrayError

MAX_BODY_BYTES = 1024 * 1024

_LOCAL = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)


class Gate:
    """Refuses a request that is foreign, lacks the secret or is too large."""

    def __init__(self, app: ASGIApp, admits: Callable[[str, str], bool]) -> None:
        """Guard `app`. `admits` is given a path and the secret that came with it."""
        self._app = app
        self._admits = admits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        # A page can make its own name resolve to this machine, but it cannot hide that name.
        hosts = headers.getlist("host")
        if len(hosts) != 1 or not _LOCAL.fullmatch(hosts[0]):
            return _refuse(421, Code.NOT_ALLOWED, "The Host header must name this machine's loopback address")
        if not all(_LOCAL.fullmatch(origin.removeprefix("http://")) for origin in headers.getlist("origin")):
            return _refuse(403, Code.NOT_ALLOWED, "Requests from other origins are not accepted")
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not self._admits(scope["path"], secret.strip()):
            message = "Send the header Authorization: Bearer TOKEN. `codetray endpoint` prints the token."
            return _refuse(401, Code.NOT_ALLOWED, message, {"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", "0")) > MAX_BODY_BYTES:
            return _refuse(
                413, Code.LIMIT_EXCEEDED, f"The request is over the limit of {MAX_BODY_BYTES:,} bytes"
            )
        return None


def _refuse(status: int, code: Code, message: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse(CodetrayError(code, message).to_json(), status, headers)
