"""One attempt to deliver one message, signed in the Standard Webhooks scheme."""

import asyncio
import base64
import hmac
import json
import ssl
import time
from collections.abc import Mapping
from dataclasses import dataclass

import httpx2

from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import Settings

TIMEOUT_S = 15.0
SHORTEST_KEY = 24


@dataclass(frozen=True, repr=False)
class Webhook:
    url: httpx2.URL
    key: bytes
    trust: ssl.SSLContext

    async def send(self, message_id: str, message: Mapping[str, object]) -> str | None:
        """Gives what went wrong, if anything did, in words that cannot hold the address."""
        body, now = json.dumps(message).encode(), str(int(time.time()))
        digest = hmac.digest(self.key, f"{message_id}.{now}.".encode() + body, "sha256")
        headers = {
            "content-type": "application/json",
            "user-agent": "JeolAI",
            "webhook-id": message_id,
            "webhook-timestamp": now,
            "webhook-signature": f"v1,{base64.b64encode(digest).decode()}",
        }
        request = httpx2.Request("POST", self.url, headers=headers, content=body)
        try:
            # A bare transport follows no redirect and reads no body. A client would log the URL.
            async with (
                asyncio.timeout(TIMEOUT_S),
                httpx2.AsyncHTTPTransport(verify=self.trust) as transport,
            ):
                response = await transport.handle_async_request(request)
                await response.aclose()
        except TimeoutError:
            return f"No answer in {TIMEOUT_S:g} s."
        except (httpx2.TransportError, OSError) as error:
            return f"The connection failed ({type(error).__name__})."
        return None if response.is_success else f"HTTP {response.status_code}."


def open_webhook(settings: Settings) -> Webhook:
    url, secret = settings.approval_webhook_url, settings.approval_webhook_secret
    return Webhook(
        _address(url.get_secret_value() if url else ""),
        _key(secret.get_secret_value() if secret else ""),
        httpx2.create_ssl_context(),
    )


def _address(text: str) -> httpx2.URL:
    try:
        url = httpx2.URL(text.strip())
        usable = url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16
    except (httpx2.InvalidURL, ValueError):
        usable = False
    if not usable or url.userinfo:
        raise SetupError(
            "JEOLAI_APPROVAL_WEBHOOK_URL: give an https:// or http:// address,"
            " with no user name or password."
        )
    return url


def _key(secret: str) -> bytes:
    try:
        key = base64.b64decode(secret.strip().removeprefix("whsec_"), validate=True)
    except ValueError:
        key = b""
    if len(key) < SHORTEST_KEY:
        raise SetupError(
            f"The approval webhook needs JEOLAI_APPROVAL_WEBHOOK_SECRET: at least {SHORTEST_KEY}"
            ' random bytes in base64. Make one with `echo "whsec_$(openssl rand -base64 32)"`.'
        )
    return key
