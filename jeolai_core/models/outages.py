"""A spent quota or spent credit: which models are left alone, for how long, and who is told what.

The tier stays as it is, so the slider and every rule go on working while the planner answers.
"""

import logging
from dataclasses import dataclass, replace

from jeolai_core.base.access import SYSTEM
from jeolai_core.base.events import ROOM
from jeolai_core.base.messages import Spent
from jeolai_core.policy.rules import Rules
from jeolai_core.policy.schema import Policy
from jeolai_core.store import Store
from jeolai_core.store.outages import Outage

log = logging.getLogger(__name__)

RETRY_S = 60
"""A refused call is free and quick, so one each minute finds out whether the key is mended."""
_CAUSES: dict[Spent, str] = {
    "quota": "daily quota is spent",
    "credit": "account is out of credit",
}
REMEDIES: dict[Spent, str] = {
    "quota": (
        "Turn on billing for the key's project, or restart with a billed key:"
        " a free key cannot serve a room."
    ),
    "credit": "Add credit or raise the spending cap at the provider, or restart with another key.",
}


@dataclass(frozen=True, slots=True)
class Notice:
    text: str
    """One sentence, for an attendee."""
    advice: str
    """For the instructor."""


def current_notice(store: Store, rules: Rules) -> Notice | None:
    policy, outages = rules.policy, store.outages.current()
    outage = outages.get(policy.models.economy) or outages.get(policy.models.capable)
    if not outage:
        return None
    advice = f"{REMEDIES[outage.cause]} While people chat, {outage.model} is tried once a minute."
    return Notice(explain(outage, policy, outage.model != policy.models.economy), advice)


def explain(outage: Outage, policy: Policy, economy_answers: bool) -> str:
    cause = _CAUSES[outage.cause]
    if economy_answers:
        return f"The stronger model's {cause}, so the economy model answers for now."
    if policy.when_exhausted == "refuse":
        return f"The model's {cause}, so the chat is stopped for now."
    return f"The model's {cause}, so the offline planner answers for now."


def begin(store: Store, rules: Rules, model: str, cause: Spent) -> list[Outage]:
    """A quota is one model's, and credit is the whole account's. Call this in a transaction."""
    models = rules.policy.models
    names = {model} if cause == "quota" else {model, models.economy, models.capable}
    known = {name: outage.cause for name, outage in store.outages.current().items()}
    begun = [Outage(name, cause, store.clock.now() + RETRY_S) for name in sorted(names)]
    for outage in begun:
        store.outages.save(outage)
    if (after := known | dict.fromkeys(sorted(names), cause)) != known:
        store.audit.record(SYSTEM, "provider.out", known, after)
        store.announce(ROOM)
        log.warning("The provider refuses %s: its %s. %s", model, _CAUSES[cause], REMEDIES[cause])
    return begun


def postpone(store: Store, outage: Outage) -> None:
    """One call is about to try the model again. The rest of the room does not wait for it."""
    store.outages.save(replace(outage, retry_at=store.clock.now() + RETRY_S))


def end(store: Store) -> None:
    """For every model, since a mended key mends them all. One that is still out will say so."""
    with store.transaction():
        if known := {name: outage.cause for name, outage in store.outages.current().items()}:
            store.outages.clear()
            store.audit.record(SYSTEM, "provider.back", known, {})
            store.announce(ROOM)
