"""The reply check: a price, stock count or order number reaches the shopper only with a source.

`SentenceGate` holds each sentence until `FactCheck` has compared its figures with the `Evidence`:
what tools gave, and what the shopper said. Prices are compared in `FactCheck._wrong_price`.

The check is on figures alone: it cannot tell that a product, a feature or a plain "in stock" was
made up. Any figure that the shopper typed may be repeated, and so may one from an earlier result
that has since changed. The cue words are English, with a few from other languages.
"""

from collections.abc import Sequence
from dataclasses import replace

from jeolai_core.base.messages import Message
from jeolai_core.base.records import Step
from jeolai_core.base.storable import storable_text
from jeolai_core.guard.grounding.evidence import Evidence
from jeolai_core.guard.grounding.sentences import SentenceGate, Withheld
from jeolai_core.store.memories import Entry
from jeolai_core.store.requests import Turn


class Grounding:
    """Stands between the model's text and the shopper, for one turn."""

    def __init__(self, turn: Turn, currency: str) -> None:
        self._turn, self._currency = turn, currency
        self._evidence = Evidence()
        self._withheld: list[Withheld] = []
        self._gate: SentenceGate | None = None
        """For the reply that is streaming in."""
        self._earlier_text = ""
        """What the turn had said before that reply."""

    def add_sources(self, messages: Sequence[Message], facts: Sequence[Entry] = ()) -> None:
        """The shopper once said the remembered `facts`, so they count like their messages."""
        for entry in reversed(facts):
            self._evidence.add_message(entry.fact)
        for message in messages:
            if message.role == "user":
                self._evidence.add_message(message.text)
            for result in message.results:
                self._evidence.add_result(result.content)

    def stream(self, piece: str) -> SentenceGate:
        """Each sentence is shown as soon as it has passed."""
        self._gate = self._gate or SentenceGate(self._evidence, self._currency)
        self._show(self._gate.feed(storable_text(piece)))
        return self._gate

    def check(self, message: Message) -> Message:
        """Check the rest of a finished reply. Returns it with only the text that passed."""
        gate = self._gate or self.stream(message.text)
        self._show(gate.finish())
        self._withheld += gate.withheld
        self._gate, self._earlier_text = None, self._turn.draft.text
        return replace(message, text=gate.text)

    def withdraw(self) -> None:
        """Take back what was shown of a reply that then failed."""
        self._gate = None
        self._turn.withdraw(self._earlier_text)

    def step(self) -> Step:
        if not (count := len(self._withheld)):
            note = "Every price, stock count and order number has a source."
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

    def _show(self, text: str) -> None:
        if self._turn.draft.text == self._earlier_text:
            self._turn.add_paragraph(text)
        else:
            self._turn.say(text)
