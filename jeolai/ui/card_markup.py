"""A reply with its product cards, and the cart's lines, as HTML. buttons.js makes them work."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape

from jeolai.ui.pictures import picture_url
from jeolai.ui.text import link_html, reply_html
from jeolai_core.base.money import price_text, short_price_text
from jeolai_core.base.records import Cart, CartItem, Listing
from jeolai_core.shop.cards import Card
from jeolai_core.shop.promotions import Promotion
from jeolai_core.shop.reply_order import LIST_ITEM

SHORT_REMARK = 50
"""A card with more of the reply's words than this takes the chat's whole width."""
_JOINTS = " \n,:;.–—-"


def reply_with_cards(reply: str, cards: Sequence[Card], currency: str, can_buy: bool) -> str:
    """A list item that starts with a product's name becomes its card. The others follow.

    An item stays text if it is about several products, or if its card would come out of order.
    """
    left, pieces, row, end = list(cards), [], list[str](), 0
    for item in LIST_ITEM.finditer(reply):
        words = item[2].replace("**", "")
        fitting = (card for card in left if _starts(words, card.product.name))
        if not (card := max(fitting, key=lambda card: len(card.product.name), default=None)):
            continue
        words = words[len(card.product.name) :]
        is_shared = any(other.product.name in words for other in cards if other is not card)
        if is_shared or card is not left[0]:
            continue
        if between := reply[end : item.start()].strip():
            pieces += [_row(row), reply_html(between)]
            row = []
        left.remove(card)
        row.append(card_html(card, currency, can_buy, item[1], words))
        end = item.end()
    rest = reply[end:].strip()
    pieces += [_row(row), reply_html(rest) if rest else ""]
    return "".join([*pieces, _row([card_html(card, currency, can_buy) for card in left])])


@lru_cache(maxsize=2048)
def card_html(
    card: Card, currency: str, can_buy: bool, number: str | None = None, words: str = ""
) -> str:
    """`words` is what the reply's list said after the name. What adds to the card is kept."""
    product, promotion = card.product, card.promotion
    price = price_text(product.in_units(product.price), currency)
    reduced = price_text(product.in_units(product.price - card.discount), currency)
    amounts = "|".join(map(re.escape, (price, reduced)))
    said = re.sub(rf"(?:^\W*?|, )(from )?({amounts})(?![.,]?\d)\)?", "", words, count=1)
    said = said.replace("(sold out)", "" if _is_sold_out(product) else "(sold out)")
    said = said.strip(_JOINTS)
    facts = " · ".join(filter(None, [product.brand, product.gender]))
    if card.discount:
        price = f"{reduced} <s>{price}</s>"
    varies = any(offer.price != product.price for offer in product.variants)
    picture = card.picture or picture_url(product.sku, product.subcategory)
    parts = [
        picture and f'<img src="{escape(picture)}" alt="" loading="lazy">',
        f"<i>{number}</i>" if number else "",
        f"<b>{link_html(product.name, product.url)}</b>",
        f'<div class="about">{reply_html(said) if said else escape(facts)}</div>',
        _promotion_html(promotion) if promotion else "",
        f"<span>{'from ' if varies else ''}{price}</span>",
        _add_button(card, currency, varies) if can_buy else "",
    ]
    title = escape(product.description[:300])
    kind = "card wide" if len(said) > SHORT_REMARK else "card"
    return f'<article class="{kind}" title="{title}">{"".join(filter(None, parts))}</article>'


def cart_html(cart: Cart) -> str:
    """The newest line comes first, so that it is the one in sight."""
    if not cart.items:
        return "<small>Your cart is empty.</small>"
    count = sum(item.quantity for item in cart.items)
    lines = "".join(_line(cart, item) for item in reversed(cart.items))
    return (
        f'<small class="count">{count} item{"s" if count > 1 else ""} in your cart</small>'
        f'<div class="lines" tabindex="0">{lines}</div>'
    )


def _line(cart: Cart, item: CartItem) -> str:
    line = (item.size, item.option, item.label)
    button = _button("Remove", "remove", item.sku, item.label, [line])
    return (
        f'<div class="line"><span>{escape(item.label)}</span>'
        f"<small>{escape(item.promotion or '')}</small>"
        f"<b>{cart.price_text(item.line_total)}</b>{button}</div>"
    )


def _promotion_html(promotion: Promotion) -> str:
    return f"<em><u>{escape(promotion.code)}</u> {escape(promotion.description)}</em>"


def _add_button(card: Card, currency: str, varies: bool) -> str:
    """If the price `varies`, the menu gives it for each variant."""
    product = card.product
    if _is_sold_out(product):
        return "<button disabled>Sold out</button>"
    offers = []
    for offer, label in zip(product.variants, card.labels, strict=True):
        price = short_price_text(product.in_units(offer.price), currency)
        if offer.stock != 0:
            offers.append((offer.size, offer.option, f"{label}, {price}" if varies else label))
    return _button("Add", "add", product.sku, product.name, offers, len(product.variants) > 1)


def _button(
    label: str,
    action: str,
    sku: str,
    name: str,
    variants: Sequence[tuple[str | None, str | None, str]],
    asks: bool = False,
) -> str:
    """The button carries what it showed, so a press means the same whatever is drawn later.

    Each variant is its size, its option and its words in the menu.
    """
    change = json.dumps({"action": action, "product": sku, "variants": variants})
    menu = ' aria-haspopup="menu"' if asks else ""
    return (
        f'<button data-cart="{escape(change)}" aria-description="{escape(name)}"{menu}>'
        f"{label}</button>"
    )


def _is_sold_out(product: Listing) -> bool:
    return all(offer.stock == 0 for offer in product.variants)


def _starts(words: str, name: str) -> bool:
    return words[: len(name)].casefold() == name.casefold() and not words[len(name) :][:1].isalnum()


def _row(cards: Sequence[str]) -> str:
    return f'<div class="cards">{"".join(cards)}</div>' if cards else ""
