"""What Node.js and the browsers provide."""

_MODULES = """
assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns
domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring
readline repl stream string_decoder timers tls tty url util v8 vm wasi worker_threads zlib
"""
_GLOBALS = """
AbortController AbortSignal Array ArrayBuffer BigInt Blob Boolean Buffer Date Error FormData Headers Intl
JSON Map Math Number Object Promise ReadableStream ReadonlyArray ReadonlyMap ReadonlySet Reflect RegExp
Request Response Set String Symbol TextDecoder TextEncoder TypeError URL URLSearchParams Uint8Array WeakMap
WeakSet clearInterval clearTimeout console document fetch parseFloat parseInt process setInterval setTimeout
"""
NODE_MODULES = frozenset(_MODULES.split())
GLOBALS = frozenset(_GLOBALS.split())
GLOBAL_OBJECTS = ("global", "globalThis", "window")
