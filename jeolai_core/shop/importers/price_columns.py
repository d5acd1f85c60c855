"""Which column of a spreadsheet is the price. Where no rule settles it, the file is refused."""

import re
from typing import Literal

from jeolai_core.shop.importers.faults import quote
from jeolai_core.shop.importers.table import Table, title_key
from jeolai_core.shop.importers.text import title_words

Kind = Literal["selling", "plain", "list", "sale", "cost", "amount", "discount", "other"]

_PRICE = (
    r"price|preis|precio|prix|prezz|preço|prijs|\bpris\b|\bcena|цена|ціна|fiyat|harga|\bgiá|tarif\b"
    r"|montant (?:ttc|ht)|価格|价格|가격|\b(?:mrp|msrp|rrp|srp|msp|uvp|pvp|vk)\b"
)
_RATE = rf"(?:{_PRICE}|\brate\b)"
# The first that fits a title counts.
_KINDS: dict[Kind, str] = {
    "other": r"\b(?:dates?|updated|starts?|ends?|from|until|range|history|id|code|currency|total"
    r"|shipping|delivery|margin|change|diff\w*|min(?:imum)?|max(?:imum)?(?! retail))\b",
    "cost": r"\b(?:costs?|costo|coste|custo|cogs|cp|ek)\b|costprice|^(?:buy|wholesale|purchase)$"
    rf"|^(?=.*{_RATE}).*(?:purchas|buy(?!box)|wholesale|supplier|vendor|trade|dealer|landing|paid"
    r"|einkauf|achat|compra|inkoop|закуп|опт)",
    "list": rf"^(?:rate|was)$|^(?=.*(?:{_PRICE})).*(?:list|initial|original|regular|compare|market"
    r"|before|strike|suggested|recommended|maximum|barré|anterior|старая|netto"
    r"|\b(?:mrp|msrp|rrp|srp|uvp|old|was|base|full|ex|excl\w*|without|ht|per (?!unit|item))\b)",
    "sale": rf"^(?=.*{_RATE}).*(?:\bsale(?!s)|offer|discount|special|promo|deal|reduced|angebot"
    r"|oferta|rebaj|акци|скидк)",
    "selling": r"^(?:sell|selling|sp|msp|vk)$"
    rf"|^(?=.*{_RATE}).*(?:sell(?!er)|sales|final|current|\bour\b|\bnow\b|verkauf|vent[ae]|venda)",
    "plain": rf"{_PRICE}|^retail$",
    "discount": r"discount|% off|percent off|markdown|rabatt|descuento|remise|desconto|скидка",
    "amount": r"^amount$",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _KINDS.items()}
_BEST_FIRST: tuple[Kind, ...] = ("selling", "plain", "list", "sale")


def kind_of(title: str) -> Kind:
    """A short title is also tried without its note, so that `Rate (INR)` is a `rate`."""
    spellings = (title_words(title), title_key(title))
    fits = (kind for each in spellings for kind, rule in _PATTERNS.items() if rule.search(each))
    return next(fits, "other")


def find_prices(table: Table) -> None:
    """A selling price goes before a plain one, and that before a list price. A cost never does."""
    found = candidates(table)
    if "price" not in table.columns:
        best = next((kind for kind in _BEST_FIRST if kind in found), None)
        if not best and "cost" in found:
            cost = quote(table.titles[found["cost"][0]])
            raise table.unclear(f"{cost} is what the shop paid, and no column is a price", "price")
        if not best and "amount" not in found:
            return
        is_reduced = best in ("selling", "sale") or "sale" in found
        if not is_reduced and not (best == "plain" and "list" in found):
            _refuse_discounts(table, found.get("discount", []))
        table.columns["price"] = _only(table, found.pop(best or "amount"), "price")
    if "sale" in found and "sale price" not in table.columns:
        table.columns["sale price"] = _only(table, found["sale"], "sale price")


def candidates(table: Table) -> dict[Kind, list[int]]:
    """The unread columns that may hold money. One with no figure counts only if none has any."""
    kinds = {index: kind_of(title) for index, title in table.undecided().items()}
    money = [index for index, kind in kinds.items() if kind != "other"]
    filled = [at for at in money if any(re.search(r"\d", cell) for cell in table.cells(at))]
    found: dict[Kind, list[int]] = {}
    for index in filled if filled or "price" in table.columns else money:
        found.setdefault(kinds[index], []).append(index)
    return found


def _only(table: Table, indexes: list[int], column: str) -> int:
    """Columns that agree in every row leave no doubt."""
    first, *rest = indexes
    others = [
        index
        for index in rest
        if any(row.cells[index : index + 1] != row.cells[first : first + 1] for row in table.rows)
    ]
    return table.one_of([first, *others], column)


def _refuse_discounts(table: Table, indexes: list[int]) -> None:
    """Beside one price, nothing says whether a discount has been taken off it already."""
    if table.columns.keys() & {"sale price", "discount percent", "discount amount"}:
        return
    for index in indexes:
        if any(re.search("[1-9]", cell) for cell in table.cells(index)):
            cause = f"{quote(table.titles[index])} may or may not be taken off the price already"
            raise table.unclear(cause, "discount percent")
