"""What a reply may rely on: the figures in tool results and in the shopper's own words."""

import re
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple, TypeGuard

from jeolai_core.guard.grounding import claims
from jeolai_core.guard.grounding.claims import Amount, percent_of, to_amount
from jeolai_core.guard.grounding.mentions import Item, Names
from jeolai_core.guard.grounding.stock_claims import counts_in

DEEPEST_RESULT = 12
"""Levels of nesting. What lies deeper supports nothing."""
LONGEST_TEXT = 30_000
"""Characters read of one message, or of one string in a result."""

_MONEY_KEY = re.compile(
    r"(?:^|_)(?:price|prices|total|subtotal|discount|budget|left_over|over_by|amount|amount_off"
    r"|cost|fee|savings?|difference|shortfall)(?:$|_(?!count|results|matches|items|found|chars))"
)
_STOCK_KEY = re.compile(r"(?:^|_)(?:stock|available|inventory)$")
_CATALOG_TEXT = re.compile(r'"(?:description|name)": ?"(?:[^"\\]|\\.)*+"?')
_JSON_FIGURE = re.compile(r'"(\w{1,30})": ?(\d{1,12}(?:\.\d{1,4})?)')
_BUDGET = re.compile(r"budget|spend|under|below|up to|less than|\bmax", re.IGNORECASE)
_LABELS = ("sku", "name", "brand", "category")
"""What a promotion can have as its target."""
_SHOP_TEXT = ("message", "error", "note", "promotion", "promotions")
"""The only strings inside a product that the shop's own code wrote."""


class _Place(NamedTuple):
    """Where in a result a value stands."""

    item: Item | None
    size: str
    depth: int


class Facts:
    """Evidence, read and indexed. Lists run from old to new."""

    def __init__(self, currency: str) -> None:
        self.currency, self.step = currency, claims.step_of(currency)
        self.names = Names()
        self.latest: list[Item] = []
        """The products of the newest result that had any."""
        self.listed: list[Item] = []
        """Those of the newest result that had several."""
        self.last_counted: list[Item] = []
        """The product whose stock was given last."""
        self.prices: set[Amount] = set()
        """Every figure that belongs to some product."""
        self.amounts: list[Amount] = []
        """Totals, fees and other figures that belong to no one product."""
        self.terms: list[Amount] = []
        """The amounts and thresholds of promotions, which are nothing's price."""
        self.totals: list[Amount] = []
        self.said: list[Amount] = []
        self.budgets: set[Amount] = set()
        """What the shopper gave as a limit, which is nothing's price."""
        self.foreign: set[Amount] = set()
        self.percents: set[Decimal] = set()
        self.amounts_off: set[Amount] = set()
        self.stock: set[int] = set()
        """Counts that belong to no one product, as in an error."""
        self.orders: set[str] = set()
        self.messages: list[str] = []
        self._seen: list[Item] = []
        self._texts: list[str] = []
        self._offers: dict[tuple[str, str], Mapping[str, Any]] = {}

    def read_message(self, text: str) -> None:
        text = claims.plain(text[:LONGEST_TEXT])
        self.messages.append(text)
        for price in claims.prices_in(text, self.currency, bare=True):
            # A shopper may say "bucks" in any shop, so their figure counts in both currencies.
            self.foreign.update([price.amount] if price.foreign else [])
            self.said.append(price.amount)
            if _BUDGET.search(text, max(0, price.start - 30), price.end + 15):
                self.budgets.add(price.amount)
        self.percents |= claims.percents_in(text)
        self.orders.update(claims.orders_in(text))

    def read_result(self, content: Mapping[str, Any]) -> None:
        self._seen, self._texts = [], []
        self._walk(content, "", _Place(None, "", 0))
        self.latest = list(dict.fromkeys(self._seen)) or self.latest
        self.listed = self.latest if len(self.latest) > 1 else self.listed
        # Last, so that the names they quote are known and are not read as figures.
        for text in self._texts:
            self._read_text(text)
        for (target, _), offer in self._offers.items():
            for item in self.names:
                if any(label.endswith(target) for label in item.labels):
                    item.offered.update(_after(offer, price, self.step) for price in item.prices)

    def _walk(self, value: Any, key: str, place: _Place) -> None:
        if isinstance(value, str):
            if key in ("id", "order_id", "order"):
                self.orders.add(claims.order_key(value))
            elif key in _SHOP_TEXT if place.item else key not in ("query", "name"):
                self._texts.append(value)
        elif isinstance(value, Mapping) and place.depth < DEEPEST_RESULT:
            # Stock may stand inside a product, or beside one.
            item = self._item(value) or self._item(value.get("product")) or place.item
            if item:
                _add_implied(value, item, self.step)
            is_promotion = "amount_off" in value or "percent_off" in value
            if is_promotion and isinstance(value.get("target"), str):
                self._offers[value["target"].casefold(), str(value.get("code"))] = value
            if is_promotion and isinstance(value.get("description"), str):
                value = dict(value)
                self._read_terms(value.pop("description"))
            size = str(value.get("size") or place.size).casefold()
            within = _Place(item, size, place.depth + 1)
            for name, inner in value.items():
                if key == "stock":  # A table of sizes and their counts.
                    self._walk(inner, key, within._replace(size=str(name).casefold()))
                else:
                    self._walk(inner, str(name), within)
        elif isinstance(value, list | tuple) and place.depth < DEEPEST_RESULT:
            within = _Place(place.item, place.size, place.depth + 1)
            for inner in value:
                self._walk(inner, key, within)
        elif _is_figure(value):
            self._read_number(key, value, place.item, place.size)

    def _item(self, record: object) -> Item | None:
        if not isinstance(record, Mapping):
            return None
        sku, name = record.get("sku"), record.get("name")
        if not (sku or (name and ("price" in record or "unit_price" in record))):
            return None
        self._seen.append(self.names.item(str(sku or name), str(name or sku)))
        return self._seen[-1]

    def _read_number(self, key: str, value: float, item: Item | None, size: str) -> None:
        if "percent" in key:
            self.percents.add(Decimal(str(value)))
        elif _STOCK_KEY.search(key):
            (item.stock.setdefault(size, set()) if item else self.stock).add(int(value))
            self.last_counted = [item] if item else self.last_counted
        elif key in ("id", "order_id"):
            self.orders.add(str(value))
        elif _MONEY_KEY.search(key):
            amount = abs(to_amount(value))
            if key == "amount_off":
                self.amounts_off.add(amount)
            if key in ("amount_off", "min_subtotal"):
                self.terms.append(amount)
            elif item:
                (item.prices if "price" in key else item.amounts).add(amount)
                self.prices.add(amount)
            else:
                self.amounts.append(amount)
                self.totals += [amount] if key in ("subtotal", "total", "cheapest_total") else []

    def _read_terms(self, description: str) -> None:
        prices = claims.prices_in(claims.plain(description[:LONGEST_TEXT]), self.currency)
        self.terms += [price.amount for price in prices if not price.foreign]
        self.foreign.update(price.amount for price in prices if price.foreign)

    def _read_text(self, text: str) -> None:
        if not re.search(r"\d|ORD|dollar", text):
            return
        # A long result comes back from `read_output` as JSON inside a string.
        text = _CATALOG_TEXT.sub("", text[:LONGEST_TEXT])
        for key, number in _JSON_FIGURE.findall(text):
            self._read_number(key, float(number), None, "")
        text = claims.plain(text)
        text = blank(text, [(each.start, each.end) for each in self.names.mentions(text)])
        prices = claims.prices_in(text, self.currency)
        self.foreign.update(price.amount for price in prices if price.foreign)
        self.amounts += [price.amount for price in prices if not price.foreign]
        self.percents |= claims.percents_in(text)
        self.orders.update(claims.orders_in(text))
        text = blank(text, [(price.start, price.end) for price in prices], "¤")
        self.stock.update(count.units for count in counts_in(text.lower()))


