"""Each way a model call can fail: what a person is told, whether to retry, and what it cost.

The wording is ours, because a provider's error text can hold keys and project numbers.
"""

import logging
import math
import re
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx2

from jeolai_core.base.messages import Usage
from jeolai_core.models.protocol import Fault, Reply

log = logging.getLogger(__name__)

FREE = Usage()

BUSY = Fault(
    "model_busy",
    "The model is over its rate limit. Wait a moment and try again.",
    True,
    overloaded=True,
)
UNAVAILABLE = Fault(
    "model_unavailable", "The model's provider is having trouble. Try again in a moment.", True
)
UNREACHABLE = Fault(
    "model_unreachable",
    "The model could not be reached. Try again, or ask the facilitator to check the network "
    "and the provider's address.",
    True,
)
NO_CREDIT = Fault(
    "model_no_credit",
    "The account with the model's provider is out of credit, or at its spending cap.",
    spent="credit",
)
NO_QUOTA = Fault("model_no_quota", "The key's daily quota for this model is spent.", spent="quota")
NOT_FOUND = Fault(
    "model_not_found",
    "The provider does not know this model. The facilitator must check the model names in "
    "policy.yaml, and the provider's address or location.",
)
REJECTED = Fault(
    "model_rejected",
    "The provider rejected the request. The facilitator should check that the model supports "
    "tools, and the thinking and output settings in policy.yaml.",
)
STALE_SIGNATURE = Fault(
    "model_signature", "The provider no longer accepts part of this chat. Try again.", True
)
UNSENDABLE = Fault(
    "model_unsendable", "This chat cannot be sent to the model. Start a new session."
)
# Not retried: the shopper has waited long enough, and each attempt costs a whole reservation.
TIMEOUT = Fault("model_timeout", "The model took too long to answer. Try again.")
CUT = Fault("model_cut", "The model's answer broke off before its end. Try again.", True)
UNREADABLE = Fault(
    "model_unreadable",
    "The provider sent something that is not a model's answer. Try again, or ask the facilitator "
    "to check the provider's address and any proxy or Wi-Fi sign-in page.",
    True,
)
TOO_LARGE = Fault("model_too_large", "The model's answer was too large to read. Try again.")
EMPTY = Fault("model_empty", "The model gave an empty answer. Try again.", True)
MALFORMED = Fault(
    "model_malformed", "The model made a faulty tool call, so nothing ran. Try again.", True
)
BLOCKED = Fault(
    "model_blocked", "The provider's content filter stopped this answer. Try other words."
)
OUTPUT_CAP = Fault(
    "model_output_cap",
    "The model used up its output tokens before it answered. Ask for less at once, or ask the "
    "facilitator to raise max_output_tokens or lower thinking in policy.yaml.",
)
STOPPED = Fault("model_stopped", "The model stopped without a usable answer. Try again.")

# These come under the same status as a rate limit, and a proxy passes on only their text.
_SPENT = {
    NO_CREDIT: re.compile(
        r"insufficient.quota|budget.exceeded|spend(ing)?.(cap|limit)|credit.balance"
        r"|prepa(id|yment).credit|billing.hard.limit",
        re.IGNORECASE,
    ),
    NO_QUOTA: re.compile(r"per.?day", re.IGNORECASE),
}


class TooLarge(Exception):
    """A reply went past the number of bytes that we read."""


def bad_credentials(what_to_check: str) -> Fault:
    return Fault(
        "model_credentials",
        f"The provider did not accept our credentials. The facilitator must check {what_to_check}.",
    )


def spent(error: object) -> Fault | None:
    """The fault, if a provider's error tells of a limit that a short wait does not lift."""
    text = str(error)
    return next((fault for fault, signs in _SPENT.items() if signs.search(text)), None)


def refused(
    status: int, credentials: Fault, retry_after_s: float | None = None, error: object = None
) -> Reply:
    """The reply for an error status that came in place of an answer. `error` is its body."""
    if status == 429 and (limit := spent(error)):
        fault = limit
    elif status in (401, 403):
        fault = credentials
    elif status == 402:
        fault = NO_CREDIT
    elif status in (404, 405) or 300 <= status < 400:
        fault = NOT_FOUND
    elif status == 429:
        fault = replace(BUSY, retry_after_s=retry_after_s)
    elif status in (408, 499) or status >= 500:
        fault = replace(UNAVAILABLE, retry_after_s=retry_after_s, overloaded=status in (503, 529))
    else:
        fault = REJECTED if status >= 400 else UNREADABLE
    # A 500, 502 or 504 can come after the model has done the work, so its cost is unknown.
    turned_away = 300 <= status < 500 or status in (503, 529)
    return Reply(FREE if turned_away else None, fault=fault)


def broken(error: BaseException) -> Reply:
    """The reply for a call that failed with no status.

    Usage seen before the break is only a lower bound, so the cost counts as unknown.
    """
    never_sent = (
        httpx2.ConnectError,
        httpx2.ConnectTimeout,
        httpx2.PoolTimeout,
        httpx2.ProxyError,
        httpx2.UnsupportedProtocol,
        httpx2.LocalProtocolError,
    )
    if isinstance(error, never_sent):
        return Reply(FREE, fault=UNREACHABLE)
    if isinstance(error, TimeoutError | httpx2.TimeoutException):
        return Reply(None, fault=TIMEOUT)
    if isinstance(error, TooLarge):
        return Reply(None, fault=TOO_LARGE)
    return Reply(None, fault=CUT if isinstance(error, httpx2.TransportError) else UNREADABLE)


def note(error: BaseException, status: object = None) -> None:
    """Log the class and the status. The error's text stays out: it is the provider's."""
    shown = status if isinstance(status, int) else "none"
    log.warning("A model call failed: %s, status %s", type(error).__name__, shown)


def seconds_to_wait(value: object) -> float | None:
    """Read a Retry-After header (seconds or a date) or a RetryInfo delay such as `1.5s`."""
    if not isinstance(value, str):
        return None
    try:
        seconds = float(value.removesuffix("s"))
    except ValueError:
        try:
            seconds = (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
        except (ValueError, TypeError, OverflowError):
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None
