"""Servers on loopback: a real Chroma, an embeddings service on the real model, a model hub, and proxies."""

import hashlib
import json
import os
import select
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer

from codetray.embedding.model import Passage
from codetray.system.ports import free_port
from tests.support.waiting import eventually


class ChromaServer:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        program = Path(sys.executable).with_name("chroma")
        self.process = subprocess.Popen(
            [program, "run", "--path", self.folder, "--host", "127.0.0.1", "--port", str(self.port)],
            env=os.environ | {"ANONYMIZED_TELEMETRY": "False"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

        def answers():
            with suppress(OSError):
                return self.ask("GET", "/api/v2/heartbeat")

        eventually(answers)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def ask(self, method, path, body=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request(method, path, body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            return response.status, json.loads(response.read() or "null")

    def counts(self):
        """Return the number of vectors in each collection, by its name."""
        base = "/api/v2/tenants/default_tenant/databases/default_database/collections"
        return {
            one["name"]: self.ask("GET", f"{base}/{one['id']}/count")[1] for one in self.ask("GET", base)[1]
        }


class _Serving:
    """A server that runs on a thread while it is entered."""

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class Loopback(_Serving):
    """A JSON server on loopback that records its requests, and refuses those without its `key` if it has one.

    A subclass's `answer(method, path, body)` returns a status, a body and perhaps headers. `connections`
    holds the socket of each request.
    """

    key = None

    def __init__(self, certificate=None):
        self.requests, self.connections = [], []
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                outer.connections.append(self.connection)
                outer.requests.append((self.path, body, presented := self.headers.get("Authorization")))
                refusal = 401, {"error": {"message": f"Incorrect API key provided: {presented}"}}
                is_admitted = outer.key is None or presented == f"Bearer {outer.key}"
                status, reply, *headers = (
                    outer.answer(self.command, self.path, body) if is_admitted else refusal
                )
                self.send_response(status)
                for header in headers:
                    self.send_header(*header)
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

            do_GET = do_HEAD = do_POST

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if certificate else ''}://127.0.0.1:{self._server.server_port}"


class ChromaProxy(Loopback):
    """A proxy that guards a Chroma server, and says that it takes few rows at a time."""

    key = "team-token"
    rows = 5

    def __init__(self, chroma, certificate):
        super().__init__(certificate)
        self._chroma = chroma

    def answer(self, method, path, body):
        status, reply = self._chroma.ask(method, path, body or None)
        return status, reply | {"max_batch_size": self.rows} if path.endswith("pre-flight-checks") else reply


class EmbeddingService(Loopback):
    """An OpenAI-compatible embeddings service on the real model.

    It answers in reverse order, with 128 dimensions not of length 1. `fault` may answer instead.
    """

    key = "sk-right"

    def __init__(self, model, certificate=None):
        super().__init__(certificate)
        self._model = model
        self.fault = lambda texts: None

    def answer(self, method, path, body):
        if path != "/v1/embeddings":
            return 404, {"detail": "Not Found"}
        texts = json.loads(body)["input"]
        if refusal := self.fault(texts):
            return refusal
        vectors = self._model.embed([Passage(text, 128) for text in texts])[:, :128] * 7
        return 200, {
            "data": [{"index": at, "embedding": one} for at, one in enumerate(vectors.tolist())][::-1]
        }


class Hub(Loopback):
    """A Hugging Face hub on which every model has the files of `folder`."""

    commit = "c0ffee" + "0" * 34

    def __init__(self, folder, certificate=None):
        super().__init__(certificate)
        self._folder = folder

    def answer(self, method, path, body):
        file = self._folder / path.partition("/resolve/")[2].partition("/")[2]
        if not file.is_file():
            return 404, {}, ("X-Error-Code", "EntryNotFound")
        data = file.read_bytes()
        etag = hashlib.sha256(data).hexdigest()
        return 200, data, ("X-Repo-Commit", self.commit), ("ETag", etag), ("Content-Length", len(data))


class SocksProxy(_Serving):
    """A SOCKS5 proxy that records the names it is asked for, and takes each to be this machine.

    While `is_broken` is set, it hangs up without a word.
    """

    is_broken = False

    def __init__(self):
        self.hosts = set()
        outer = self

        class Handler(StreamRequestHandler):
            def handle(self):
                self.rfile.read(self.rfile.read(2)[1])
                if outer.is_broken:
                    return
                self.wfile.write(b"\5\0")
                size = {1: 4, 4: 16}.get(self.rfile.read(4)[3]) or self.rfile.read(1)[0]
                outer.hosts.add(self.rfile.read(size).decode("latin-1"))
                with socket.create_connection(("127.0.0.1", int.from_bytes(self.rfile.read(2)))) as far:
                    self.wfile.write(b"\5\0\0\1" + bytes(6))
                    _relay(self.connection, far)

        self._server = ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self._server.daemon_threads = True
        self.url = f"socks5://127.0.0.1:{self._server.server_address[1]}"


def _relay(near, far):
    with suppress(OSError):
        while data := (ready := select.select([near, far], [], [])[0][0]).recv(1 << 16):
            (far if ready is near else near).sendall(data)


def self_signed(path):
    """Write a certificate for 127.0.0.1 and its key into one file."""
    subject = [
        "-subj",
        "/CN=test",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-addext",
        "basicConstraints=critical,CA:true",
    ]
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", path]
    # A build for Windows may look for its configuration in a folder that is not there.
    command = ["openssl", "req", "-x509", "-config", os.devnull, *key, *subject, "-out", path]
    subprocess.run(command, check=True, capture_output=True)
    return path
