"""A plain spreadsheet: every row is an offer, under whatever titles its author chose."""

import re
from decimal import Decimal
from itertools import islice
from typing import ClassVar

from jeolai_core.base.product import ListPrice, Options, Sale
from jeolai_core.shop.importers import labels
from jeolai_core.shop.importers.amounts import on_hand
from jeolai_core.shop.importers.columns import doubts, refuse_misspellings
from jeolai_core.shop.importers.faults import RowFault, quote
from jeolai_core.shop.importers.layout import Count, Layout, Listing, grouped
from jeolai_core.shop.importers.price_columns import find_prices, kind_of
from jeolai_core.shop.importers.prices import Prices
from jeolai_core.shop.importers.table import Row
from jeolai_core.shop.importers.text import loose_list


def _sale_titles(*edges: str) -> str:
    sales = ("sale", "sale price", "offer", "discount", "special", "special price", "promo")
    return ", ".join(f"{sale} {edge}" for sale in sales for edge in edges)


# A title goes to the first column that lists it, so "description" can serve as the name.
# The price columns are not here: `find_prices` weighs them against each other.
_COLUMNS = {
    "name": "product name, item name, name, product title, title, product, item, article name,"
    "products, items, names, produktname, artikelname, bezeichnung, nombre, producto, nom,"
    "produit, nome, produto, article, artikel, model name, model, particulars,"
    "название, наименование, товар, item description, product description, description",
    "sale starts": _sale_titles("starts", "start", "start date", "from", "from date", "begins"),
    "sale ends": _sale_titles("ends", "end", "end date", "to", "to date", "until", "expires"),
    "currency": "currency, currency code",
    "sku": "sku, sku code, sku id, product sku, item sku, product code, item code, product id,"
    "item id, item number, item no, article number, part number, artikelnummer, code, id, ref,"
    "reference, référence, referencia",
    "group": "item group id, parent sku, parent id, group id",
    "aliases": "aliases, alias, synonyms, other names",
    "category": "category, product category, categories, main category, department, product type,"
    "type, collection, kategorie, categoría, catégorie",
    "subcategory": "subcategory, subcategories, product type, type",
    "brand": "brand, brand name, brands, manufacturer, make, vendor, marke, marca, marque",
    "gender": "gender, sex, audience",
    "age": "age group",
    "sizes": "sizes, size, available sizes, sizes available, größe, talla, taille",
    "colors": "color, colour, colors, colours, farbe, couleur",
    "variant": "variant, variation, option, flavor, flavour",
    "use cases": "use cases, use case, uses, activity, activities, best for, occasion",
    "attributes": "attributes, features, key features, specifications, product highlight",
    "tags": "tags, keywords",
    "material": "material, materials, fabric",
    "description": "description, product description, item description, long description,"
    "descriptions, short description, details, desc, beschreibung, descripción",
    "inventory": "inventory, stock, stock quantity, stock qty, quantity in stock, qty in stock,"
    "units in stock, stock level, stock count, stock on hand, quantity on hand, qty on hand,"
    "on hand, current stock, closing stock, stock balance, inventory quantity, inventory count,"
    "available quantity, quantity available, qty available, available qty, available stock,"
    "quantity, qty, in stock, available, bestand, lagerbestand, existencias, остаток,"
    "quantité, cantidad, quantità, quantidade",
    "availability": "availability, stock status, in stock, available, is available, is in stock",
    "sold out": "out of stock, sold out, is out of stock, is sold out",
    "status": "status, product status, item status, listing status",
    "published": "active, is active, enabled, is enabled, for sale, available for sale,"
    "is published, published",
    "visibility": "visible, is visible, visibility",
    "hidden": "discontinued, is discontinued, hidden, is hidden, archived, deleted, is deleted,"
    "inactive, disabled, draft",
    "image": "image, image url, image link, image src, main image, product image, images,"
    "product image url, image urls, image 1, img, img url, img link, picture, picture url, photo,"
    "photo url, thumbnail, bild, imagen",
    "url": "url, product url, link, product link, page url, permalink",
}
_USUAL_PRICES = {"price", "sellingprice", "saleprice", "unitprice", "retailprice", "regularprice"}
_USUAL_PRICES |= {"listprice", "offerprice", "mrp", "rrp", "msrp", "rate", "amount", "cost", "sell"}
_OPTIONS = ("sizes", "colors", "variant")
_OFFER = (*_OPTIONS, "sku", "price", "sale price", "inventory", "description")
"""Rows of one name that agree in all of these are one offer, written twice."""
_NOT_WHAT_IT_SAYS = {
    # "Published" may be a day, and "Quantity" what is in the pack.
    "published": re.compile(r"\d{4}"),
    "inventory": re.compile(r"(?i)\d ?(?:k?g|gms?|ml|l|ltr|oz|lbs?)\b"),
}


