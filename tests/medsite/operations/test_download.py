"""A model's download, from a hub on loopback that hands out the real files and can stall half-way."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from indexer.cache import download, model_folder
from tests.command_line import CommandLine, eventually

LARGE = 10**7


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        repository, _, rest = self.path.strip("/").partition("/resolve/")
        revision, name = rest.split("/", 1)
        self.file = download(repository, revision, name)
        self.start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").partition("-")[0])
        self.send_response(206 if self.start else 200)
        self.send_header("X-Repo-Commit", self.file.parent.name)
        self.send_header("ETag", self.file.resolve().name)
        self.send_header("Content-Length", self.file.stat().st_size - self.start)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        content = memoryview(self.file.read_bytes())[self.start :]
        if len(content) > LARGE and not self.server.stalled.is_set():
            self.wfile.write(content[: len(content) // 2])
            self.server.stalled.set()
            self.rfile.read()  # until the client is gone
        else:
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.stalled = threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_an_interrupted_download_leaves_no_model_and_the_next_run_finishes_it(hub, collection, tmp_path):
    (models := tmp_path / "models").mkdir()
    for folder in model_folder().glob("[!.]*"):
        if not folder.name.startswith("whisper"):
            (models / folder.name).symlink_to(folder)
    with CommandLine(tmp_path / "library", MODELS=models) as recount:
        recount.env |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path / "hub")}
        indexer = recount.start("index", collection / "forecast.mp4")
        eventually(lambda: hub.stalled.is_set() or indexer.poll() is not None)
        indexer.kill()
        assert (indexer.wait(), list(models.glob("whisper*"))) == (-9, []), indexer.log
        recount("index", collection / "forecast.mp4")
        assert "weather" in recount("show", "forecast.mp4").output
