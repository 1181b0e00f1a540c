"""Proxies and certificates, for each thing that Codetray talks to."""

import os
import shutil
from contextlib import ExitStack

import pytest

from codetray.contract.errors import BlockedError
from codetray.embedding import built_in, source
from codetray.embedding.model import ModelChoice
from codetray.system.network import is_loopback
from tests.support.onnx_models import encoder
from tests.support.process import with_sitecustomize
from tests.support.servers import (
    ChromaProxy,
    ChromaServer,
    EmbeddingService,
    Hub,
    Loopback,
    SocksProxy,
    self_signed,
)
from tests.support.systems import LINUX, lacking

# Only the SOCKS proxy of these tests knows this name.
ELSEWHERE = "elsewhere.invalid"


class WebProxy(Loopback):
    def answer(self, method, path, body):
        return 502, {}


@pytest.fixture(autouse=True)
def plain_network(model, monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)


@pytest.fixture(scope="module")
def chroma(tmp_path_factory):
    running = ChromaServer(tmp_path_factory.mktemp("server")).start()
    yield running
    running.kill()


@pytest.fixture(params=["service", "hub", "chroma"])
def reach(request, app, model, tmp_path):
    """A function that starts one kind of server, and returns what `config --test` says about it."""

    def reach(host="127.0.0.1", certificate=None, **environment):
        if request.param == "service":
            server = EmbeddingService(model, certificate)
        elif request.param == "hub":
            server = Hub(encoder(tmp_path / "hub"), certificate)
        else:
            server = ChromaProxy(request.getfixturevalue("chroma"), certificate)
        url = stack.enter_context(server).url.replace("127.0.0.1", host)
        changes = {
            "service": [f"model_url={url}", f"model_key={server.key}"],
            "hub": ["model=owner/tiny"],
            "chroma": [f"chroma_url={url}", f"chroma_key={server.key}"],
        }[request.param]
        environment |= {"HF_ENDPOINT": url, "HF_HUB_CACHE": str(tmp_path / "cache")}
        tried = app.run("config", "--test", *changes, **environment)
        return "works" if tried.returncode == 0 else tried.stdout + tried.stderr

    with ExitStack() as stack:
        yield reach


def test_this_machine_is_known_by_all_its_names():
    own = ["localhost", "LocalHost.", "ollama.localhost", "127.0.0.1", "127.8.9.1", "127.1", "0.0.0.0"]
    own += ["[::1]", "[0:0:0:0:0:0:0:1]", "[::]", "[::ffff:127.0.0.1]"]
    others = ["localhost.example", "notlocalhost", "127.0.0.1.example", "192.0.2.1", "[2001:db8::1]"]
    assert [host for host in own + others if is_loopback(f"http://{host}:11434/v1")] == own


def test_nothing_meant_for_this_machine_goes_to_a_proxy(reach):
    with WebProxy() as proxy:
        assert (reach("localhost", HTTP_PROXY=proxy.url, all_proxy=proxy.url), proxy.requests) == (
            "works",
            [],
        )


def test_commands_reach_the_host_without_a_proxy(app):
    with WebProxy() as proxy:
        app.start()
        assert app.json("endpoint", HTTP_PROXY=proxy.url, all_proxy=proxy.url)["pid"] == app.process.pid
    assert not proxy.requests


def test_other_machines_are_reached_through_a_socks_proxy(reach):
    with SocksProxy() as proxy:
        assert (reach(ELSEWHERE, ALL_PROXY=proxy.url), proxy.hosts) == ("works", {ELSEWHERE})


def test_the_built_in_model_is_downloaded_through_a_socks_proxy(app, model, tmp_path):
    (tmp_path / "hub/onnx").mkdir(parents=True)
    shutil.copyfile(model.weights, tmp_path / "hub" / built_in.WEIGHTS)
    shutil.copyfile(model.tokenizer, tmp_path / "hub" / built_in.TOKENIZER)
    with SocksProxy() as proxy, Hub(tmp_path / "hub") as hub:
        places = {
            "HF_ENDPOINT": hub.url.replace("127.0.0.1", ELSEWHERE),
            "HF_HUB_CACHE": str(tmp_path / "new"),
        }
        assert "model works" in app.run("config", "--test", ALL_PROXY=proxy.url, **places).stdout


def test_a_proxy_of_an_unknown_kind_is_named(reach):
    with SocksProxy() as proxy:
        said = reach(ELSEWHERE, ALL_PROXY=proxy.url.replace("socks5://", "socks://me:secret@"))
    assert "ALL_PROXY must start with" in said
    assert "secret" not in said


def test_a_missing_file_of_certificates_is_named(reach, tmp_path):
    assert f"SSL_CERT_FILE names {tmp_path / 'gone.pem'}" in reach(SSL_CERT_FILE=str(tmp_path / "gone.pem"))


def test_a_proxy_that_hangs_up_is_a_passing_fault(model, monkeypatch):
    with SocksProxy() as proxy, EmbeddingService(model) as service:
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        url = service.url.replace("127.0.0.1", ELSEWHERE)
        remote = source.load(ModelChoice("tiny", url), lambda: service.key)
        proxy.is_broken = True
        with pytest.raises(BlockedError, match="SOCKS proxy"):
            remote.embed_query("hashing")


def test_a_certificate_that_no_authority_signed_is_refused(reach, tmp_path):
    refusal = reach(certificate=self_signed(tmp_path / "authority.pem"))
    assert "its certificate is not trusted (" in refusal
    assert "CERTIFICATE_VERIFY_FAILED" in refusal or not LINUX


def test_the_refusal_of_a_systems_own_store_is_given_in_its_words(reach, tmp_path):
    # This is how truststore reports the verdict of Windows and macOS.
    refusing = """import ssl
def refuse(*_):
    raise ssl.SSLCertVerificationError("The root is unknown.")
ssl.SSLSocket.do_handshake = refuse"""
    environment = with_sitecustomize(tmp_path / "site", refusing)
    refusal = reach(certificate=self_signed(tmp_path / "authority.pem"), **environment)
    assert "its certificate is not trusted (The root is unknown)" in refusal


@lacking(LINUX, "Only Linux keeps its authorities in a file that a test can replace")
def test_a_certificate_is_trusted_if_the_systems_store_has_it(reach, tmp_path):
    certificate = self_signed(tmp_path / "authority.pem")
    # A test may not add to the real store, so OpenSSL is made to say that its store is this file.
    moved = f"""import ssl
paths = ssl.get_default_verify_paths()._replace(openssl_cafile={str(certificate)!r})
ssl.get_default_verify_paths = lambda: paths"""
    assert reach(certificate=certificate, **with_sitecustomize(tmp_path / "site", moved)) == "works"