class Evidence:
    """Collects results and messages, oldest first. Nothing is read until a sentence needs it."""

    def __init__(self) -> None:
        self._sources: list[Mapping[str, Any] | str] = []
        self._facts: Facts | None = None
        self._read = 0

    def add_result(self, content: Mapping[str, Any]) -> None:
        self._sources.append(content)

    def add_message(self, text: str) -> None:
        """The shopper's words, or trusted text such as a remembered fact."""
        self._sources.append(text)

    def facts(self, currency: str) -> Facts:
        if self._facts is None or self._facts.currency != currency:
            self._facts, self._read = Facts(currency), 0
        for source in self._sources[self._read :]:
            if isinstance(source, str):
                self._facts.read_message(source)
            else:
                self._facts.read_result(source)
        self._read = len(self._sources)
        return self._facts


def _add_implied(record: Mapping[str, Any], item: Item, step: Amount) -> None:
    """What one record says without a figure of its own: a line before discount, summed stock."""
    item.labels.update(str(record[key]).casefold() for key in _LABELS if key in record)
    price, quantity = record.get("unit_price"), record.get("quantity")
    if _is_figure(price) and _is_figure(quantity):
        item.amounts.add(to_amount(price) * int(quantity))
        if _is_figure(paid := record.get("line_total")) and quantity >= 1:
            item.amounts.add(round(to_amount(paid) / quantity / step) * step)
    if record.get("sold_out") or record.get("sold_out_sizes"):
        item.stock.setdefault("", set()).add(0)
    variants = record.get("variants")
    sums: Counter[str] = Counter()
    for variant in variants if isinstance(variants, list) else ():
        if isinstance(variant, Mapping) and _is_figure(stock := variant.get("stock")):
            sums.update(dict.fromkeys(("", str(variant.get("size") or "").casefold()), int(stock)))
    for size, units in sums.items():
        item.stock.setdefault(size, set()).add(units)


def _after(offer: Mapping[str, Any], price: Amount, step: Amount) -> Amount:
    percent, amount = offer.get("percent_off"), offer.get("amount_off")
    if _is_figure(percent):
        return price - percent_of(price, Decimal(str(percent)), step)
    return max(0, price - to_amount(amount)) if _is_figure(amount) else price


def _is_figure(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15


def blank(text: str, spans: list[tuple[int, int]], filler: str = "@") -> str:
    """The text with these spans overwritten, so that positions stay as they were."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = filler * (end - start)
    return "".join(letters)
