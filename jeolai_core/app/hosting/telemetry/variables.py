"""Checks the OTEL_* variables that the SDK does not read, or would silently misread."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Literal
from urllib.parse import urlsplit

from opentelemetry.util.re import parse_env_headers

from jeolai_core.app.hosting.telemetry.sdk_logs import diverted_to, ignore
from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import Signal, otlp_variable

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
ON_SPANS = ("true", "span_only", "span_and_event")
NOT_ON_SPANS = ("false", "no_content", "event_only")


def captures_content(variables: Mapping[str, str]) -> bool:
    choice = variables.get(CAPTURE, "false").lower()
    if choice not in ON_SPANS + NOT_ON_SPANS:
        raise SetupError(f"{CAPTURE}: give SPAN_ONLY or NO_CONTENT.")
    return choice in ON_SPANS


def checked_protocol(variables: Mapping[str, str], signal: Signal) -> Literal["grpc", "http"]:
    """How a signal is sent. An error names the variable but not its value, which may be secret."""
    exporter = f"OTEL_{signal.upper()}_EXPORTER"
    if variables.get(exporter, "otlp").lower() != "otlp":
        raise SetupError(f"{exporter}: give otlp or none.")

    name = otlp_variable(variables, signal, "PROTOCOL")
    protocol = variables.get(name, "http/protobuf").lower()
    if protocol not in ("grpc", "http/protobuf"):
        raise SetupError(f"{name}: give http/protobuf or grpc.")

    name = otlp_variable(variables, signal, "ENDPOINT")
    address = variables[name]
    if not _is_address(
        f"https://{address}" if protocol == "grpc" and "/" not in address else address
    ):
        raise SetupError(f"{name}: give an address such as http://collector:4318.")

    name = otlp_variable(variables, signal, "HEADERS")
    pairs = [pair for pair in variables.get(name, "").split(",") if pair.strip()]
    with diverted_to(ignore):
        if not all(parse_env_headers(pair, liberal=True) for pair in pairs):
            raise SetupError(f"{name}: give name=value pairs with commas between them.")
    return "grpc" if protocol == "grpc" else "http"


@contextmanager
def in_environment(variables: Mapping[str, str]) -> Iterator[None]:
    """The SDK reads only the environment, as it starts. What `.env` adds is taken out again."""
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


def _is_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
