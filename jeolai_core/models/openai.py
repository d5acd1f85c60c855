"""OpenAI, and any server that speaks its formats: LiteLLM, Ollama, llama.cpp."""

import re
from collections.abc import Iterator
from dataclasses import replace

import openai

from jeolai_core.base.messages import Json, Request
from jeolai_core.models import faults, openai_request, openai_responses
from jeolai_core.models.openai_reply import OpenAIReply
from jeolai_core.models.protocol import Listener, Reply
from jeolai_core.models.transport import client_options, within
from jeolai_core.models.wire import compact_json

_BAD_KEY = faults.bad_credentials("OPENAI_API_KEY")
_CHAT, _RESPONSES = "/chat/completions", "/responses"
_NEEDS_RESPONSES = re.compile(r"gpt-(5\.[4-9]|[6-9])")
"""From GPT-5.4 on, chat completions refuses tools while the model reasons."""


class OpenAICompatible:
    provider = openai_request.PROVIDER

    def __init__(self, key: str, base_url: str | None, cap_field: str) -> None:
        self._cap_field = cap_field
        self._paths: dict[str, str] = {}
        """For each model, the API that has answered."""
        self._client = openai.OpenAI(
            api_key=key or "none",  # The SDK insists on a key, and a local server ignores it.
            base_url=base_url or "https://api.openai.com/v1",
            max_retries=0,  # The SDK's retries would be paid requests that nothing has reserved.
            http_client=openai.DefaultHttpxClient(**client_options()),
        )

    def generate(self, request: Request, listen: Listener) -> Reply:
        """A request that is refused for its format is free, so it is sent once more, corrected."""
        usual = _RESPONSES if _NEEDS_RESPONSES.match(request.model) else _CHAT
        path = self._paths.get(request.model, usual)
        reply = self._send(path, request, listen)
        error = reply.error
        if not isinstance(error, openai.APIStatusError) or reply.usage != faults.FREE:
            return reply
        if error.code == "invalid_encrypted_content":  # The key is another organization's now.
            history = [replace(message, original=None) for message in request.history]
            return self._send(path, replace(request, history=history), listen)
        if _is_wrong_api(path, error):
            return self._send(_CHAT if path == _RESPONSES else _RESPONSES, request, listen)
        return reply

    def _send(self, path: str, request: Request, listen: Listener) -> Reply:
        try:
            if path == _CHAT:
                body = openai_request.request_body(request, self._cap_field)
            else:
                body = openai_responses.request_body(request)
            sent, seconds = compact_json(body).encode(), request.timeout_s
        except Exception as error:
            faults.note(error)
            return Reply(faults.FREE, fault=faults.UNSENDABLE, error=error)
        reply = OpenAIReply(listen) if path == _CHAT else openai_responses.ResponsesReply(listen)
        try:
            for chunk in within(seconds, lambda: self._stream(path, sent, seconds)):
                reply.add(chunk)
                self._paths[request.model] = path
            return reply.finish(request.model)
        except Exception as error:
            faults.note(error, getattr(error, "status_code", None))
            return replace(_failed(error, reply.generated), error=error)

    def _stream(self, path: str, body: bytes, timeout_s: float) -> Iterator[Json]:
        """Plain JSON both ways: the SDK's types check nothing, and each server adds fields."""
        with self._client.post(
            path,
            content=body,
            options={"timeout": timeout_s},
            cast_to=object,
            stream=True,
            stream_cls=openai.Stream[Json],
        ) as chunks:
            for chunk in chunks:
                if chunk.get("type") in ("error", "response.failed"):  # The SDK lets these pass.
                    cause = chunk.get("response", {}).get("error") or chunk
                    raise openai.APIError(str(cause), chunks.response.request, body=cause)
                yield chunk


def _is_wrong_api(path: str, error: openai.APIStatusError) -> bool:
    """Whether to try the other API. A gateway may rename a model, or serve only one API."""
    if path == _RESPONSES:
        return error.status_code in (404, 405) and error.code != "model_not_found"
    refuses_the_cap = (error.code, error.param) == ("unsupported_parameter", "max_tokens")
    return refuses_the_cap or "v1/responses" in error.message


def _failed(error: Exception, generated: bool) -> Reply:
    if isinstance(error, openai.APIConnectionError):
        return faults.broken(error.__cause__ or error)
    if not isinstance(error, openai.APIError):
        return faults.broken(error)
    # The Responses API can refuse inside a stream that it has opened with status 200.
    cost = None if generated else faults.FREE
    if limit := faults.spent((error.code, error.type)):
        return Reply(cost, fault=limit)
    if error.code in ("content_filter", "invalid_prompt"):
        return Reply(cost, fault=faults.BLOCKED)
    if isinstance(error, openai.APIStatusError):
        wait = faults.seconds_to_wait(error.response.headers.get("retry-after"))
        return faults.refused(error.status_code, _BAD_KEY, wait, error.body)
    if error.code == "rate_limit_exceeded":
        return Reply(cost, fault=faults.BUSY)
    return Reply(None, fault=faults.CUT)
