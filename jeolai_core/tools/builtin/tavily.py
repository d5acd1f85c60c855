"""One basic search through Tavily's `POST /search`. It costs one credit."""

import httpx2
from pydantic import BaseModel, ValidationError

from jeolai_core.base.messages import Json
from jeolai_core.base.storable import storable_text
from jeolai_core.models.faults import TooLarge
from jeolai_core.models.transport import client_options, within
from jeolai_core.policy.budget import Charge
from jeolai_core.tools.mcp.address import OutsideError

CHARACTERS = {"title": 150, "url": 300, "content": 600}
_NEVER_SENT = (
    httpx2.ConnectError,
    httpx2.ConnectTimeout,
    httpx2.InvalidURL,
    httpx2.LocalProtocolError,
    httpx2.UnsupportedProtocol,
    UnicodeEncodeError,
)
_REFUSALS = {
    401: "The search service refused the key. Check TAVILY_API_KEY.",
    429: "The search service is limiting requests. Try again later.",
    432: "The search plan's limit is reached.",
    433: "The search plan's limit is reached.",
}


class _Hit(BaseModel):
    title: str | None = None
    url: str
    content: str | None = None


class _Answer(BaseModel):
    results: list[_Hit]


def search(
    base_url: str, key: str, query: str, most: int, seconds: float, charge: Charge
) -> list[Json]:
    """A refusal lowers the charge to zero. A search whose fate is unknown leaves it whole."""

    def post() -> list[httpx2.Response]:
        # The depth is always sent, because a deeper search costs more than was reserved.
        body = {"query": query, "search_depth": "basic", "max_results": most}
        headers = {"Authorization": f"Bearer {key}"}
        with httpx2.Client(timeout=seconds, headers=headers, **client_options()) as http:
            return [http.post(f"{base_url.rstrip('/')}/search", json=body)]

    try:
        (response,) = within(seconds, post)
        if 300 <= response.status_code < 500 or response.status_code == 503:
            charge.cost = 0
            message = _REFUSALS.get(response.status_code, "The search service refused the search.")
            raise OutsideError(message, code="search_refused")
        hits = _Answer.model_validate_json(response.raise_for_status().content).results
    except _NEVER_SENT:
        charge.cost = 0
        raise OutsideError("The search service is out of reach.", code="search_refused") from None
    except (TimeoutError, httpx2.TimeoutException):
        message = f"The search service did not answer within {seconds:g} s."
        raise OutsideError(message, code="search_timeout") from None
    except (httpx2.HTTPError, TooLarge, ValidationError):
        message = "The search service gave no usable answer."
        raise OutsideError(message, code="search_failed") from None
    return [
        {
            field: storable_text(text or "").replace(key, "[key]")[: CHARACTERS[field]]
            for field, text in hit
        }
        for hit in hits[:most]
    ]
