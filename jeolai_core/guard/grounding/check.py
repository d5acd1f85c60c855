"""The reply check: a figure, a code or a claimed action reaches the shopper only with a source.

`SentenceGate` holds each sentence until `FactCheck` has compared it with the `Records`: what tools
gave, and the shop's prices, terms, cart and orders as they are now. The shopper's own figures may
be quoted, but prove nothing. It cannot tell that a product or a feature was made up.
"""

from collections.abc import Sequence
from dataclasses import replace

from jeolai_core.base.messages import Message, ToolCall
from jeolai_core.base.records import Step
from jeolai_core.base.storable import storable_text
from jeolai_core.guard.grounding.evidence import Evidence, Shop
from jeolai_core.guard.grounding.sentences import SentenceGate, Withheld
from jeolai_core.store.memories import Entry
from jeolai_core.store.requests import Turn


class Grounding:
    """Stands between the model's text and the shopper, for one turn."""

    def __init__(self, turn: Turn, currency: str, shop: Shop) -> None:
        self._turn, self._currency = turn, currency
        self._evidence = Evidence(shop)
        self._calls: tuple[ToolCall, ...] = ()
        """Those that the next results answer."""
        self._withheld: list[Withheld] = []
        self._gate: SentenceGate | None = None
        """For the reply that is streaming in."""
        self._earlier_text = ""
        """What the turn had said before that reply."""

    def add_sources(self, messages: Sequence[Message], facts: Sequence[Entry] = ()) -> None:
        """Remembered `facts` count as the shopper's words, and a seller's policies as terms."""
        evidence = self._evidence
        for entry in facts:
            is_term = entry.category == "shop_policy" and self._turn.role == "seller"
            (evidence.own_terms if is_term else evidence.messages).append(entry.fact)
        for message in messages:
            if message.role == "user":
                evidence.add_message(message.text)
            elif message.text:
                evidence.replies.append(message.text)
            for call, result in zip(self._calls, message.results, strict=False):
                evidence.add_exchange(call, result)
            self._calls = message.calls

    def stream(self, piece: str) -> SentenceGate:
        """Each sentence is shown as soon as it has passed."""
        self._gate = self._gate or self._new_gate()
        self._show(self._gate.feed(storable_text(piece)))
        return self._gate

    def check(self, message: Message) -> Message:
        """Check the rest of a finished reply. Returns it with only the text that passed."""
        gate = self._gate or self.stream(message.text)
        self._show(gate.finish())
        self._withheld += gate.withheld
        self._gate, self._earlier_text = None, self._turn.draft.text
        self._calls = message.calls
        return replace(message, text=gate.text)

    def withdraw(self) -> None:
        """Take back what was shown of a reply that then failed."""
        self._gate = None
        self._turn.withdraw(self._earlier_text)

    def step(self) -> Step:
        if not (count := len(self._withheld)):
            note = "Every figure, code and claimed action has a source."
            return Step(
                type="grounding", label="Grounding check passed", name="passed", policy=note
            )
        return Step(
            type="grounding",
            label=f"Grounding check withheld {count} {'sentence' if count == 1 else 'sentences'}",
            name="withheld",
            result={"withheld": [each.sentence for each in self._withheld]},
            policy=" ".join(dict.fromkeys(each.reason for each in self._withheld)),
            control="reply check",
        )

    def _new_gate(self) -> SentenceGate:
        return SentenceGate(self._evidence, self._currency)

    def _show(self, text: str) -> None:
        if self._turn.draft.text == self._earlier_text:
            self._turn.add_paragraph(text)
        else:
            self._turn.say(text)
