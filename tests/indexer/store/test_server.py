"""Reaching a server: addresses, secrets and certificates."""

import socket
import subprocess
import traceback
from base64 import b64encode

import pytest

from indexer.errors import RecountError, Unavailable
from indexer.store import open_store, server
from tests.indexer.store.samples import saying
from tests.proxy import Proxy
from tests.servers import free_port

SECRET = "hunter2"


@pytest.fixture
def certificate(tmp_path, opensearch):
    """A key and a self-signed certificate for 127.0.0.1, in one file."""
    path = tmp_path / "server.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([opensearch.programs / "bin/openssl", *request.split(), "-keyout", path, "-out", path], check=True)
    return str(path)


def failure(expected, match, *arguments):
    with pytest.raises(expected, match=match) as caught:
        open_store(*arguments)
    assert SECRET not in "".join(traceback.format_exception(caught.value))
    assert "\n" not in str(caught.value)


def demand(proxy, authorization):
    refusal = 401, {"error": {"type": "security_exception", "reason": "unable to authenticate"}}
    proxy.answer = lambda request: (
        proxy.forward(request) if request.headers.get("authorization") == authorization else refusal
    )


def test_an_api_key_over_tls(opensearch, certificate, tmp_path, library_id):
    with Proxy(opensearch, certificate) as proxy:
        demand(proxy, "ApiKey a2V5")
        failure(Unavailable, "trusted connection .*RECOUNT_ELASTICSEARCH_CA", tmp_path, library_id, proxy.url, SECRET)
        assert proxy.requests == []
        failure(Unavailable, "401.* Check the API key", tmp_path, library_id, proxy.url, SECRET, certificate)
        store = open_store(tmp_path, library_id, proxy.url, "a2V5", certificate)
        store.put([saying("a", "hello")])
        assert store.find_words("hello") == ["a"]


def test_a_password_in_the_url(proxy, tmp_path, library_id):
    demand(proxy, f"Basic {b64encode('me:p@ss/wörd'.encode()).decode()}")
    assert open_store(tmp_path, library_id, proxy.url.replace("//", "//me:p@ss%2Fwörd@") + "/").count() == 0
    failure(Unavailable, "401", tmp_path, library_id, proxy.url.replace("//", f"//me:{SECRET}@"))


def test_a_server_that_is_down_or_silent(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(server, "FIRST_REPLY_WAIT", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        for port in (free_port(), silent.getsockname()[1]):
            url = f"http://me:{SECRET}@127.0.0.1:{port}"
            failure(Unavailable, f"Cannot reach the search server at http://127.0.0.1:{port}", tmp_path, "a", url)
    assert caplog.text == ""


@pytest.mark.parametrize(
    "url", ["127.0.0.1:9200", f"http://me:{SECRET}/x@127.0.0.1", f"http://me:1#{SECRET}@127.0.0.1"]
)
def test_a_malformed_url_is_explained_and_not_repeated(tmp_path, url):
    failure(RecountError, "should look like https://", tmp_path, "a", url)


def test_a_missing_certificate_file_is_named(tmp_path):
    url = f"https://127.0.0.1:{free_port()}"
    failure(RecountError, r"absent\.pem does not exist", tmp_path, "a", url, "", str(tmp_path / "absent.pem"))
