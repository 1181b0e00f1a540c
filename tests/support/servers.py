"""Servers on loopback: a real Chroma, a proxy in front of it, and an embeddings service on the real model."""

import json
import os
import ssl
import subprocess
import sys
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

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


class Loopback:
    """A JSON server on loopback that records its requests, and refuses those without its `key` if it has one.

    A subclass's `answer(method, path, body)` returns a status, a body and perhaps headers.
    """

    key = None

    def __init__(self, certificate=None):
        self.requests = []
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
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
                self.wfile.write(json.dumps(reply).encode())

            do_GET = do_POST

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if certificate else ''}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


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

    def __init__(self, model):
        super().__init__()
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


def self_signed(path):
    """Write a certificate for 127.0.0.1 and its key into one file."""
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", path]
    subprocess.run(["openssl", "req", "-x509", *key, *subject, "-out", path], check=True, capture_output=True)
    return path
