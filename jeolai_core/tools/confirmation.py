"""How a chat turn keeps an order to what the shopper saw and asked for.

The checkout tool compares the cart with `shown`. If it declines to order, the reply ends with
code's own list and question, and only a yes to that question counts.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from jeolai_core.base.messages import Action, ToolResult
from jeolai_core.base.terms import Role
from jeolai_core.guard.consent import Consent, read_consent
from jeolai_core.services import Services
from jeolai_core.shop.carts import CART_TOOLS, cart_of, has_cart
from jeolai_core.shop.checkout import review
from jeolai_core.shop.shown import ShownCart, changes, last_shown, record_shown
from jeolai_core.store.sessions import Session
from jeolai_core.tools.actions import AWAITS_CONFIRMATION, NOT_ORDERED

QUESTION = "Shall I place this order?"


class Confirmation:
    def __init__(self, services: Services, session: Session, role: Role) -> None:
        self._services, self._session, self._role = services, session, role
        self.is_answer = False
        """Code's question was the last thing said, so a yes is a request."""
        self.consent: Consent = "unrelated"
        self.shown = ShownCart()
        self.results: list[ToolResult] = []
        """Of the turn's tool calls so far."""
        self._expected = ShownCart()
        """`shown` with this turn's own changes. Any other cart would surprise the shopper."""
        self._has_asked = False

    def read(self, message: str, sent: Session, now: Session) -> None:
        """`sent` is the session as it was on sending: a queued message has seen no later reply."""
        self.is_answer = bool(sent.confirming and now.confirming) and sent.turns == now.turns
        self.consent = read_consent(message, self.is_answer)
        self.shown = self._expected = last_shown(sent)

    def resume(self, results: Sequence[ToolResult]) -> None:
        """Take over what an earlier attempt at this turn did before it failed."""
        self.results += results
        if carts := [each.content for each in results if each.name == "update_cart"]:
            cart = cart_of(self._services.store, self._services.config, self._session)
            is_unchanged = carts[-1].get("items") == cart.as_json()["items"]
            if is_unchanged and not changes(self._services.config, self.shown, cart):
                self._expected = ShownCart.of(cart)

    @contextmanager
    def own_change(self) -> Iterator[None]:
        """Around a tool that may change the cart, in its transaction."""
        was_expected = self._cart_now() == self._expected
        yield
        if was_expected:
            self._expected = self._cart_now()

    def closing_words(self) -> str:
        """What code adds to the reply of a turn that dealt with the cart, which is then shown."""
        services, session = self._services, self._session
        is_about_cart = any(result.name in CART_TOOLS for result in self.results)
        if not (is_about_cart and has_cart(services.config.policy, self._role)):
            return ""
        cart = cart_of(services.store, services.config, session)
        if cart.items and self._wants_to_order():
            self._has_asked = not review(services, session)
        record_shown(services.store, session, cart, self._has_asked)
        paragraphs = [" ".join(changes(services.config, self._expected, cart))]
        if cart.items and (self._has_asked or ShownCart.of(cart) != self._expected):
            *lines, total = cart.receipt()
            paragraphs.append("\n".join(["In your cart:", *(f"- {each}" for each in lines), total]))
        if self._has_asked:
            paragraphs.append(QUESTION)
        return "\n\n".join(filter(None, paragraphs))

    def report(self) -> list[Action]:
        """The turn's writes, and a checkout that the shopper asked for and no model tried."""
        unordered = AWAITS_CONFIRMATION if self._has_asked else NOT_ORDERED
        actions = [unordered if each == AWAITS_CONFIRMATION else each for each in self._actions()]
        if self._is_requested and not any(each.tool == "checkout" for each in actions):
            actions.append(unordered)
        return actions

    def reopen_question(self) -> None:
        """For a turn that was a yes, and failed with the same cart still on show."""
        sessions = self._services.store.sessions
        is_yes = self.is_answer and self.consent == "request"
        if is_yes and last_shown(sessions[self._session.id]) == self.shown:
            sessions.change(self._session.id, confirming=True)

    @property
    def _is_requested(self) -> bool:
        return self.consent in ("request", "unclear")

    def _wants_to_order(self) -> bool:
        """After a refused change the model has its own question, such as which size."""
        actions = self._actions()
        if checkouts := [each.status for each in actions if each.tool == "checkout"]:
            return "held" in checkouts
        may_order = "checkout" in self._services.config.policy.tools.get(self._role, ())
        return self._is_requested and may_order and all(each.status == "done" for each in actions)

    def _cart_now(self) -> ShownCart:
        return ShownCart.of(cart_of(self._services.store, self._services.config, self._session))

    def _actions(self) -> list[Action]:
        return [result.action for result in self.results if result.action]
