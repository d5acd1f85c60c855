"""Daily and monthly quotas of messages, per tenant and per actor."""

import math

from jeolai_core.base.clock import utc_day, utc_midnight
from jeolai_core.base.errors import RateLimited
from jeolai_core.base.records import iso
from jeolai_core.base.spend import PERIODS, period_keys, reset_text, resets_on, scope_text
from jeolai_core.policy.rules import Rules
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session


def count_message(store: Store, rules: Rules, session: Session) -> None:
    """Call this in the transaction that admits the message, so that a refusal undoes the count.

    A quota that is off is counted too, so that it can be switched on at any time.
    """
    if session.simulated:
        return
    now = store.clock.now()
    day = utc_day(now)
    keys = period_keys(session.actor, day)
    ends = {period: utc_midnight(resets_on(period, day)) for period in PERIODS}
    counts = store.attempts.tally({keys[period]: ends[period] for period in PERIODS})
    for period in PERIODS:
        most = getattr(rules.policy.quotas, period)
        if most and counts[keys[period]] > most:
            raise RateLimited(
                f"The {scope_text(period)} quota of {most:,} message{'s' * (most > 1)} is used up."
                f" {reset_text(period, day)}",
                code="quota_exceeded",
                quota=period,
                resets_at=iso(ends[period]),
                retry_after_s=math.ceil(ends[period] - now),
            )
