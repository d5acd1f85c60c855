"""The result of reading a catalog file."""

from dataclasses import asdict, dataclass, field
from typing import Any

from jeolai_core.base.product import Product


@dataclass(frozen=True, slots=True)
class Problem:
    line: int
    """Where the row starts in the file, counted from 1."""
    cause: str


@dataclass(slots=True)
class CatalogReading:
    products: list[Product]
    """At the prices of the day of reading."""
    problems: list[Problem]
    """Rows that cannot be used."""
    layout: str
    currency: str | None = None
    """Set only when the file itself says it."""
    left_out: list[Problem] = field(default_factory=list)
    """Valid rows that are not for sale here, such as drafts."""
    ignored_columns: list[str] = field(default_factory=list)
    """The columns of a plain spreadsheet that were not read."""

    def as_json(self) -> dict[str, Any]:
        return {
            "layout": self.layout,
            "currency": self.currency,
            "products": [_product_json(product) for product in self.products],
            "problems": [asdict(problem) for problem in self.problems],
            "left_out": [asdict(row) for row in self.left_out],
            "ignored_columns": self.ignored_columns,
        }


def _product_json(product: Product) -> dict[str, Any]:
    return {
        "sku": product.sku,
        "name": product.name,
        "aliases": list(product.aliases),
        "category": product.category,
        "subcategory": product.subcategory,
        "brand": product.brand,
        "gender": product.gender,
        "price": product.in_units(product.price),
        "use_cases": list(product.use_cases),
        "attributes": list(product.attributes),
        "description": product.description,
        "variants": [
            {
                "size": variant.size,
                "price": product.in_units(variant.price),
                "stock": variant.stock,
                "options": dict(variant.options),
            }
            for variant in product.variants
        ],
    }
