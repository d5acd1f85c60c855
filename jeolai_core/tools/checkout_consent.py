"""An order is what the shopper saw and asked for.

A checkout goes on only if the shopper asked for it, and the cart is the one that they were last
shown. Otherwise the reply ends with code's own list and question, and a yes to that counts.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from jeolai_core.base.errors import Conflict, StaleView
from jeolai_core.base.messages import Action, ToolResult
from jeolai_core.base.money import to_minor
from jeolai_core.base.records import Cart
from jeolai_core.guard.consent import Consent, read_consent
from jeolai_core.policy.approvals import Approvals
from jeolai_core.shop.carts import CART_TOOLS, cart_of, has_cart
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.shown import ShownCart, changes, last_shown, record_shown
from jeolai_core.store.requests import SessionRequest
from jeolai_core.tools.actions import AWAITS_CONFIRMATION, NOT_ORDERED
from jeolai_core.tools.decision import Decision
from jeolai_core.tools.held_calls import held_decision

QUESTION = "Shall I place this order?"
NOT_ASKED = "Only the shopper starts a checkout, and they did not clearly ask."
NOT_SHOWN = "The shopper has not been shown these lines and prices."
CODE_WILL_ASK = (
    "Nothing was ordered. After your reply, the shop shows this cart and asks the shopper"
    " to confirm it. Do not list it or ask yourself."
)


class CheckoutConsent:
    """For one request. It agrees to nothing that was shown after the request was sent."""

    def __init__(
        self,
        request: SessionRequest,
        configuration: Callable[[], Configuration],
        approvals: Approvals,
    ) -> None:
        self._request, self._store, self._sent = request, request.store, request.session
        self._configuration, self._approvals = configuration, approvals
        self._wish: Consent = "unrelated" if request.via == "chat" else "request"
        self._shown = last_shown(request.session)
        self._expected = self._shown
        """The shown cart with this turn's own changes. Any other would surprise the shopper."""
        self._has_asked = False
        self.is_answer = False
        """Code's question was the last thing said, so a yes is a request."""
        self.results: list[ToolResult] = []
        """Of the request's tool calls so far."""

    def check(self, config: Configuration) -> Decision | None:
        """The gate's check. None if the checkout may go on."""
        cart = self._cart(config)
        if not cart.items:
            why = " ".join([*changes(config, self._shown, cart), "The cart is empty."])
            if self._is_requested:
                return Decision("refused", Conflict(why, code="empty_cart"))
            error = Conflict(why, code="empty_cart", unasked=True)
            return Decision("refused", error, "consent", NOT_ASKED)
        if self._wish == "decline":
            error = Conflict("Say “check out” when you want to order.", code="declined")
            note = "Only the shopper starts a checkout, and they declined."
            return Decision("refused", error, "consent", note)
        is_shown = self._shown == ShownCart.of(cart)
        if self._wish == "request" and is_shown:
            return None
        if waiting := self._approvals.held_checkout(self._request.session):  # it was held earlier
            note = "Nothing typed in chat approves a checkout."
            return replace(held_decision(waiting, None), note=note)
        result = {"status": "needs_confirmation", "message": CODE_WILL_ASK, "cart": cart.as_json()}
        note = NOT_ASKED if is_shown and self._request.via == "chat" else NOT_SHOWN
        return Decision("asked", result, "consent", note)

    # A button, a route or an MCP client

    def expect_total(self, total: float) -> None:
        """A wrong total is no request. Whoever knows a new total has seen the change."""
        cart = self._cart(self._configuration())
        if to_minor(total, cart.decimals) != cart.total:
            self._wish = "unclear"
        elif self._shown.total != cart.in_units(cart.total):
            self._shown = ShownCart.of(cart)

    def show_cart(self, decision: Decision) -> Decision:
        """After a direct write, whose response shows the cart. It cannot ask, so it refuses."""
        config = self._configuration()
        cart = self._cart(config)
        record_shown(self._store, self._request.session, cart)
        if decision.outcome != "asked":
            return decision
        total = cart.price_text(cart.total)
        if self._shown == ShownCart.of(cart):
            why = f"The total is {total}, which is not the one expected."
        else:
            changed = " ".join(changes(config, self._shown, cart)) or "The cart has changed."
            why = f"{changed} Check out again to order it for {total}."
        error = StaleView(f"Nothing was ordered. {why}", code="cart_changed", cart=cart.as_json())
        return Decision("refused", error, "consent")

    # A chat turn

    def read(self, message: str) -> None:
        """A message that waited behind another has not seen that one's reply, so is no answer."""
        sent, now = self._sent, self._request.session
        self.is_answer = bool(sent.confirming and now.confirming) and sent.turns == now.turns
        self._wish = read_consent(message, self.is_answer)

    def resume(self, results: Sequence[ToolResult]) -> None:
        """Take over what an earlier attempt at this turn did before it failed."""
        self.results += results
        if carts := [each.content for each in results if each.name == "update_cart"]:
            config = self._configuration()
            cart = self._cart(config)
            is_unchanged = carts[-1].get("items") == cart.as_json()["items"]
            if is_unchanged and not changes(config, self._shown, cart):
                self._expected = ShownCart.of(cart)

    @contextmanager
    def own_change(self, config: Configuration) -> Iterator[None]:
        """Around a tool that may change the cart, in its transaction."""
        was_expected = (
            self._request.via == "chat" and ShownCart.of(self._cart(config)) == self._expected
        )
        yield
        if was_expected:
            self._expected = ShownCart.of(self._cart(config))

    def closing_words(self) -> str:
        """What code adds to the reply of a turn that dealt with the cart, which is then shown."""
        if not any(result.name in CART_TOOLS for result in self.results):
            return ""
        config, session = self._configuration(), self._request.session
        if not has_cart(config.policy, self._request.role):
            return ""
        cart = self._cart(config)
        if cart.items and self._wants_to_order(config):
            self._has_asked = not self._approvals.held_checkout(session)
        record_shown(self._store, session, cart, self._has_asked)
        paragraphs = [" ".join(changes(config, self._expected, cart))]
        if cart.items and (self._has_asked or ShownCart.of(cart) != self._expected):
            *lines, total = cart.receipt()
            paragraphs.append("\n".join(["In your cart:", *(f"- {each}" for each in lines), total]))
        if self._has_asked:
            paragraphs.append(QUESTION)
        return "\n\n".join(filter(None, paragraphs))

    def actions(self) -> list[Action]:
        """The turn's writes, and a checkout that the shopper asked for and no model tried."""
        unordered = AWAITS_CONFIRMATION if self._has_asked else NOT_ORDERED
        actions = [unordered if each == AWAITS_CONFIRMATION else each for each in self._writes()]
        if self._is_requested and not any(each.tool == "checkout" for each in actions):
            actions.append(unordered)
        return actions

    def reopen_question(self) -> None:
        """For a turn that was a yes, and failed with the same cart still on show."""
        sessions, session_id = self._store.sessions, self._sent.id
        is_yes = self.is_answer and self._wish == "request"
        if is_yes and last_shown(sessions[session_id]) == self._shown:
            sessions.change(session_id, confirming=True)

    @property
    def _is_requested(self) -> bool:
        return self._wish in ("request", "unclear")

    def _wants_to_order(self, config: Configuration) -> bool:
        """After a refused change the model has its own question, such as which size."""
        writes = self._writes()
        if checkouts := [each.status for each in writes if each.tool == "checkout"]:
            return "held" in checkouts
        may_order = "checkout" in config.policy.tools.get(self._request.role, ())
        return self._is_requested and may_order and all(each.status == "done" for each in writes)

    def _cart(self, config: Configuration) -> Cart:
        return cart_of(self._store, config, self._request.session)

    def _writes(self) -> list[Action]:
        return [result.action for result in self.results if result.action]
