"""What a clause can ask for. A new intent is one function, one row here, and its examples.

A function returns its part of the reply. If the clause turns out to be another intent's, it returns
`ask.pass_to(...)`. The search itself, the cart's view, checkout and small talk come once, at the
end of the message, in `script`.
"""

from collections.abc import Callable
from typing import NamedTuple

from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.intents import (
    adding,
    answers,
    changing,
    comparing,
    kits,
    memory,
    orders,
    outside,
    products,
    removing,
    search,
    seller,
    shop,
    talk,
)
from jeolai_core.models.planner.state import State


class Intent(NamedTuple):
    gist: str
    """For the line of thinking."""
    act: Callable[[State, Ask], str]


class WholeMessageIntent(NamedTuple):
    """It takes the whole message, as it was typed. These are tried first."""

    gist: str
    fits: Callable[[State], bool]
    act: Callable[[State], str]


INTENTS = {
    "add": Intent("add to the cart", adding.add),
    "remove": Intent("remove from the cart", removing.remove),
    "change": Intent("change the cart", changing.change),
    "empty": Intent("empty the cart", removing.empty),
    "no": Intent("leave things as they are", answers.refuse),
    "search": Intent("search", search.consider),
    "product": Intent("look at a product", products.describe),
    "compare": Intent("compare products", comparing.compare),
    "remark": Intent("note that", products.notice),
    "kit": Intent("put a kit together", kits.kit),
    "promotions": Intent("list promotions", shop.promotions),
    "terms": Intent("read the shop's terms", shop.terms),
    "human": Intent("give the shop's contact", shop.contact),
    "orders": Intent("look up orders", orders.status),
    "recall": Intent("search my memory", memory.recall),
    "forget": Intent("explain how to forget", memory.forget),
    "help": Intent("say what I can do", talk.abilities),
}

WHOLE_MESSAGE_INTENTS = (
    WholeMessageIntent("call an outside tool", outside.names_a_tool, outside.call_tool),
    WholeMessageIntent("ask for an MCP server", outside.asks_install, outside.install),
    WholeMessageIntent("read a stored result", outside.asks_page, outside.read_page),
    WholeMessageIntent("search the web", outside.asks_web, outside.search_web),
    WholeMessageIntent("advise from the shop's terms", seller.is_dispute, seller.advise),
)
