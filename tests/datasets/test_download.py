import hashlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bimlc import DatasetError
from bimlc.datasets.catalogue import download
from bimlc.datasets.catalogue.entries import Source

CONTENT = b"@relation r\n" * 20_000
CHECKSUM = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        kind = self.path.split("/")[1]
        self.server.requests.append(kind)
        if kind == "flaky":
            kind = "good" if self.server.requests.count("flaky") > 2 else "busy"
        if kind == "silent":
            time.sleep(0.5)
            return
        body = b"<html>Sign in</html>" if kind == "page" else CONTENT
        self.send_response({"missing": 404, "busy": 503}.get(kind, 200))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if kind == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download, "RETRY_PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def fetch(server, folder, upstream, mirror=None):
    source = Source("set/a.arff", CHECKSUM, f"{server.url}/{upstream}/a.arff")
    return download.fetch(source, folder, mirror and f"{server.url}/{mirror}")


def test_the_mirror_comes_first_and_a_cached_file_needs_no_network(server, tmp_path):
    for _ in range(2):
        assert fetch(server, tmp_path, "missing", mirror="good").read_bytes() == CONTENT
    assert server.requests == ["good"]


def test_upstream_follows_the_mirror_and_is_retried(server, tmp_path):
    assert fetch(server, tmp_path, "flaky", mirror="missing").read_bytes() == CONTENT
    assert server.requests == ["missing", "flaky", "flaky", "flaky"]


def test_a_damaged_cached_file_is_fetched_again(server, tmp_path):
    fetch(server, tmp_path, "good").write_bytes(CONTENT[:-1])
    assert fetch(server, tmp_path, "good").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("kind", "reason"),
    [("cut", "cut off"), ("page", "error page"), ("busy", "HTTP 503"), ("silent", "no answer")],
)
def test_a_failure_leaves_no_file_and_names_the_sources(
    server, tmp_path, monkeypatch, kind, reason
):
    if kind == "silent":
        monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(DatasetError) as error:
        fetch(server, tmp_path, kind, mirror="missing")
    for part in ("/missing/set/a.arff", f"/{kind}/a.arff", reason, str(tmp_path / "set/a.arff")):
        assert part in str(error.value)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
