"""Requests that pass a limit, sent to a real server whose memory is capped."""

import http.client
import json
import re
import select
import socket
from contextlib import contextmanager, suppress

import httpx2
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.faults.limits.capped import Case, cap, measured
from tests.support.server import INSTRUCTOR_TOKEN, Server

JSON = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
MB = 2**20


@contextmanager
def capped_server(home):
    (home / "policy.yaml").write_text("limits: {messages_per_minute: 5, joins_per_minute: 5}")
    with Server(home) as server:
        cookies = httpx2.get(server.link, timeout=60, trust_env=False).cookies
        server.cookie = "; ".join(f"{name}={value}" for name, value in cookies.items())
        # What is loaded at first use is no part of a refusal's cost.
        server.client.post("/chat", json={"message": "show me tents", "session_id": "s"})
        server.client.post("/mcp", json={}, headers=JSON)
        upload(server)
        cap(psutil.Process(server.process.pid))
        yield server


def refusal_of(server, name):
    with measured(psutil.Process(server.process.pid)) as refusal:
        refusal.message = CASES[name].attempt(server)
    return refusal


def told(response):
    return f"{response.status_code} {response.text}"


def post(path, body, **headers):
    def attempt(server):
        content = body if isinstance(body, str) else json.dumps(body, separators=",:")
        return told(server.instructor.post(path, content=content, headers=JSON | headers))

    return attempt


def get(path):
    return lambda server: told(server.instructor.get(path))


def flood(head, piece=b"x" * 2**16):
    """Goes on sending until the server answers or hangs up, for a gigabyte at most."""

    def attempt(server):
        request = head.replace("\n", "\r\n").replace("TOKEN", INSTRUCTOR_TOKEN).encode()
        with socket.create_connection(("127.0.0.1", server.port), timeout=60) as line:
            line.sendall(request)
            with suppress(ConnectionError):
                for _ in range(2**14):
                    if select.select([line], [], [], 0)[0]:
                        break
                    line.sendall(piece)
            answer = http.client.HTTPResponse(line)
            answer.begin()
            return f"{answer.status} {answer.read(answer.length or 20).decode()}"

    return attempt


def endless_body(path, kind="application/json"):
    head = f"POST {path} HTTP/1.1\nHost: 127.0.0.1\nAuthorization: Bearer TOKEN\n"
    head += f"Content-Type: {kind}\nAccept: {JSON['Accept']}\nTransfer-Encoding: chunked\n\n"
    return flood(head, b"10000\r\n" + b"x" * 2**16 + b"\r\n")


def repeated(send):
    def attempt(server):
        with httpx2.Client(base_url=server.url, timeout=60, trust_env=False) as visitor:
            for _ in range(200):
                visitor.cookies.clear()
                if (response := send(server, visitor)).status_code == 429:
                    break
        return re.sub(r'(?s)<!doctype.*role="alert">', "", told(response))

    return attempt


def websocket(server, path, **options):
    url, cookie = server.url.replace("http", "ws", 1) + path, {"Cookie": server.cookie}
    return connect(url, additional_headers=cookie, proxy=None, open_timeout=60, **options)


def upload(server):
    with websocket(server, "/_stcore/stream", subprotocols=["streamlit"]) as ws:
        ws.send(BackMsg(rerun_script={}).SerializeToString())
        while not (page := ForwardMsg.FromString(ws.recv(60)).new_session.initialize.session_id):
            continue
        while not ForwardMsg.FromString(ws.recv(60)).HasField("script_finished"):
            continue
        xsrf = server.client.get("/_stcore/health").cookies["_streamlit_xsrf"]
        head = f"PUT /_stcore/upload_file/{page}/1 HTTP/1.1\nHost: 127.0.0.1\nX-Xsrftoken: {xsrf}\n"
        head += f"Cookie: _streamlit_xsrf={xsrf}; {server.cookie}\nContent-Length: {2**30}\n\n"
        return flood(head)(server)


def frame(path, **options):
    def attempt(server):
        with websocket(server, path, **options) as ws:
            # Only the head of a frame of 17 MB, so that the refusal is read before any reset.
            ws.socket.sendall(b"\x82\xff" + (17 * MB).to_bytes(8) + b"mask")
            try:
                while True:
                    ws.recv(timeout=30)
            except ConnectionClosed as closed:
                return str(closed)

    return attempt


CHAT = {"message": "hello", "actor_id": "sam"}
UNKNOWN_KEYS = {f"budget{number}": 1 for number in range(60_000)}
CASES = {
    "Request head": Case("400 Invalid HTTP", flood("GET /health HTTP/1.1\nX-Long: ")),
    "Request head: query": Case("422 ", get(f"/products?{'A' * 60_000}=1")),
    "Request body": Case("413 ", endless_body("/chat")),
    "Request body: MCP": Case("413 ", endless_body("/mcp")),
    "Request body: unknown keys": Case("422 ", post("/cart/s", UNKNOWN_KEYS)),
    "Request body: overrides": Case("422 ", post("/replay/s", UNKNOWN_KEYS)),
    "JSON nesting": Case("nested", post("/chat", "[" * 999_999)),
    "JSON nesting: MCP": Case("400 ", post("/mcp", "[" * 999_999)),
    "Join form": Case("413 ", endless_body("/join", "application/x-www-form-urlencoded")),
    "Upload": Case("413 File too large", upload),
    "Message": Case("up to 4,000 characters", post("/chat", {"message": "1 " * 490_000})),
    "Id: session": Case("up to 128", post("/chat", CHAT | {"session_id": "s" * 990_000})),
    "Id: actor": Case("1 to 200", post("/sessions", {"actor_id": "a" * 990_000})),
    "Id: idempotency key": Case("255", post("/chat", CHAT, **{"Idempotency-Key": "k" * 60_000})),
    "Reason": Case(
        "at most 500",
        post("/approve", {"session_id": "s", "approved": True, "reason": "1 " * 490_000}),
    ),
    "List: of ids": Case(
        "at most 10000", post("/room/approvals", {"approved": True, "approval_ids": [{}] * 330_000})
    ),
    "List: of tools": Case(
        "at most 10000",
        lambda server: told(
            server.instructor.put("/outside/installs/1/tools", json={"tools": [[]] * 330_000})
        ),
    ),
    "Listing": Case("less than or equal to 10000", get("/products?limit=1000000000")),
    "Usage report": Case("366 days", get("/usage?since=0001-01-01&until=9999-12-31")),
    "WebSocket frame: live": Case("1009", frame("/live")),
    "WebSocket frame: pages": Case("1009", frame("/_stcore/stream", subprotocols=["streamlit"])),
    "Rate: messages": Case(
        "messages in a minute", repeated(lambda server, _: server.client.post("/chat", json=CHAT))
    ),
    "Rate: joins": Case("429 Too many people", repeated(lambda _, visitor: visitor.get("/"))),
    "Rate: wrong codes": Case(
        "429 Too many wrong", repeated(lambda _, v: v.post("/join", data={"rejoin": "WRONG"}))
    ),
}
