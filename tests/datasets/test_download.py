import hashlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bimlc import DatasetError
from bimlc.datasets.catalogue import download, transfer
from bimlc.datasets.catalogue.public_sets import Source

CONTENT = b"@relation r\n" * 20_000
CHECKSUM = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        kind = self.path.split("/")[1]
        self.server.requests.append(kind)
        if kind == "flaky":
            kind = "good" if self.server.requests.count("flaky") > 2 else "busy"
        if kind == "limited" and len(self.server.requests) > 1:
            kind = "good"
        if kind == "silent":
            time.sleep(0.5)
            return
        body = {"page": b"<html>Sign in</html>", "other": b"@relation s"}.get(kind, CONTENT)
        status = {"missing": 404, "busy": 503, "limited": 429}.get(kind, 200)
        if kind == "ranges" and "Range" in self.headers:
            self.server.starts.append(int(self.headers["Range"].removeprefix("bytes=")[:-1]))
            status, body = 206, body[self.server.starts[-1] :]
        if kind == "ranges" and len(self.server.requests) in self.server.outages:
            status = 404
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if kind == "limited":
            self.send_header("Retry-After", "1")
        self.end_headers()
        self.wfile.write(body[:100_000] if kind in ("cut", "ranges") else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(transfer, "RETRY", transfer.RETRY.new(backoff_factor=0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        server.starts, server.outages = [], []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def fetch(server, folder, *upstream, mirror=None):
    source = Source("set/a.arff", CHECKSUM, [f"{server.url}/{kind}/a.arff" for kind in upstream])
    return download.fetch(source, folder, mirror and f"{server.url}/{mirror}")


def test_the_mirror_comes_first_and_a_cached_file_needs_no_network(server, tmp_path):
    for _ in range(2):
        assert fetch(server, tmp_path, "missing", mirror="good").read_bytes() == CONTENT
    assert server.requests == ["good"]


def test_upstream_follows_the_mirror_and_is_retried(server, tmp_path):
    assert fetch(server, tmp_path, "flaky", mirror="missing").read_bytes() == CONTENT
    assert server.requests == ["missing", "flaky", "flaky", "flaky"]


def test_each_address_is_tried_in_turn(server, tmp_path):
    assert fetch(server, tmp_path, "page", "cut", "good", "missing").read_bytes() == CONTENT
    assert "missing" not in server.requests
    assert [path.name for path in tmp_path.glob("set/*")] == ["a.arff"]


def test_the_wait_that_a_server_asks_for_is_kept(server, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    assert fetch(server, tmp_path, "limited").read_bytes() == CONTENT
    assert waits == [1]


@pytest.mark.parametrize("outages", [[], [2]])
def test_a_cut_transfer_goes_on_from_where_it_stopped(server, tmp_path, outages):
    server.outages = outages
    if outages:
        with pytest.raises(DatasetError, match="HTTP 404"):
            fetch(server, tmp_path, "ranges")
    assert fetch(server, tmp_path, "ranges").read_bytes() == CONTENT
    assert len(server.starts) == len(server.requests) - 1
    assert server.starts == sorted(server.starts)


def test_a_damaged_cached_file_is_fetched_again(server, tmp_path):
    fetch(server, tmp_path, "good").write_bytes(CONTENT[:-1])
    assert fetch(server, tmp_path, "good").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        ("cut", "cut off"),
        ("page", "error page"),
        ("other", "11 bytes have the wrong checksum"),
        ("busy", "HTTP 503"),
        ("silent", "no answer"),
    ],
)
def test_a_failure_leaves_no_file_and_names_the_sources(
    server, tmp_path, monkeypatch, kind, reason
):
    if kind == "silent":
        monkeypatch.setattr(transfer, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(DatasetError) as error:
        fetch(server, tmp_path, kind, mirror="missing")
    for part in ("/missing/set/a.arff", f"/{kind}/a.arff", reason, str(tmp_path / "set/a.arff")):
        assert part in str(error.value)
    assert ("error page" in str(error.value)) == (kind == "page")
    assert not list(tmp_path.glob("set/[!.]*"))
