"""The parts of a product that search reads, each as plain text."""

import re
from enum import StrEnum

from jeolai_core.base.product import Product
from jeolai_core.text.words import UNITS, has_digit, squash, words

MAX_FIELD_CHARACTERS = 2_000

_CLAUSE_END = re.compile(r"[,(|]|\s(?:[-–—]|with|w/|for|(?<!\d )in|by|featuring)\s", re.IGNORECASE)
_DENIED = re.compile(r"\b(?:not|isn['’]t)\s(?:fully\s)?\w+", re.IGNORECASE)


class Field(StrEnum):
    NAME = "name"
    HEAD = "head"
    """The noun that says what the product is. A `Tent Footprint` is no tent."""
    ALIAS = "alias"
    BRAND = "brand"
    KIND = "kind"
    TAGS = "tags"
    DESCRIPTION = "description"
    LABEL = "label"
    """The SKU, the name and each alias, each as one term, for exact look-ups."""


def field_words(product: Product) -> dict[Field, list[str]]:
    options = dict.fromkeys(variant.option or "" for variant in product.variants)
    audience = "unisex men women" if product.gender == "unisex" else product.gender
    texts = {
        Field.NAME: product.name,
        Field.ALIAS: " ; ".join(product.aliases),
        Field.BRAND: product.brand,
        Field.KIND: f"{product.category} ; {product.subcategory}",
        Field.TAGS: " ; ".join((*product.attributes, *product.use_cases, *options, audience)),
        # "Not waterproof" must not be found by "waterproof".
        Field.DESCRIPTION: _DENIED.sub(" ", product.description[:MAX_FIELD_CHARACTERS]),
    }
    found = {field: words(text[:MAX_FIELD_CHARACTERS]) for field, text in texts.items()}
    return found | {Field.HEAD: head(product.name), Field.LABEL: labels(product)}


def head(name: str) -> list[str]:
    """The last plain word of the first clause: `rack` in `Shoe Rack 36 in. with Bench`."""
    plain = plain_words(name)
    return ["pack"] if _first_clause(name).lower().endswith(" pack") and plain else plain[-1:]


def plain_words(name: str) -> list[str]:
    """The words of the first clause, less numbers and units."""
    found = words(_first_clause(name))
    return [word for word in found if not has_digit(word) and word not in UNITS]


def _first_clause(name: str) -> str:
    return _CLAUSE_END.split(name[:MAX_FIELD_CHARACTERS], maxsplit=1)[0]


def labels(product: Product) -> list[str]:
    branded = [f"{product.brand} {product.name}"] if product.brand else []
    texts = (product.sku, product.name, *branded, *product.aliases)
    return [label for text in texts if (label := squash(text[:MAX_FIELD_CHARACTERS]))]


def summary(product: Product) -> str:
    """What the embedding model reads. Equal summaries share one cached vector."""
    parts = (
        product.name,
        product.subcategory or product.category,
        ", ".join((*product.use_cases, *product.attributes))[:200],
        product.description[:300],
    )
    return ". ".join(part for part in parts if part)
