"""Etsy's download of listings: one row a product, with one price and count for all variations."""

import re
from collections.abc import Sequence
from itertools import product as combinations

from jeolai_core.shop.importers.faults import MAX_NAME
from jeolai_core.shop.importers.layout import Choices, Layout, numbered_options
from jeolai_core.shop.importers.table import Row
from jeolai_core.shop.importers.text import distinct

# Etsy writes the titles in the shop's language.
_COLUMNS = {
    "group": "listing id",
    "name": "title, titel, titre, título, titolo",
    "description": "description, beschreibung, descripción, descrizione",
    "price": "price, preis, prix, precio, prezzo",
    "currency": "currency code, währungscode, code devise, código moneda, codice valuta",
    "inventory": "quantity, stückzahl, quantité, cantidad, quantità",
    "tags": "tags, etiquetas, tag",
    "material": "materials, materialien, matériaux, materiales, materiali",
    "image": "image1, bild1, imagen1, immagine1",
    "sku": "sku, bestandseinheit, référence",
} | numbered_options(
    "variation # name, variationsname #, nom variation #, variation # type",
    "variation # values, variationswert #, valeurs variation #",
    3,
)


class Etsy(Layout):
    name = "Etsy"
    marks = (_COLUMNS["image"], _COLUMNS["material"], f"variation 1 values, {_COLUMNS['currency']}")
    columns = _COLUMNS
    between_values = ","

    def sku(self, head: Row) -> str:
        """The SKU column has the variants' codes, and several listings may share one."""
        return head["group"]

    def choices(self, row: Row) -> Choices:
        """Etsy writes `12&quot;` for 12"."""
        found = super().choices(row)
        return [(self.text(name), distinct(map(self.text, values))) for name, values in found]

    def items(self, cell: str) -> tuple[str, ...]:
        return super().items(cell.replace("_", " "))

    def codes(self, row: Row, variants: int) -> Sequence[str]:
        if variants > 1:
            self.warn("Etsy's file has one price for a listing, so all its variations cost that.")
        codes = [code.strip() for code in row["sku"].split(",")]
        is_one_each = len(codes) == variants and max(map(len, codes)) <= MAX_NAME
        return codes if is_one_each and _in_order(codes, self.choices(row)) else [""] * variants


def _in_order(codes: list[str], choices: Choices) -> bool:
    """Etsy promises no order. `TEE-L` in the place of size S shows that it is another."""
    options = [[value.casefold() for value in values] for _, values in choices if values]
    value_sets = list(map(set, options))
    for code, chosen in zip(codes, combinations(*options), strict=True):
        words = set(re.findall(r"[^\W_]+", code.casefold())[1:])
        for value, values in zip(chosen, value_sets, strict=True):
            if value not in words and not words.isdisjoint(values):
                return False
    return True
