"""One clause of a message, with what it mentions and what it asks for."""

from dataclasses import dataclass, field

from jeolai_core.base.terms import Category
from jeolai_core.models.planner.items import Item
from jeolai_core.models.planner.vocabulary import WORDS
from jeolai_core.text import Clause
from jeolai_core.text.clauses import GRAMMAR
from jeolai_core.text.prices import Prices

CART_INTENTS = ("add", "remove", "change", "empty")


@dataclass
class Ask:
    clause: Clause
    items: list[Item]
    things: list[Item]
    """The same items, each with the sizes and counts that go with it."""
    prices: Prices
    prose: list[str]
    """The words that are no part of an item."""
    is_hedged: bool
    """It is a question or hearsay, or has a condition or a maybe."""
    intent: str = "remark"
    is_command: bool = False
    """It starts with the plain verb for its intent."""
    is_sure: bool = True
    """If not, a change to the cart is only offered."""
    fact: tuple[str, Category] | None = None
    """What it tells of the shopper, in their own spelling."""
    tried: set[str] = field(default_factory=set)
    """The intents that have had it."""

    def pass_to(self, intent: str) -> str:
        """For an intent that finds the clause to be another's, and so has nothing to say."""
        self.intent = intent
        return ""

    def says(self, phrases: str) -> bool:
        """Whether the clause has a phrase of this list."""
        return WORDS[phrases].found_in(self.clause.words)

    def marked(self, *marks: str) -> bool:
        return any(item.marked(*marks) for item in self.items)

    @property
    def has_words(self) -> bool:
        return any(item.words for item in self.things)

    @property
    def has_head(self) -> bool:
        return any(item.has_head for item in self.things)

    @property
    def has_values(self) -> bool:
        return any(item.has_values for item in self.items)

    @property
    def is_fragment(self) -> bool:
        """It is nothing but items, such as `two mugs and the lamp, please`."""
        return bool(self.items) and not self.prose

    @property
    def agrees(self) -> bool:
        """It opens with a yes, and not with a mere `ok`."""
        return GRAMMAR["agreement"].found_in(WORDS["weak_agreement"].without(self.clause.lead_in))
