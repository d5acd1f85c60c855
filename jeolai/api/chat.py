"""Sending a message, and waiting for its answer or streaming it."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable

from anyio import CapacityLimiter, to_thread
from fastapi import Response
from fastapi.responses import StreamingResponse

from jeolai.api.requests import App, Body, By, Keeper, Write, json_response, signed_router
from jeolai_core import Answer, Caller, ChatContext, JeolAI, JeolError
from jeolai_core.base.events import Event

router = signed_router("chat")


class ChatRequest(Body):
    message: str
    session_id: str | None = None
    actor_id: str | None = None
    wants_escalation: bool | None = False
    context: ChatContext | None = None


async def _answer(
    body: ChatRequest,
    app: JeolAI,
    by: Caller,
    write: Write,
    listen: Callable[[Event], None] = lambda event: None,
) -> str:
    def send(keep: Keeper | None) -> Answer:
        return app.start_chat(
            by,
            body.message,
            session_id=body.session_id,
            actor_id=body.actor_id,
            wants_escalation=bool(body.wants_escalation),
            context=body.context,
            listen=listen,
            keep=keep,
        ).result()

    # On a thread outside the pool of the other routes, which a model that hangs would empty.
    return await to_thread.run_sync(write.slowly, body, send, limiter=CapacityLimiter(1))


@router.post("/chat", response_model=Answer)
async def chat(body: ChatRequest, app: App, by: By, write: Write) -> Response:
    """Run one turn. A session that is absent or unknown is created."""
    return json_response(await _answer(body, app, by, write))


@router.post(
    "/chat/stream",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {}}}},
)
async def chat_stream(body: ChatRequest, app: App, by: By, write: Write) -> Response:
    """As `/chat`, in server-sent events.

    `step`, `thinking`, `waiting`, `text` and `replace` come as the turn runs. The last event is
    `done`, with the body of `/chat`, or `error`. The turn finishes even if the caller leaves.
    """
    loop = asyncio.get_running_loop()
    events: asyncio.Queue[Event | None] = asyncio.Queue()

    has_left = threading.Event()

    def listen(event: Event) -> None:
        if has_left.is_set():
            raise ConnectionError
        loop.call_soon_threadsafe(events.put_nowait, event)

    turn = asyncio.ensure_future(_answer(body, app, by, write, listen))
    turn.add_done_callback(lambda _: events.put_nowait(None))
    first = await events.get()
    if first is None:
        turn.result()  # a message that was never accepted is an ordinary HTTP error

    async def frames() -> AsyncIterator[str]:
        event = first
        try:
            while event:
                data = event.step.as_json() if event.step else {"text": event.text}
                yield _frame(event.kind, json.dumps(data))
                event = await events.get()
        finally:
            has_left.set()
        try:
            yield _frame("done", turn.result())
        except JeolError as error:
            yield _frame("error", json.dumps(error.as_json()))

    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(frames(), media_type="text/event-stream", headers=headers)


def _frame(event: str, data: str) -> str:
    return f"event: {event}\ndata: {data}\n\n"
