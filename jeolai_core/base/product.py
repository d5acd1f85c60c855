"""What a shop sells."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property

from jeolai_core.base.money import Minor, from_minor, to_minor

Options = tuple[tuple[str, str], ...]
LivePrices = Mapping[str, Mapping[str, Decimal]]
"""Prices that were set in place of the file's, by sku and then by the variant's key."""
MOST_PICTURE_HOSTS = 30
"""Each is named in a page's header, which a proxy keeps short."""
_ORIGIN = re.compile(r"https?://[a-z0-9.-]{1,253}(:\d{1,5})?(?=[/?#]|$)", re.IGNORECASE | re.ASCII)
_ANSWERS = frozenset({"yes", "no", "true", "false", "on", "off", "with", "without", "none"})


@dataclass(frozen=True, slots=True)
class Sale:
    price: Decimal
    starts: date = date.min
    ends: date = date.max
    """The last day on which it runs."""


@dataclass(frozen=True, slots=True)
class ListPrice:
    """A price as a catalog file gives it: exact, in whole currency units."""

    regular: Decimal
    sale: Sale | None = None

    def on(self, day: date) -> Decimal:
        sale = self.sale
        return sale.price if sale and sale.starts <= day <= sale.ends else self.regular


@dataclass(frozen=True, slots=True)
class Variant:
    """One thing that can be bought: a product in one size and colour."""

    price: Minor
    """What it costs now, with its product's `decimals`."""
    stock: int | None = None
    """None means that stock is not tracked."""
    options: Options = ()
    """Pairs such as `("size", "M")` and `("color", "Blue")`. The names are lower case."""
    pool: str = ""
    """A product's variants with the same pool draw on one count, which each has as its `stock`."""
    listed: ListPrice | None = None
    """What `price` is worked out from. None means that `price` is exact and holds on every day."""
    code: str = ""
    """The shop's own code for it, which no other variant has. See `Product.variant_id`."""

    @classmethod
    def at(
        cls,
        listed: ListPrice,
        stock: int | None,
        options: Options = (),
        pool: str = "",
        code: str = "",
    ) -> "Variant":
        """A variant at its regular price in hundredths. `Product.priced` gives the final one."""
        price = to_minor(listed.regular, 2)
        is_exact = not listed.sale and price == listed.regular * 100
        return cls(price, stock, options, pool, None if is_exact else listed, code)

    @property
    def key(self) -> str:
        """Tells this variant from the product's others, whatever the order of the options."""
        return "|".join(f"{name}={value}" for name, value in sorted(self.options))

    @property
    def stock_key(self) -> str:
        """The name under which its stock is counted."""
        return f"*{self.pool}" if self.pool else self.key

    @property
    def size(self) -> str | None:
        return dict(self.options).get("size")

    @property
    def option(self) -> str | None:
        """Every option but the size, as one label: `Blue` or `Blue / Cotton`."""
        return " / ".join(value for name, value in self.options if name != "size") or None

    @property
    def label(self) -> str:
        """For a menu: `M, Red, Logo: No`. A value that says nothing alone gets its name."""
        parts = [
            value if _speaks_alone(value) else f"{name.replace('_', ' ').capitalize()}: {value}"
            for name, value in self.options
            if name != "size"
        ]
        return ", ".join(filter(None, [self.size, *parts]))

    def has(self, quantity: int = 1) -> bool:
        return self.stock is None or self.stock >= quantity


def _speaks_alone(value: str) -> bool:
    return value.lower() not in _ANSWERS and len(value) > 1 and any(map(str.isalpha, value))


@dataclass(frozen=True, slots=True)
class Product:
    sku: str
    name: str
    variants: tuple[Variant, ...]
    """Never empty. A product with no sizes has one variant with no options."""
    aliases: tuple[str, ...] = ()
    category: str = ""
    subcategory: str = ""
    brand: str = ""
    gender: str = ""
    """`men`, `women`, `kids`, `unisex`, or empty when the catalog does not say."""
    use_cases: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()
    description: str = ""
    decimals: int = 2
    """The decimals of its variants' prices. A product that was stored without them has 2."""
    image: str = ""
    """The http or https address of its picture, or empty."""
    url: str = ""
    """The http or https address of its page in the shop, or empty."""

    @property
    def price(self) -> Minor:
        """The lowest price of any variant."""
        return min(variant.price for variant in self.variants)

    @property
    def picture_origin(self) -> str | None:
        """Such as `https://cdn.shop.example`."""
        found = _ORIGIN.match(self.image)
        return found[0].lower() if found else None

    def variant_id(self, variant: Variant) -> str:
        """The shop's own code, or else one made from the sku and options: `JKT-001:Blue:M`."""
        return variant.code or ":".join([self.sku, *(text for _, text in sorted(variant.options))])

    def in_units(self, amount: Minor) -> float:
        """One of its prices in whole currency units."""
        return from_minor(amount, self.decimals)

    def list_price(self, variant: Variant) -> ListPrice:
        return variant.listed or ListPrice(Decimal(variant.price).scaleb(-self.decimals))

    def priced(
        self, decimals: int, day: date, live: Mapping[str, Decimal] | None = None
    ) -> "Product":
        """At that day's prices, in a currency with that many decimals. Nothing is converted."""
        has_sale = any(each.listed and each.listed.sale for each in self.variants)
        if decimals == self.decimals and not has_sale and not live:
            return self
        variants = []
        for variant in self.variants:
            set_price = live.get(variant.key) if live else None
            listed = self.list_price(variant) if set_price is None else ListPrice(set_price)
            price = to_minor(listed.on(day), decimals)
            is_same = (price, decimals) == (variant.price, self.decimals) and set_price is None
            variants.append(variant if is_same else replace(variant, price=price, listed=listed))
        return replace(self, variants=tuple(variants), decimals=decimals)


class Catalog:
    """The products on sale, frozen. Stock here is as the file gave it; the store has today's."""

    def __init__(self, products: Iterable[Product]) -> None:
        self._by_sku = {product.sku: product for product in products}
        self._stored: Catalog | None = None

    def __iter__(self) -> Iterator[Product]:
        return iter(self._by_sku.values())

    def __len__(self) -> int:
        return len(self._by_sku)

    @property
    def stored(self) -> "Catalog":
        """As it was before any repricing. What does not depend on prices is cached by this."""
        return self if self._stored is None else self._stored

    def get(self, sku: str) -> Product | None:
        return self._by_sku.get(sku)

    def has_variant(self, variant_id: str) -> bool:
        return variant_id in self.stored._places

    def variant(self, variant_id: str) -> tuple[Product, Variant]:
        sku, index = self.stored._places[variant_id]
        product = self._by_sku[sku]
        return product, product.variants[index]

    def repriced(self, products: Iterable[Product]) -> "Catalog":
        """With these in place of the same products at other prices."""
        other = copy(self)
        other._by_sku = self._by_sku | {product.sku: product for product in products}
        other._stored = self.stored
        return other

    @cached_property
    def picture_origins(self) -> tuple[str, ...]:
        """The only places from which a page may load pictures."""
        origins = Counter(filter(None, (product.picture_origin for product in self)))
        return tuple(origin for origin, _ in origins.most_common(MOST_PICTURE_HOSTS))

    @cached_property
    def _places(self) -> dict[str, tuple[str, int]]:
        return {p.variant_id(v): (p.sku, at) for p in self for at, v in enumerate(p.variants)}


@dataclass(frozen=True, slots=True)
class Line:
    product: Product
    variant: Variant
    quantity: int = 1

    @property
    def amount(self) -> Minor:
        return self.variant.price * self.quantity
