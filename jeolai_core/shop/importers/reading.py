"""The result of reading a catalog file."""

from dataclasses import asdict, dataclass, field
from typing import Any

from jeolai_core.base.product import Product

NAMES_SHOWN = 3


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
    """The titles of the columns that were not read."""
    columns: dict[str, str] = field(default_factory=dict)
    """The titles of the others, by their meaning."""
    warnings: list[str] = field(default_factory=list)
    """What the shop should know of the whole file, such as that its prices are without tax."""
    encoding: str | None = None
    """None for a workbook."""

    @property
    def titles(self) -> list[str]:
        return [*self.columns.values(), *self.ignored_columns]

    def encoding_note(self) -> str:
        """No program tells code pages apart reliably. A person who sees these names can."""
        if not self.encoding:
            return ""
        names = [product.name[:40] for product in self.products]
        shown = [name for name in names if not name.isascii()] or names
        return f"Read as {self.encoding}: {'; '.join(shown[:NAMES_SHOWN])}"

    def notices(self, most_columns: int = 20) -> list[str]:
        """What was not taken from the file, and what to check, for one who sees no preview."""
        lines = list(self.warnings)
        if self.encoding not in (None, "utf-8"):
            lines.append(f"{self.encoding_note()}. If that is garbled, set catalog.encoding.")
        if titles := self.ignored_columns:
            more = len(titles) - most_columns
            shown = ", ".join(title[:60] for title in titles[:most_columns])
            lines.append(f"Columns not read: {shown}" + (f" and {more} more" if more > 0 else ""))
        if self.left_out:
            lines.append(f"Rows left out: {len(self.left_out):,}")
        return lines

    def as_json(self) -> dict[str, Any]:
        return {
            "layout": self.layout,
            "currency": self.currency,
            "products": [_product_json(product) for product in self.products],
            "problems": [asdict(problem) for problem in self.problems],
            "left_out": [asdict(row) for row in self.left_out],
            "ignored_columns": self.ignored_columns,
            "columns": self.columns,
            "warnings": self.warnings,
            "encoding": self.encoding,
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
        "image": product.image or None,
        "url": product.url or None,
        "variants": [
            {
                "id": product.variant_id(variant),
                "size": variant.size,
                "price": product.in_units(variant.price),
                "stock": variant.stock,
                "options": dict(variant.options),
            }
            for variant in product.variants
        ],
    }
