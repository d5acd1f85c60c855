"""What an intent works with: the tools, the notes and the catalog's words.

An intent is a plain function that calls tools as if they answered at once. A call whose result is
not in the history yet raises `Waiting`, and the planner hands that call to the loop. On the next
step the intent runs again from the top, finds the result, and gets further.
"""

from collections.abc import Sequence

from jeolai_core.base.messages import Json, Request, exchanges
from jeolai_core.base.money import price_text
from jeolai_core.base.product import Product
from jeolai_core.models.planner.notes import PROVIDER, recall
from jeolai_core.models.planner.person import Person, garment_of
from jeolai_core.models.planner.vocabulary import Vocabulary
from jeolai_core.models.prompt import CONFIRMING

Call = tuple[str, Json]
_DONE_ONCE = {"error": {"code": "repeated", "message": "You asked that twice, and I did it once."}}


class Waiting(Exception):
    def __init__(self, calls: Sequence[Call]) -> None:
        self.calls = calls


class NotOffered(Exception):
    """The policy does not give this role the tool."""


class PlannerState:
    def __init__(
        self, request: Request, words: Vocabulary, currency: str, added: Sequence[str]
    ) -> None:
        history = request.history
        start = max((at for at, each in enumerate(history) if each.role == "user"), default=0)
        self.message = history[start].text if history else ""
        self.words, self.currency = words, currency
        self.notes = recall(history[:start])
        self.was_confirming = request.system.endswith(CONFIRMING)
        self.follows_add, self.notes.just_added = self.notes.just_added, False
        self.tools = {tool.name: tool for tool in request.tools}
        self.added = added
        """The names of the shop's own tools, which no intent knows."""
        self.person = Person.of(request.system)
        self.remarks: list[str] = []
        """What memory had to do with the clause at hand. The reply must say it."""
        self.unsettled = False
        """Something that this message asked of the cart was not done."""
        self.cart: Json | None = None
        """The cart after this message's last change, until a reply has given its total."""
        self._unread = [(call, result.content) for call, result in exchanges(history[start:])]
        self.inherited = [
            (call.arguments or {}, result)
            for call, result in self._unread
            if call.name == "update_cart" and "changed" in result
            if not call.id.startswith(PROVIDER)
        ]
        """Changes that an LLM made in this turn, before the planner took over."""

    def call(self, tool: str, **arguments: object) -> Json:
        return self.call_all([(tool, arguments)])[0]

    def call_all(self, calls: Sequence[Call]) -> list[Json]:
        """Calls that do not depend on each other take one step together."""
        results, missing = [], []
        for tool, arguments in calls:
            if tool not in self.tools:
                raise NotOffered(tool)
            given = {name: each for name, each in arguments.items() if each not in (None, "", [])}
            if (result := self._take(tool, given)) is None:
                missing.append((tool, given))
            else:
                results.append(result)
        if missing:
            raise Waiting(missing)
        return results

    def call_once(self, tool: str, arguments: Json) -> Json:
        """For an outside tool: empty values are sent too, and an LLM's call is not repeated."""
        for call, result in self._unread:
            if call.name == tool:
                return result
        raise Waiting([(tool, arguments)])

    def usual_size(self, product: Product) -> str | None:
        """The wearer's remembered size, if this is that kind of product and comes in it."""
        if product.gender == "kids" and not self.notes.wearer:
            return None
        kinds = (product.subcategory, product.name, product.category)
        kind = next(filter(garment_of, kinds), "")
        details = " ".join([product.name, product.brand, product.subcategory, *product.use_cases])
        size = self.person.size_in(kind, details, self.notes.wearer)
        return size if size and self.words.comes_in(product.sku, size) else None

    @property
    def whose(self) -> str:
        return f"your {self.notes.wearer}'s" if self.notes.wearer else "your"

    def price(self, amount: float) -> str:
        return price_text(amount, self.currency)

    def _take(self, tool: str, arguments: Json) -> Json | None:
        for at, (call, _) in enumerate(self._unread):
            if call.name == tool and call.arguments == arguments:
                result = self._unread.pop(at)[1]
                return _DONE_ONCE if result.get("status") == "repeated" else result
        return None
