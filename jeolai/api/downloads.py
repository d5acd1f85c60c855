"""Sends a file as it is written."""

import asyncio
from contextlib import closing, suppress

from fastapi.responses import StreamingResponse
from starlette.types import Message, Receive, Scope, Send

from jeolai_core.base.downloads import Chunks

STALL_S = 30


class Download(StreamingResponse):
    """A client that hangs up, or takes nothing for `STALL_S`, frees its place among the exports."""

    def __init__(self, chunks: Chunks, media_type: str, name: str | None = None) -> None:
        super().__init__(chunks, headers=saved_as(name) if name else None, media_type=media_type)
        self._chunks = chunks

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_in_time(message: Message) -> None:
            async with asyncio.timeout(STALL_S):
                await send(message)

        with closing(self._chunks), suppress(TimeoutError):
            await super().__call__(scope, receive, send_in_time)


def saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
