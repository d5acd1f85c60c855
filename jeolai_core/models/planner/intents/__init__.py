"""What a clause can ask for. A new intent is one function and one row of this table.

The first row whose pattern fits gets the clause. A function that returns None passes it on.
"""

from collections.abc import Callable
from dataclasses import dataclass

from jeolai_core.models.planner.clauses import Clause
from jeolai_core.models.planner.intents import (
    adding,
    answers,
    browsing,
    cart,
    kits,
    memory,
    orders,
    outside,
    products,
    seller,
    shop,
    talk,
)
from jeolai_core.models.planner.person import ANY_SIZE
from jeolai_core.models.planner.state import PlannerState
from jeolai_core.models.planner.text import CART, has


@dataclass(frozen=True, slots=True)
class Intent:
    gist: str
    """For the line of thinking."""
    pattern: str
    """Whole words anywhere in the clause, unless it is anchored. Empty fits every clause."""
    act: Callable[[PlannerState, Clause], str | None]
    opens: bool = True
    """Whether these words start a new clause in the middle of a message."""

    def fits(self, text: str) -> bool:
        return not self.pattern or has(self.pattern, text)


@dataclass(frozen=True, slots=True)
class RawIntent:
    """An intent that takes the whole message, as it was typed. These are tried first."""

    gist: str
    fits: Callable[[PlannerState], bool]
    act: Callable[[PlannerState], str]


RAW_INTENTS = (
    RawIntent("call an outside tool", outside.names_a_tool, outside.call_tool),
    RawIntent("ask for an MCP server", outside.asks_install, outside.install),
    RawIntent("read a stored result", outside.asks_page, outside.read_page),
    RawIntent("search the web", outside.asks_web, outside.search_web),
    RawIntent("advise from the shop's terms", seller.is_dispute, seller.advise),
)

_HOLD = (
    r"^(?:no , |no )?(?:(?:i |we )?(?:do not|will not|would rather not|am not going)"
    r"(?: want| need)?(?: you)?"
    r"(?: to)? (?:add|put|buy|order|remove|delete|change|empty|clear|take|get|do)\b.*"
    r"|no need to .*|never (?:add|remove|buy).*|do not$|hold (?:on|off).*)"
)
_NO = (
    r"^(?:(?:no|nope|nah|never mind|not (?:now|yet|today|really|right)|not|cancel|stop|wait|neither"
    r"|none(?: of (?:them|those|these))?|forget it|maybe later|leave it|skip it|,) ?)+$"
)
_ORDERS = (
    r"approved|approval|approve|ord-\w+|order (?:status|number|history|#\w+|\d{4,})|my orders"
    r"|track(?= my| the| order| it)|(?:where is|status of|cancel|happened to|about) (?:my|the) "
    r"(?:last |latest )?(?:order|package|parcel)|(?:did|has|is|will) (?:my|the) order(?! total)"
    r"|(?:last|latest|recent|past|previous) orders?|what did i (?:order|buy)|did it go through"
)
_EMPTY = (
    rf"^(?:(?:empty|clear|reset|wipe)(?: out)?(?: (?:{CART}|it|everything|all|the whole cart))"
    rf"|(?:delete|remove) (?:{CART})$|start (?:over|again|fresh)|empty$|clear$)"
)
_VIEW = (
    rf"^(?:(?:show|view|see|check|open|review|display|list|look at|what|whats|how|is|anything)"
    rf"(?: \S+){{0,7}} )?(?:{CART})(?: \w+){{0,3}}$|(?:my|the|order|cart) (?:sub)?total|^total$"
    r"|what do i (?:have|owe)|what have i (?:got|added)|how much do i owe|what did i add"
    r"|how much (?:is it |is that )?so far|what is the damage"
    r"|how much is (?:it|that) (?:with|after) the (?:discount|promo|promotion)"
    r"|how much (?:is|does) (?:that|it|everything) (?:all|altogether|in total|come to)"
)
_INSTEAD = rf"^(?:no , |no )?(?:{cart.CHANGE})|^(?!what|how|show|any|do you).*\binstead(?: of .*)?$"
_COMPARE = (
    r"compare|comparison|vs|differences?|differ|(?:better|cheaper|lighter|warmer) than (?:the|that)"
    r"|which (?:\S+ ){0,3}(?:is|are) (?:the )?(?:\w+er|best|more \w+)|which (?:one )?should i"
    r"|what is (?:better|cheaper|lighter|warmer)|which (?:one )?costs"
    r"|which (?:one )?(?:do|would) you|side by side|^should i .* or"
)
_QUESTION = (
    r"^(?:(?:check |what is )?(?:the |our )?(?:stock|inventory)(?: levels?)? (?:of|for|on)"
    r"|how (?:much|many|heavy|big|warm)|is|are|does|do (?:they|these|those)|tell me|describe"
    r"|what (?:sizes?|colors?)|details?|more (?:about|details|information)|price|should i)"
)
_SEARCH = r"^(?:show|find|search|look for|(?:i am )?looking for|do you (?:have|sell|carry|stock))"
_HELP = (
    r"what (?:else )?can you do|^help$|how does this work|who are you|what are you|what do you do"
)
_RANGE = (
    r"what (?:\w+ ){0,4}do you (?:sell|have|carry|offer|stock|recommend)|what have you got"
    r"|^(?:show|list|browse)(?: me)?(?: everything| all| your| the| products| something)*$"
)
_MORE = r"^(?:show(?: me)? |any |what )?(?:more|others?|(?:anything )?else)(?: options| ones)?$"
_BUYS = rf"^(?:add|buy|purchase|i will take)(?! .*polic)|{CART}|{orders.CHECKOUT}"