class _Prices(Prices):
    def above_regular(self, regular: Decimal, sale: Sale) -> ListPrice:
        """It wins over a list price. Beside a plain price, that one may be what the shop paid."""
        if kind_of(title := self._table.title("price")) == "list":
            return ListPrice(regular, sale)
        raise RowFault(f"the sale price is above {quote(title)}, so either could be the price")


class Spreadsheet(Layout):
    name = "spreadsheet"
    marks = ()
    columns = _COLUMNS
    has_product_row = False
    between_categories = r"\Z"
    prices_type: ClassVar[type[Prices]] = _Prices

    @classmethod
    def title_keys(cls) -> set[str]:
        return super().title_keys() | _USUAL_PRICES

    def find_columns(self) -> None:
        table, mapped = self.table, set(self.table.columns)
        super().find_columns()
        for column, pattern in _NOT_WHAT_IT_SAYS.items():
            if column in table.columns.keys() - mapped:
                cells = list(islice(table.cells(table.columns[column]), 100))
                if sum(bool(pattern.search(cell)) for cell in cells) * 2 > len(cells):
                    del table.columns[column]
        if "inventory" not in table.columns:
            refuse_misspellings(table, ["inventory"])
        find_prices(table)
        for warning in doubts(table):
            self.warn(warning)

    def listings(self, rows: list[Row]) -> list[Listing]:
        listings = []
        for group in grouped(rows, self.product_key):
            # Rows of one name are variants only if their options tell them apart.
            if len(group) == 1 or group[0]["group"] or _options_differ(group):
                listings.append(group)
            else:
                listings += grouped(group, lambda row: row["sku"].casefold() or _cells(row, _OFFER))
        return listings

    def product_key(self, row: Row) -> object:
        name = self.text(row["name"])
        rest = [row[column].casefold() for column in ("brand", "gender", "category")]
        return row["group"] or (name and (name.casefold(), *rest))

    def product_name(self, listing: Listing) -> str:
        return labels.shared_name([self.text(row["name"]) for row in listing])

    def counts(self, row: Row, options: list[Options]) -> list[Count]:
        """A count is for a size, whichever of the row's colors is sold."""
        stocks = self.stocks(row, labels.sizes_in(row["sizes"]) or ("",))
        colors = loose_list(row["colors"])
        counts = []
        for each in map(dict, options):
            size = each.get("size", "")
            pool = f"{size}|{each.get('option', '')}|{min(colors)}" if len(colors) > 1 else ""
            counts.append((stocks[size], pool))
        return counts

    def stocks(self, row: Row, sizes: tuple[str, ...]) -> dict[str, int | None]:
        if self.is_sold_out(row):
            return dict.fromkeys(sizes, 0)
        cell = row["inventory"]
        if cell.isdigit():
            return dict.fromkeys(sizes, self.count(cell))
        if len(sizes) == 2 and re.fullmatch(r"\d{1,3},\d{3}", cell):
            raise RowFault(
                f"the inventory {quote(cell)} could be one count or two; part two with |"
            )
        counts = re.split("[|;]|, ", cell)
        if len(counts) == 1 and cell.count(",") + 1 == len(sizes):
            counts = cell.split(",")
        if len(counts) not in (1, len(sizes)):
            named = len(sizes) if sizes[0] else "no"
            raise RowFault(f"the inventory has {len(counts)} counts for {named} sizes")
        stocks = [self.count(count.strip()) for count in counts]
        return dict(zip(sizes, stocks * (len(sizes) // len(stocks)), strict=True))

    def count(self, text: str) -> int | None:
        return on_hand(text)


def _cells(row: Row, columns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(row[column] for column in columns)


def _options_differ(rows: list[Row]) -> bool:
    options, offers = ({_cells(row, each) for row in rows} for each in (_OPTIONS, _OFFER))
    return len(options) == len(offers)
