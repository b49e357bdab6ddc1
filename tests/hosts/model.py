"""The mock model: a server on loopback that holds each request until the test says what to do."""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import SimpleQueue
from threading import Thread

from protocols import Call, Json, Protocol

BYTES_PER_TOKEN = 3


class Turn:
    """A request that waits for the model's next call."""

    def __init__(self, request: Json) -> None:
        self.request = request
        self.reply: SimpleQueue[Call] = SimpleQueue()


class Model(ThreadingHTTPServer):
    def __init__(self, protocol: Protocol) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.protocol = protocol
        self.turns: SimpleQueue[Turn] = SimpleQueue()
        self.url = f"http://127.0.0.1:{self.server_port}"
        Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request: Json) -> str:
        # A request without tools is the host's own business, such as a title.
        if not self.protocol.tools(request):
            return self.protocol.stream(request, None)
        turn = Turn(request)
        self.turns.put(turn)
        return self.protocol.stream(request, turn.reply.get())


class _Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if re.search("count_?tokens", self.path, re.IGNORECASE):
            tokens = len(body) // BYTES_PER_TOKEN
            counts = {"input_tokens": tokens, "totalTokens": tokens}
            self._send("application/json", json.dumps(counts))
        else:
            self._send("text/event-stream", self.server.answer(json.loads(body)))

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        pass

    def _send(self, content_type: str, body: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(body.encode())
