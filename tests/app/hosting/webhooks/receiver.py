"""A reviewers' system on loopback, and a way to wait for what happens in the background."""

import base64
import hashlib
import hmac
import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = b"a key for tests, of 32 bytes...."
SECRET = "whsec_" + base64.b64encode(KEY).decode()
PATH = "/hooks/private-path-5c1e"
HANG = 0
"""In place of a status: no answer until the receiver closes."""


def eventually(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


class Delivery(NamedTuple):
    path: str
    headers: dict
    body: bytes
    status: int

    @property
    def id(self):
        return self.headers["webhook-id"]

    @property
    def event(self):
        return json.loads(self.body)["type"].removeprefix("approval.")

    @property
    def data(self):
        return json.loads(self.body)["data"]

    def signed_by(self, key):
        signed = f"{self.id}.{self.headers['webhook-timestamp']}.".encode() + self.body
        expected = base64.b64encode(hmac.new(key, signed, hashlib.sha256).digest()).decode()
        return self.headers["webhook-signature"] == f"v1,{expected}"


class Receiver(ThreadingHTTPServer):
    """Answers with each of `statuses`, and from then on with `status`."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}{PATH}"
        self.deliveries, self.statuses, self.status = [], [], 204
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def events(self):
        return [delivery.event for delivery in self.deliveries]

    def accepted(self, event):
        """Waits for it."""
        return eventually(
            lambda: [each for each in self.deliveries if (each.event, each.status) == (event, 204)]
        )[0]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = receiver.statuses.pop(0) if receiver.statuses else receiver.status
        headers = {name.lower(): value for name, value in self.headers.items()}
        receiver.deliveries.append(Delivery(self.path, headers, body, status))
        if status == HANG:
            receiver.closing.wait()
            return
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.send_header("Content-Length", "0")
            self.end_headers()

    def log_message(self, *_):
        pass
