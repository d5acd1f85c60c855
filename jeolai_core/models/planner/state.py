"""What an intent works with: the tools, the notes and the catalog's words.

An intent is a plain function that calls tools as if they answered at once. A call whose result is
not in the history yet raises `Waiting`, and the planner hands that call to the loop. On the next
step the intent runs again from the top, finds the result, and gets further.
"""

from collections.abc import Sequence

from jeolai_core.base.messages import Json, Request, exchanges
from jeolai_core.base.money import price_text
from jeolai_core.models.planner.history import PROVIDER, notes_from
from jeolai_core.models.planner.notes import Line
from jeolai_core.models.planner.vocabulary import Vocabulary
from jeolai_core.models.prompt import CONFIRMING, facts_in, role_in, viewed_in
from jeolai_core.text.embeddings import Embedder
from jeolai_core.text.tokens import words_of

Call = tuple[str, Json]
_DONE_ONCE = {"error": {"code": "repeated", "message": "You asked that twice, and I did it once."}}


class Waiting(Exception):
    def __init__(self, calls: Sequence[Call]) -> None:
        self.calls = calls


class NotOffered(Exception):
    """The policy does not give this role the tool."""


class Stopped(Exception):
    """A call that the answer rests on was held or refused. The message says why."""


class State:
    def __init__(
        self,
        request: Request,
        words: Vocabulary,
        currency: str,
        added_tools: Sequence[str],
        embedder: Embedder | None,
    ) -> None:
        history = request.history
        start = max((at for at, each in enumerate(history) if each.role == "user"), default=0)
        self.message = history[start].text if history else ""
        self.words, self.currency, self.embedder = words, currency, embedder
        self.tools = {tool.name: tool for tool in request.tools}
        self.added_tools = added_tools
        """The names of the shop's own tools, which no intent knows."""
        self.is_seller = role_in(request.system) == "seller"
        self.facts = facts_in(request.system)
        self.was_confirming = request.system.endswith(CONFIRMING)
        self.notes = notes_from(history[:start], request.pressed, words)
        if (viewed := viewed_in(request.system)) is not None:
            self.notes.note_page(Line.of(viewed), is_pointed_at="this" in words_of(self.message))
        self.offered, self.notes.offer = self.notes.offer, []
        """A yes belongs to the last reply, so its offer lapses with this message."""
        self.follows_addition, self.notes.just_added = self.notes.just_added, False
        self.size_fact, self.notes.size_fact = self.notes.size_fact, ""
        self.draft: list[Line] = []
        """What this message wishes of the cart, until that is carried out."""
        self.cart: Json | None = None
        """The cart as a tool last gave it in this turn."""
        self.gists: list[str] = []
        """What was understood, for the line of thinking."""
        self.unsettled = False
        """Something that this message asked of the cart was not done."""
        self._made = [(call, result.content) for call, result in exchanges(history[start:])]
        self.inherited = [
            result
            for call, result in self._made
            if call.name == "update_cart" and "changed" in result
            if not call.id.startswith(PROVIDER)
        ]
        """Changes that an LLM made in this turn, before the planner took over."""

    @property
    def has_cart(self) -> bool:
        return "update_cart" in self.tools

    @property
    def whose(self) -> str:
        return f"your {self.notes.wearer}'s" if self.notes.wearer else "your"

    def price(self, amount: float) -> str:
        return price_text(amount, self.currency)

    def call(self, tool: str, **arguments: object) -> Json:
        return self.call_all([(tool, arguments)])[0]

    def rely_on(self, tool: str) -> Json:
        """For a read whose failure must not pass for an empty answer."""
        if "error" in (result := self.call(tool)):
            raise Stopped(result["error"]["message"])
        return result

    def call_all(self, calls: Sequence[Call]) -> list[Json]:
        """Calls that do not depend on each other take one step together."""
        results, missing = [], []
        for tool, arguments in calls:
            if tool not in self.tools:
                raise NotOffered(tool)
            given = {name: each for name, each in arguments.items() if each not in (None, "", [])}
            if (result := self._result_of(tool, given)) is None:
                missing.append((tool, given))
            else:
                results.append(result)
        if missing:
            raise Waiting(missing)
        return results

    def call_once(self, tool: str, arguments: Json) -> Json:
        """For an outside tool: empty values are sent too, and an LLM's call is not repeated."""
        for call, result in self._made:
            if call.name == tool:
                return result
        raise Waiting([(tool, arguments)])

    def _result_of(self, tool: str, arguments: Json) -> Json | None:
        """The gate would not run the same call twice, so one result serves each that asks."""
        made = (
            result
            for call, result in self._made
            if (call.name, call.arguments) == (tool, arguments)
        )
        match result := next(made, None):
            case {"status": "repeated"}:
                return _DONE_ONCE
            case {"status": "pending_approval", "approval": {"rule": _, "reason": why}} if (
                tool != "checkout"
            ):
                waits = f"That waits for the instructor's approval. {why}"
                return {"error": {"code": "pending_approval", "message": waits}}
            case _:
                return result
