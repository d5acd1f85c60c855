"""The evidence, read into the figures, codes and lines of text that a reply may repeat."""

import re
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeGuard

from jeolai_core.base.messages import Json
from jeolai_core.base.money import decimals_of, to_minor
from jeolai_core.guard.grounding.evidence import Evidence, Exchange
from jeolai_core.guard.grounding.names import Amount, Item, Names
from jeolai_core.text import Span, read

WHOLE: Amount = 10_000
DEEPEST_RESULT = 12
"""Levels of nesting. What lies deeper supports nothing."""
LONGEST_TEXT = 30_000
"""Characters read of one message, or of one string in a result."""
CODE = re.compile(r"[A-Za-z0-9]++(?:[-‐–_][A-Za-z0-9]++)*+")
_JOINT = re.compile("[-‐–_]")
_DESCRIPTION = re.compile(r'"description": ?"(?:[^"\\]|\\.)*+"?')
"""A long result comes back from `read_output` as JSON inside a string."""
_LINE_END = re.compile(r"(?<=[.!?;])\s|[\n。]")

# The keys of the shop's own tools.
_NOT_MONEY = ("quantity", "characters", "next_offset", "count", "id")
_LISTING = ("description", "name", "attributes", "sizes", "sold_out_sizes", "size", "use_cases")
_SHOPPERS_OWN = ("budget", "fact", "query", "corrected_query", "need", "unavailable", "left_out")
_NEVER_OUTDATED = ("order_status", "read_output", "remember_fact", "search_memory")


class _Place(NamedTuple):
    """Where in the records a value stands."""

    is_outside: bool = False
    item: Item | None = None
    depth: int = 0