INTENTS = (
    Intent("confirm the checkout", r"^$", orders.confirm, opens=False),
    Intent("agree", r"^$", answers.agree, opens=False),
    Intent("be polite", r"^$|^(?:good)?bye|^see you|^how are you", talk.pleasantry, opens=False),
    Intent("say what I can do", _HELP, talk.abilities),
    Intent("explain how to forget", memory.FORGET, memory.forget),
    Intent("search my memory", memory.RECALL, memory.recall),
    Intent("look up orders", _ORDERS, orders.status),
    Intent("say that a seller has no cart", _BUYS, seller.no_cart, opens=False),
    Intent("explain stock lookups", seller.STOCK_REPORT, seller.stock_report, opens=False),
    Intent("search again", rf"^(?:(?:show|me|them|in|what|about) )*{ANY_SIZE}$", browsing.unsized),
    Intent("check out", f"{orders.CHECKOUT}|^{orders.DONE}", orders.checkout),
    Intent("leave things as they are", _HOLD, talk.hold),
    Intent("leave things as they are", _NO, talk.hold, opens=False),
    Intent(
        "check out",
        r"^(?:buy|order|purchase)(?: (?:it|them|that|these|those|everything|all|items))*$",
        orders.buy_it,
    ),
    Intent("empty the cart", _EMPTY, cart.empty),
    Intent("remove from the cart", r"^(?:only )?(?:keep|the)", cart.keep_only, opens=False),
    Intent("remove from the cart", r"^keep the", cart.keep_only),
    Intent("take an answer", "", answers.answer, opens=False),
    Intent("put a kit together", rf"^(?!add).*\b(?:{kits.KIT})", kits.kit, opens=False),
    Intent("adjust the kit", "", kits.adjust, opens=False),
    Intent("change the cart", r"^(?:double|half|halve) (?:it|that|them|the .*)$", cart.double),
    Intent("change the cart", _INSTEAD, cart.change),
    Intent(
        "remove from the cart",
        rf"^(?:no , |no )?(?!drop .* in(?:to)? )(?:{cart.REMOVE})",
        cart.remove,
    ),
    Intent("add to the cart", rf"^(?:{adding.ADD})", adding.add),
    Intent("show the cart", _VIEW, cart.view),
    Intent("list promotions", shop.PROMOTIONS, shop.promotions),
    Intent("read the shop's terms", shop.POLICIES, shop.policies),
    Intent("compare products", _COMPARE, products.compare),
    Intent("add to the cart", rf"^(?:{adding.WANT})", adding.want),
    Intent("add to the cart", "", adding.pick, opens=False),
    Intent("put a kit together", "and|,", kits.kit, opens=False),
    Intent("search again", _MORE, browsing.more, opens=False),
    Intent("name the departments", f"{_RANGE}|^categories$", browsing.departments, opens=False),
    Intent("ask again", "", answers.ask_again, opens=False),
    Intent("look at a product", _QUESTION, products.describe),
    Intent("look at a product", "", products.spot, opens=False),
    Intent("search", _SEARCH, browsing.browse),
    Intent("search", "", browsing.browse, opens=False),
    Intent("ask what is meant", "", talk.puzzled, opens=False),
)


def opens_a_clause(text: str) -> bool:
    return any(intent.opens and intent.fits(text) for intent in INTENTS)
