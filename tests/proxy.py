"""Makes OpenSearch look like Elasticsearch to the official client, and lets a test get between the two."""

import http.client
import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

MEDIA_TYPES = {
    "application/vnd.elasticsearch+json": "application/json",
    "application/vnd.elasticsearch+x-ndjson": "application/x-ndjson",
}


class Request(NamedTuple):
    method: str
    path: str
    headers: dict
    body: bytes


class Proxy(ThreadingHTTPServer):
    """Set `answer` to a function from a request to (status, JSON), or to None to drop the connection."""

    def __init__(self, server, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.upstream, self.answer, self.requests = server.port, self.forward, []
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def forward(self, request):
        media_type = request.headers.get("content-type", "application/json").partition(";")[0]
        connection = http.client.HTTPConnection("127.0.0.1", self.upstream)
        try:
            headers = {"content-type": MEDIA_TYPES.get(media_type, media_type)}
            connection.request(request.method, request.path, request.body, headers)
            reply = connection.getresponse()
            return reply.status, json.loads(reply.read() or "{}")
        finally:
            connection.close()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, self.rfile.read(int(headers.get("content-length", 0))))
        self.server.requests.append(request)
        if (answer := self.server.answer(request)) is None:
            self.close_connection = True
            return
        body = b"" if self.command == "HEAD" else json.dumps(answer[1]).encode()
        self.send_response(answer[0])
        self.send_header("X-Elastic-Product", "Elasticsearch")
        self.send_header("Content-Type", "application/vnd.elasticsearch+json;compatible-with=8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        pass
