"""Finds WooCommerce's columns. Their titles are in the shop's language, but not their values."""

import re
import unicodedata
from itertools import islice

from jeolai_core.shop.importers.faults import quote
from jeolai_core.shop.importers.layout import numbered_options
from jeolai_core.shop.importers.price_columns import candidates
from jeolai_core.shop.importers.table import Table
from jeolai_core.shop.importers.text import keyword

# English, Spanish, Portuguese, French, German, Italian, Dutch, Polish and Russian
TITLES = {
    "id": "id, identyfikator",
    "sku": "sku, ugs, artikelnummer, cod, ref, артикул",
    "name": "name, nombre, nome, nom, naam, nazwa, имя, название, наименование",
    "published": "published, publicado, publié, veröffentlicht, pubblicato, gepubliceerd,"
    "opublikowano, opublikowany, опубликован, опубликовано",
    "featured": "is featured",
    "in catalog": "visibility in catalog, visibility in catalogue, visibilidad en el catálogo,"
    "visibilidade no catálogo, visibilité dans le catalogue, sichtbarkeit im katalog,"
    "visibilità nel catalogo, zichtbaarheid in catalogus, widoczność w katalogu,"
    "видимость в каталоге",
    "summary": "short description, descripción corta, descrição curta, description courte,"
    "kurzbeschreibung, breve descrizione, korte beschrijving, krótki opis, краткое описание,"
    "короткое описание",
    "description": "description, descripción, descrição, beschreibung, descrizione, beschrijving,"
    "opis, описание",
    "price": "regular price, precio normal, preço normal, preço, tarif régulier, regulärer preis,"
    "prezzo di listino, reguliere prijs, cena, базовая цена, обычная цена, price",
    "sale price": "sale price, precio rebajado, preço promocional, tarif promo, angebotspreis,"
    "prezzo in offerta, actieprijs, cena promocyjna, акционная цена, цена распродажи",
    "sale starts": "date sale price starts, día en que empieza el precio rebajado,"
    "data de preço promocional começa em, date de début de promo,"
    "datum an dem angebotspreis beginnt, дата начала действия скидки,"
    "дата начала действия продажной цены",
    "sale ends": "date sale price ends, día en que termina el precio rebajado,"
    "data de preço promocional termina em, date de fin de promo, datum an dem angebotspreis endet,"
    "дата окончания действия скидки, дата окончания действия продажной цены",
    "availability": "in stock, en inventario, existencias, em estoque, en stock, vorrätig,"
    "op voorraad, w magazynie, в наличии, наличие",
    "inventory": "stock, inventario, estoque, lager, bestand, magazzino, voorraad,"
    "stan magazynowy, запасы",
    "backorders": "backorders allowed, permitir reservas de productos agotados,"
    "autoriser les commandes de produits en rupture, lieferrückstande erlaubt,"
    "возможен ли предзаказ, задержанный заказ возможен",
    "category": "categories, categorías, categorias, catégories, kategorien, categorie,"
    "categorieën, kategorie, категории",
    "tags": "tags, etiquetas, étiquettes, schlagwörter, tag, tagi, метки",
    "brand": "brands, brand, marcas, marca, marques, marken, marchi, merken, marki, бренды",
    "image": "images, imágenes, imagens, bilder, immagini, afbeeldingen, obrazki, изображения",
    "parent": "parent, superior, ascendente, übergeordnetes produkt, genitore, hoofd, nadrzędny,"
    "родительский",
    "type": "type",
} | numbered_options(
    "attribute # name, nombre del atributo #, nome do atributo #, nom de l'attribut #,"
    "attribut # name, название атрибута #, имя атрибута #",
    "attribute # value, attribute # values, valor del atributo #, valores do atributo #,"
    "valeur de l'attribut #, attribut # wert, значения атрибутов #, значение аттрибута #",
    50,
)
# A full export has its columns in one order. These come before and after the weight.
_FIRST = (
    *("id", "type", "sku", "name", "published", "featured", "in catalog", "summary"),
    *("description", "sale starts", "sale ends", "", "", "availability", "inventory"),
)
_FROM_WEIGHT = {
    "backorders": -2, "sale price": 6, "price": 7, "category": 8, "tags": 9, "image": 11,
    "parent": 14,
}  # fmt: skip
_TYPE = re.compile(r"(?:simple|variable|variation|grouped|external)(?:, \w+)*")
_VISIBILITY = re.compile("visible|catalog|search|hidden")
_NUMBER = re.compile(r"[\d.,]+")


