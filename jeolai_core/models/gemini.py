"""Gemini through google-genai, by API key or on Vertex AI."""

import math
from collections import deque
from dataclasses import replace
from functools import lru_cache, partial

from google import genai
from google.auth import exceptions as auth_errors
from google.auth.credentials import Credentials
from google.genai import errors, types

from jeolai_core.base.messages import Json, Request
from jeolai_core.models import faults
from jeolai_core.models.gemini_reply import GeminiReply
from jeolai_core.models.gemini_request import request_body
from jeolai_core.models.protocol import Fault, Listener, Reply
from jeolai_core.models.transport import client_options, within


class Gemini:
    def __init__(self, provider: str, client: genai.Client, bad_credentials: Fault) -> None:
        self.provider = provider
        self._client = client
        self._bad_credentials = bad_credentials
        self._stale_signatures: deque[int] = deque(maxlen=1000)

    @classmethod
    def with_key(cls, key: str, base_url: str | None) -> "Gemini":
        options = types.HttpOptions(base_url=base_url, client_args=client_options())
        client = genai.Client(vertexai=False, api_key=key, http_options=options)
        check = "GEMINI_API_KEY (or GOOGLE_API_KEY, which comes first)"
        return cls("gemini", client, faults.bad_credentials(check))

    @classmethod
    def on_vertex(
        cls, project: str, location: str, credentials: Credentials, base_url: str | None
    ) -> "Gemini":
        client = genai.Client(
            vertexai=True,
            project=project,
            location=location,
            credentials=credentials,
            http_options=types.HttpOptions(base_url=base_url, client_args=client_options()),
        )
        check = "the Google sign-in, and that it may use Vertex AI in GOOGLE_CLOUD_PROJECT"
        return cls("vertex", client, faults.bad_credentials(check))

    def generate(self, request: Request, listen: Listener) -> Reply:
        try:
            config = _config(request, request_body(request, self.provider, self._stale_signatures))
        except Exception as error:
            faults.note(error)
            return Reply(faults.FREE, fault=faults.UNSENDABLE)
        # The SDK insists on a content. Those in the config's body replace this empty one.
        stream = partial(
            self._client.models.generate_content_stream,
            model=request.model,
            contents=types.Content(),
            config=config,
        )
        reply = GeminiReply(listen)
        try:
            for chunk in within(request.timeout_s, stream):
                reply.add(chunk)
            return reply.finish(self.provider, request.model)
        except Exception as error:
            faults.note(error, getattr(error, "code", None))
            return replace(self._failed(error, request, reply.started), error=error)

    def _failed(self, error: Exception, request: Request, started: bool) -> Reply:
        if isinstance(error, auth_errors.TransportError):
            return Reply(faults.FREE, fault=faults.UNREACHABLE)
        if isinstance(error, auth_errors.GoogleAuthError):
            return Reply(faults.FREE, fault=self._bad_credentials)
        if not isinstance(error, errors.APIError):
            return faults.broken(error)
        if started or not isinstance(error.code, int):
            return Reply(None, fault=faults.CUT)
        said = str(error.message).lower().replace("_", " ")
        if error.code == 400 and "api key" in said:
            return Reply(faults.FREE, fault=self._bad_credentials)
        if error.code == 400 and "thought signature" in said:
            # A name can be rerouted to another model. The retry sends placeholders instead.
            self._stale_signatures.extend(
                hash(m.original.json) for m in request.history if m.original
            )
            return Reply(faults.FREE, fault=faults.STALE_SIGNATURE)
        return faults.refused(error.code, self._bad_credentials, _retry_after(error), error.details)


class _Config(types.GenerateContentConfig):
    def __contains__(self, _: object) -> bool:
        """The SDK asks this for each setting. Pydantic says no too, but walks every field."""
        return False


def _config(request: Request, body: Json) -> types.GenerateContentConfig:
    config = _settings(request.max_output_tokens, request.thinking, request.timeout_s)
    assert config.http_options
    # The body is sent as it is. As typed values, the SDK would walk through every schema and
    # every past result several times on each call, which is most of its work.
    options = config.http_options.model_copy(update={"extra_body": body})
    return config.model_copy(update={"http_options": options})


@lru_cache
def _settings(
    output_cap: int, thinking: str | int | None, timeout_s: float
) -> types.GenerateContentConfig:
    return _Config(
        max_output_tokens=output_cap,
        thinking_config=_thinking(thinking),
        # Left on, each of these makes further paid requests that nothing has reserved.
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        automatic_continuation=False,
        http_options=types.HttpOptions(
            timeout=math.ceil(timeout_s * 1000),
            # The service rejects a deadline under ten seconds.
            headers={"X-Server-Timeout": str(max(10, math.ceil(timeout_s)))},
        ),
    )


def _thinking(setting: str | int | None) -> types.ThinkingConfig:
    if isinstance(setting, str):
        level = types.ThinkingLevel(setting.upper())
        return types.ThinkingConfig(thinking_level=level, include_thoughts=True)
    return types.ThinkingConfig(thinking_budget=setting, include_thoughts=setting != 0)


def _retry_after(error: errors.APIError) -> float | None:
    match error.details:
        case {"error": {"details": list(details)}}:
            for detail in details:
                if isinstance(detail, dict) and "retryDelay" in detail:
                    return faults.seconds_to_wait(detail["retryDelay"])
    return faults.seconds_to_wait(getattr(error.response, "headers", {}).get("retry-after"))
