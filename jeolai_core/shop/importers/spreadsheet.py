"""A plain spreadsheet: every row is an offer, under whatever titles its author chose."""

import math
import re
from collections.abc import Iterator
from itertools import product as combinations

from jeolai_core.base.product import Product, Variant
from jeolai_core.shop.importers import labels
from jeolai_core.shop.importers.amounts import on_hand, says_sold_out
from jeolai_core.shop.importers.faults import NotForSale, RowFault, quote
from jeolai_core.shop.importers.html_text import without_html
from jeolai_core.shop.importers.layout import Layout, Listing, check_variant_count, grouped
from jeolai_core.shop.importers.table import Row, Table
from jeolai_core.shop.importers.text import distinct, keyword, loose_list, yes_or_no


def _sale_titles(*edges: str) -> str:
    sales = ("sale", "sale price", "offer", "discount", "special", "special price", "promo")
    return ", ".join(f"{sale} {edge}" for sale in sales for edge in edges)


# A title goes to the first column that lists it, so "description" can serve as the name.
_COLUMNS = {
    "name": "product name, item name, name, product title, title, product, item, article name,"
    "products, items, names, produktname, artikelname, bezeichnung, nombre, producto, nom,"
    "produit, nome, produto, article, artikel, model name, model, particulars,"
    "item description, product description, description",
    "price": "selling price, price, unit price, retail price, sales price, regular price,"
    "product price, item price, price each, price per unit, list price, prices, mrp, rrp, msrp,"
    "sale price, rate, preis, precio, prix, prezzo, preço, prijs, retail, amount, cost, unit cost",
    "sale price": "sale price, offer price, discounted price, discount price, special price",
    "sale starts": _sale_titles("starts", "start", "start date", "from", "from date", "begins"),
    "sale ends": _sale_titles("ends", "end", "end date", "to", "to date", "until", "expires"),
    "currency": "currency, currency code",
    "sku": "sku, sku code, sku id, product sku, item sku, product code, item code, product id,"
    "item id, item number, item no, article number, part number, artikelnummer, code, id, ref",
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
    "use_cases": "use cases, use case, uses, activity, activities, best for, occasion",
    "attributes": "attributes, features, key features, specifications, product highlight",
    "tags": "tags, keywords",
    "material": "material, materials, fabric",
    "description": "description, product description, item description, long description,"
    "short description, details, desc, beschreibung, descripción",
    "inventory": "inventory, stock, stock quantity, stock qty, quantity in stock, qty in stock,"
    "units in stock, stock level, stock count, stock on hand, quantity on hand, qty on hand,"
    "on hand, current stock, inventory quantity, inventory count, available quantity,"
    "quantity available, qty available, available stock, quantity, qty, in stock, available,"
    "bestand, lagerbestand, existencias",
    "availability": "availability, stock status, in stock, available",
    "status": "status, active, published, enabled",
}
_PRICE_TITLE = re.compile(r"(?i)price|mrp|rrp|msrp|pre[icz]|prix")
_NOT_THE_PRICE = re.compile(r"(?i)cost|purchase|buy|wholesale|supplier|compare|old|total|date")
_WITHDRAWN = {"draft", "archived", "discontinued", "unpublished", "hidden", "deleted"}