class Records:
    def __init__(self, evidence: Evidence, currency: str) -> None:
        self.evidence, self.currency, self.names = evidence, currency, Names()
        self.now: Json = evidence.shop.records() if evidence.shop else {}
        self.step: Amount = WHOLE // 10 ** decimals_of(currency)
        """The currency's smallest unit."""
        self.has_outside = any(map(evidence.is_outside, evidence.exchanges))
        self.amounts: set[Amount] = set()
        """Totals, fees and other figures that belong to no one product."""
        self.totals: list[Amount] = []
        self.bills: set[tuple[str, Amount]] = set()
        """The same, each with its key: `total` or `subtotal`."""
        self.amounts_off: set[Amount] = set()
        self.thresholds: set[Amount] = set()
        self.percents: set[Amount] = set()
        self.outside: set[Amount] = set()
        """Every number of an outside tool but its products' prices. It may be anything."""
        self.foreign: set[Amount] = set()
        self.counts: set[int] = set()
        self.counted: list[Item] = []
        """The products whose stock was looked up."""
        self.said: set[Amount] = set()
        """The shopper's figures, which may be quoted but prove nothing."""
        self.codes: set[str] = set()
        self.texts: list[tuple[str, str]] = [("", each) for each in evidence.own_terms]
        """Every string, with its key."""
        self.lists: list[list[Amount]] = []
        """The prices of things that stand together, such as an order's items."""
        self._found: dict[Item, None] = {}
        """The products of the result that is being read."""
        for text in evidence.messages:
            self.said.update(to_amount(each.value) for each in self._spans(text))
        for text in evidence.own_terms:
            self._read_text(text, _Place())
        self.latest = self._read_results()
        self._walk(self.now, "", _Place())

    @property
    def prices(self) -> set[Amount]:
        return {each for item in self.names.items.values() for each in item.prices}

    def look_up(self, text: str) -> None:
        """Take in the products that it names, whether or not a tool has given them."""
        for record in self.evidence.shop.named(text) if self.evidence.shop else ():
            self._item(record)

    @cached_property
    def lines(self) -> list[tuple[str, str]]:
        """The texts, sentence by sentence. A chat repeats many of them."""
        texts = dict.fromkeys(self.texts)
        return [(key, line) for key, text in texts for line in _LINE_END.split(text) if line]

    @cached_property
    def earlier(self) -> list[Amount]:
        """The money in the last few replies."""
        spans = (span for text in self.evidence.replies[-4:] for span in self._spans(text))
        amounts = (to_amount(each.value) for each in spans if each.kind == "money")
        return [each for each in dict.fromkeys(amounts) if each not in self.said][-20:]

    def stock_of(self, item: Item) -> dict[str, set[int]]:
        if self.evidence.shop and item.percents is not None:
            _add_stock(item, self.evidence.shop.stock(item.sku))
        return item.stock

    def _read_results(self) -> list[Item]:
        """Returns the products of the last result that had several."""
        evidence, latest = self.evidence, list[Item]()
        carts = [each for each in evidence.exchanges if "changed" in each.result.content]
        for each in evidence.exchanges:
            self._found = {}
            if evidence.is_outside(each):
                self._walk(each.result.content, "", _Place(is_outside=True))
            elif any(each is cart for cart in carts[:-1]) or self._is_outdated(each):
                self._read_listings(each.result.content)
            else:
                self._walk(each.result.content, "", _Place())
            latest = list(self._found) if len(self._found) > 1 or not latest else latest
        return latest

    def _is_outdated(self, exchange: Exchange) -> bool:
        """What the shop's own tools gave in an earlier turn is read afresh from its records."""
        shop, result = self.evidence.shop, exchange.result
        if not shop or self.evidence.is_this_turn(exchange) or result.name in _NEVER_OUTDATED:
            return False
        lines = result.content.get("items", ()) if result.name == "recommend_bundle" else ()
        prices = [(line["unit_price"], shop.product(line["sku"])) for line in lines]
        return not (prices and all(now and price in now["prices"] for price, now in prices))

    def _read_listings(self, result: Json) -> None:
        """An outdated result still tells which products were spoken of."""
        for value in result.values():
            for record in value if isinstance(value, list) else [value]:
                if self._item(record):
                    texts = (record.get("description", ""), *record.get("attributes", ()))
                    self.texts += [("", each) for each in texts]

    def _walk(self, value: object, key: str, place: _Place) -> None:
        if isinstance(value, str):
            self._read_string(key, value[:LONGEST_TEXT], place)
        elif _is_number(value):
            self._read_number(key, to_amount(abs(value)), place)
        elif isinstance(value, dict) and place.depth < DEEPEST_RESULT:
            self._read_record(value, place)
        elif isinstance(value, list | tuple) and place.depth < DEEPEST_RESULT:
            for inner in value:
                self._walk(inner, key, place._replace(depth=place.depth + 1))
            prices = [each.get("price") for each in value if isinstance(each, dict)]
            if place.is_outside and any(map(_is_number, prices)):
                self.lists.append([to_amount(each) for each in prices if _is_number(each)])

    def _read_record(self, record: Json, place: _Place) -> None:
        # Stock may stand inside a product, or beside one.
        item = self._item(record) or self._item(record.get("product")) or place.item
        if item and not place.item and item.percents is None:
            _add_stock(item, record.get("variants"))
        price, quantity = record.get("unit_price"), record.get("quantity")
        if item and _is_number(price) and _is_number(quantity):
            item.amounts.add(to_amount(price) * int(quantity))  # the line before its discount
        if place.is_outside:
            self.codes.update(codes_in(" ".join(map(str, record))))
        for name, inner in record.items():
            self._walk(inner, str(name).lower(), _Place(place.is_outside, item, place.depth + 1))

    def _item(self, record: object) -> Item | None:
        if not isinstance(record, dict):
            return None
        sku, name = record.get("sku"), record.get("name") or record.get("title")
        is_priced = any(key in record for key in ("price", "unit_price", "variants"))
        if not (sku or (isinstance(name, str) and is_priced)):
            return None
        item = self.names.item(str(sku or name), str(name or sku), str(record.get("category", "")))
        shop = self.evidence.shop
        if shop and item.percents is None and (now := shop.product(item.sku)):
            item.prices.update(map(to_amount, now["prices"]))
            item.percents = set(map(to_amount, now["percents"]))
            item.amounts_off = set(map(to_amount, now["amounts_off"]))
        self._found[item] = None
        return item

    def _read_number(self, key: str, amount: Amount, place: _Place) -> None:
        if place.item and key in ("price", "unit_price", "max_price"):
            place.item.prices.add(amount)
        elif place.is_outside:
            self.outside.add(amount)
            self.codes.add(str(amount // WHOLE))
            if "cent" in key or "minor" in key:
                self.outside.add(amount // 100)
            if amount < WHOLE:  # a rate
                self.percents.add(amount * 100)
        elif key in _SHOPPERS_OWN:
            self.said.add(amount)
        elif "percent" in key:
            self.percents.add(amount)
        elif key == "stock":
            self.counted += [place.item] if place.item else []
            self.counts.update([] if place.item else [amount // WHOLE])
        elif key == "amount_off":
            self.amounts_off.add(amount)
        elif key == "min_subtotal":
            self.thresholds.add(amount)
        elif key not in _NOT_MONEY:
            (place.item.amounts if place.item else self.amounts).add(amount)
            if key == "discount":
                self.amounts_off.add(amount)
            if key in ("subtotal", "total") and amount:
                self.totals.append(amount)
                self.bills.add((key, amount))

    def _read_string(self, key: str, text: str, place: _Place) -> None:
        self.texts.append((key, text))
        if place.is_outside and re.fullmatch(r"-?\d{1,12}(\.\d+)?", text.strip()):
            self.codes.add(text.strip())
            self._read_number(key, abs(to_amount(Decimal(text))), place)
        elif place.is_outside:
            self._read_text(text, place)
        elif key in _SHOPPERS_OWN:
            self.said.update(to_amount(each.value) for each in self._spans(text))
        elif key not in _LISTING:  # a figure that a supplier wrote there is not the shop's word
            self._read_text(_DESCRIPTION.sub("", text), place)

    def _read_text(self, text: str, place: _Place) -> None:
        self.codes.update(codes_in(text))
        for span in self._spans(text) if place.is_outside or " " in text else ():
            amount = to_amount(span.value)
            if span.kind == "money":
                (self.foreign if span.unit else self.amounts).add(amount)
            elif span.kind == "percent":
                self.percents.add(amount)
            elif span.kind == "number" and not place.is_outside:
                self.counts.add(int(span.value))
            if place.is_outside or text.endswith(('":', '": '), 0, span.start):  # or paged JSON
                self.outside.add(amount)

    def _spans(self, text: str) -> tuple[Span, ...]:
        return read(text[:LONGEST_TEXT], self.currency).spans


def codes_in(text: str) -> frozenset[str]:
    """`#ORD-7K3` may be repeated as `ord7k3` or as `7K3`."""
    codes = " ".join(CODE.findall(text))
    return frozenset([*code_key(codes).split(), *_JOINT.sub(" ", codes).upper().split()])


def code_key(code: str) -> str:
    return _JOINT.sub("", code).upper()


@lru_cache(maxsize=20_000)
def to_amount(units: float | Decimal) -> Amount:
    return to_minor(min(units, 10**20), 4)


def _add_stock(item: Item, variants: object) -> None:
    """Each variant's count, and their sums by size and in all."""
    sums: dict[str, int] = {}
    for each in variants if isinstance(variants, list) else ():
        if isinstance(each, dict) and _is_number(count := each.get("stock")):
            size = str(each.get("size") or "").upper()
            item.stock.setdefault(size, set()).add(int(count))
            sums |= {key: sums.get(key, 0) + int(count) for key in {"", size}}
    for size, count in sums.items():
        item.stock.setdefault(size, set()).add(count)


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15