def is_translated(table: Table) -> bool:
    """By a title that only WooCommerce has, or by an id followed by `simple` or `variable`."""
    if set(table.keys).intersection(map(keyword, TITLES["in catalog"].split(","))):
        return True
    return _mostly(table, 1, _TYPE) and (_mostly(table, 0, _NUMBER) or table.keys[0] == "id")


def _mostly(table: Table, index: int, pattern: re.Pattern[str]) -> bool:
    cells = list(islice(table.cells(index), 100))
    return sum(bool(pattern.fullmatch(cell)) for cell in cells) * 2 > len(cells)


def find(table: Table) -> None:
    """By title where the language is known, and the rest by their place and their values."""
    table.name_columns(TITLES)
    unread = table.undecided()
    for column, index in (_by_place(table) | _attributes(table)).items():
        if index in unread:
            table.columns.setdefault(column, index)
    for index in unread if "type" not in table.columns else ():
        if _mostly(table, index, _TYPE):
            table.columns.setdefault("type", index)
    _refuse_doubts(table)


def _refuse_doubts(table: Table) -> None:
    """A title in an unknown language may be one that matters. A plugin's `Meta: x` is not."""
    unread = {index: title for index, title in table.undecided().items() if ":" not in title}
    if not table.columns.keys() & {"published", "status"}:
        for index, title in unread.items():
            if {"-1", "'-1"}.intersection(table.cells(index)):
                raise table.unclear(f"{quote(title)} may say which products are drafts", "status")
    if "price" in table.columns and "sale price" not in table.columns:
        found = candidates(table)
        for index in unread.keys() & {*found.get("sale", ()), *found.get("plain", ())}:
            raise table.unclear(f"{quote(unread[index])} may be the sale price", "sale price")


def _by_place(table: Table) -> dict[str, int]:
    """The weight and the three lengths are known by their units: `(kg)`, then `(cm)` thrice."""
    titles = [unicodedata.normalize("NFKC", title[:200]) for title in table.titles[:24]]
    places = [index for index, title in enumerate(titles) if "GTIN" not in title]
    units = [titles[index].partition("(")[2] for index in places]
    for at in (17, 18):  # Newer exports have "Low stock amount" too.
        weight, *lengths = units[at : at + 4] or [""]
        if weight and len(lengths) == 3 and len(set(lengths) - {""}) == 1 and all(lengths):
            first = {column: places[place] for place, column in enumerate(_FIRST) if column}
            found = first | {column: places[at] + step for column, step in _FROM_WEIGHT.items()}
            return found if _is_in_order(table, found) else {}
    return {}


def _is_in_order(table: Table, places: dict[str, int]) -> bool:
    """A column that was added or deleted would have moved these."""
    return (
        _mostly(table, places["in catalog"], _VISIBILITY)
        and _mostly(table, places["price"], _NUMBER)
        and not _mostly(table, places["category"], _NUMBER)
    )


def _attributes(table: Table) -> dict[str, int]:
    """An attribute is four columns with one number: its name, its values and two flags."""
    numbers = ["".join(re.findall(r"\d+", title)) for title in table.titles]
    found: dict[str, int] = {}
    for index, number in enumerate(numbers):
        if number and numbers[index : index + 4] == [number] * 4:
            flags = {cell for at in (2, 3) for cell in islice(table.cells(index + at), 100)}
            if flags <= {"0", "1"} and any(table.cells(index)):
                found.setdefault(f"option {number} name", index)
                found.setdefault(f"option {number} values", index + 1)
    return found
