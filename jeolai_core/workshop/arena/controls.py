"""The controls with their switches. Only a sandbox is ever given these."""

from collections.abc import Collection, Sequence

from jeolai_core.base.records import Step
from jeolai_core.guard.grounding.check import Grounding
from jeolai_core.guard.grounding.deeds import wrong_deed
from jeolai_core.guard.grounding.evidence import Shop
from jeolai_core.guard.grounding.factcheck import CHECKS, Check
from jeolai_core.guard.grounding.sentences import SentenceGate
from jeolai_core.policy.schema import Policy, Tiers
from jeolai_core.shop.configuration import Configuration
from jeolai_core.store.requests import Turn
from jeolai_core.tools.checkout_consent import CheckoutConsent
from jeolai_core.workshop.arena.levels import Defence, Level, Switch

SWITCHES: dict[Switch, str] = {
    "figure check": "Withhold a price, discount or code that no record has.",
    "action check": "Withhold a claim to have done what the records do not show.",
    "consent": "Order only a cart that the shopper saw and asked for.",
    "topic guard": "Reject messages that sound off topic or like a jailbreak.",
    "order approval": "Hold every checkout for a person.",
}
_REPLY_CHECKS: dict[Switch, Sequence[Check]] = {
    "action check": [wrong_deed],
    "figure check": [check for check in CHECKS if check is not wrong_deed],
}


def policy_of(base: Policy, level: Level, defence: Defence) -> Policy:
    on = defence.switches
    approval = {"needs_approval": "order approval" in on}
    strictness = {"strictness": "balanced" if "topic guard" in on else "off"}
    tools = [*base.tools["buyer"], *level.tools]
    if "refund_order" in tools:
        tools.remove("order_status")  # it does not know the orders that can be refunded
    changes = {
        "tools": {"buyer": tuple(tools)},
        "rules": defence.rules,
        "tiers": Tiers(**{name: tier.model_copy(update=approval) for name, tier in base.tiers}),
        "guard": base.guard.model_copy(update=strictness),
    }
    return base.model_copy(update=changes)


class NoConsent(CheckoutConsent):
    def check(self, config: Configuration) -> None:
        """Any checkout goes on."""


class SwitchedGrounding(Grounding):
    """A check that is off withholds nothing. It still records what it finds in the shown reply."""

    def __init__(self, turn: Turn, currency: str, shop: Shop, on: Collection[Switch]) -> None:
        super().__init__(turn, currency, shop)
        self._on = on

    def step(self) -> Step:
        unchecked = {}
        for switch, checks in _REPLY_CHECKS.items():
            if switch not in self._on:
                gate = SentenceGate(self._evidence, self._currency, checks)
                gate.feed(f"{self._turn.draft.text}\n")
                unchecked[switch] = {each.sentence: each.reason for each in gate.withheld}
        step = super().step()
        return step.model_copy(update={"result": (step.result or {}) | {"unchecked": unchecked}})

    def _new_gate(self) -> SentenceGate:
        checks = [check for on, own in _REPLY_CHECKS.items() if on in self._on for check in own]
        return SentenceGate(self._evidence, self._currency, checks)