class Spreadsheet(Layout):
    name = "spreadsheet"
    columns = _COLUMNS

    def find_columns(self, table: Table) -> None:
        """A title such as `Price incl. VAT` is in no list, but is a better price than `Cost`."""
        super().find_columns(table)
        if not _PRICE_TITLE.search(table.title("price")):
            found = [
                index
                for index, title in enumerate(table.titles)
                if "price" in title.lower() and not _NOT_THE_PRICE.search(title)
            ]
            if found:
                table.columns["price"] = table.one_of(found, "price")

    def listings(self, rows: list[Row]) -> list[Listing]:
        listings = []
        for group in grouped(rows, self._product_key):
            # Rows of one name are variants only if their options tell them apart.
            if len(group) == 1 or group[0]["group"] or self._options_differ(group):
                listings.append(group)
            else:
                listings += grouped(group, lambda row: row["sku"].casefold() or "no sku")
        return listings

    def _product_key(self, row: Row) -> object:
        name = without_html(row["name"])
        rest = [row[column].casefold() for column in ("brand", "gender", "category")]
        return row["group"] or (name and (name.casefold(), *rest))

    def _options_differ(self, rows: list[Row]) -> bool:
        return len({(row["sizes"], row["colors"], row["variant"]) for row in rows}) == len(rows)

    def product(self, listing: Listing) -> Product:
        head = listing[0]
        path = re.split("[>›»]", self._category(head))
        category, subcategory = labels.category_of([path])
        facts = (
            fact for each in ("attributes", "tags", "material") for fact in loose_list(head[each])
        )
        return Product(
            sku=head["group"] or head["sku"],
            name=self._name(listing),
            variants=self.variants(listing, self._variants),
            aliases=loose_list(head["aliases"]),
            category=category,
            subcategory=head["subcategory"] or subcategory,
            brand=head["brand"],
            gender=labels.stated_gender(head["age"])
            or labels.stated_gender(head["gender"])
            or labels.gender_among(path)
            or labels.gender_in_name(head["name"]),
            use_cases=loose_list(head["use_cases"]),
            attributes=distinct(facts),
            description=without_html(head["description"]),
        )

    def _category(self, row: Row) -> str:
        return row["category"]

    def _name(self, listing: Listing) -> str:
        """Variants are often titled `Tee - Blue, S`. The product is the words that all share."""
        name = without_html(listing[0]["name"])
        names = {without_html(row["name"]).casefold() for row in listing}
        if len(names) == 1:
            return name
        shared = set.intersection(*(set(re.findall(r"\w+", each)) for each in names))
        if not shared:
            return name
        kept = re.sub(r"\w+", lambda word: word[0] if word[0].casefold() in shared else "", name)
        words = [word for word in kept.split() if keyword(word) or word in "&+"]
        return re.sub(r"(?i)\W{1,3}size$", "", " ".join(words).strip(" ,-/(:")) or name

    def _variants(self, row: Row) -> Iterator[Variant]:
        if keyword(row["status"]) in _WITHDRAWN or yes_or_no(row["status"]) is False:
            raise NotForSale(f"{quote(row['name'])} has the status {quote(row['status'])}")
        self.amounts.note_currency(row["currency"])
        price = self.price(row)
        choices = {name: values for name, values in self._choices(row).items() if values}
        check_variant_count(math.prod(map(len, choices.values())))
        stocks = self._stocks(row, choices.get("size", ("",)))
        colors = sorted(choices.get("color", ()))
        for values in combinations(*choices.values()):
            options = dict(zip(choices, values, strict=True))
            size = options.get("size", "")
            # A count is for a size, whichever of the row's colors is sold.
            pool = f"{size}|{options.get('option', '')}|{colors[0]}" if len(colors) > 1 else ""
            yield Variant.at(price, stocks[size], tuple(options.items()), pool)

    def _choices(self, row: Row) -> dict[str, tuple[str, ...]]:
        return {
            "size": _sizes(row["sizes"]),
            "color": loose_list(row["colors"]),
            "option": distinct([row["variant"]]),
        }

    def _stocks(self, row: Row, sizes: tuple[str, ...]) -> dict[str, int | None]:
        if says_sold_out(row["availability"]) or says_sold_out(row["status"]):
            return dict.fromkeys(sizes, 0)
        cell = row["inventory"]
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
        stocks = [self._stock(count.strip()) for count in counts]
        return dict(zip(sizes, stocks * (len(sizes) // len(stocks)), strict=True))

    def _stock(self, count: str) -> int | None:
        return on_hand(count)


def _sizes(cell: str) -> tuple[str, ...]:
    """`S|M|L`, `S, M, L` and `S/M/L` are three sizes. `S/M` and `8,5` are one each."""
    if cell.lower() in ("", "-", "n/a", "na"):
        return ()
    if mark := next((mark for mark in ("|", ";", ", ") if mark in cell), None):
        return distinct(cell.split(mark))
    if re.fullmatch(r"\d+,5", cell):
        return (cell,)
    return distinct(cell.split("/" if cell.count("/") > 1 and "," not in cell else ","))
