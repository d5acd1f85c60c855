"""The receiver's address, and one POST to it, signed in the Standard Webhooks scheme."""

import asyncio
import base64
import json
import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

import httpx2
from standardwebhooks import Webhook

from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import Settings

TIMEOUT_S = 15.0
SHORTEST_KEY = 24


@dataclass(frozen=True, repr=False)
class Endpoint:
    url: httpx2.URL
    signer: Webhook
    ssl_context: ssl.SSLContext

    async def post(self, message_id: str, message: Mapping[str, object]) -> str | None:
        """Returns what went wrong, if anything did. That text never contains the address."""
        body, now = json.dumps(message).encode(), datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "user-agent": "JeolAI",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self.signer.sign(message_id, now, body),
        }
        request = httpx2.Request("POST", self.url, headers=headers, content=body)
        try:
            # A bare transport follows no redirect and reads no body. A client would log the URL.
            async with (
                asyncio.timeout(TIMEOUT_S),
                httpx2.AsyncHTTPTransport(verify=self.ssl_context) as transport,
            ):
                response = await transport.handle_async_request(request)
                await response.aclose()
        except TimeoutError:
            return f"No answer in {TIMEOUT_S:g} s."
        except (httpx2.TransportError, OSError) as error:
            return f"The connection failed ({type(error).__name__})."
        return None if response.is_success else f"HTTP {response.status_code}."


def open_endpoint(settings: Settings) -> Endpoint:
    url, secret = settings.approval_webhook_url, settings.approval_webhook_secret
    return Endpoint(
        _address(url.get_secret_value() if url else ""),
        Webhook(_key(secret.get_secret_value() if secret else "")),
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
    """The library would accept a key of any length, and skip what is not base64."""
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
