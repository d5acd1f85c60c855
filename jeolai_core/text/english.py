"""The little English that search knows. Everything else comes from the catalog."""

import re

from jeolai_core.text.words import terms

_JOINING = "a an and the of for with without in on at to by or from that"
_CHATTER = """
    i im id ive me my we our you your it is are am be do does have has got can could would will
    should something anything somewhere some any thing things stuff gear what which when while
    where how so need needs want looking look show find get buy sell use make please recommend
    suggest good nice best like keep keeps stay help going this these those there
"""
_COLOURS = "black white gray silver gold red orange yellow green blue purple pink brown beige"
_SAME_THING = """
    jacket coat, pants trousers, backpack rucksack, flashlight torch, headlamp headtorch,
    sweater jumper, sneakers trainers, sofa couch, refrigerator fridge, tv television,
    faucet tap, tee tshirt, kids children, bike bicycle, rug carpet, aluminum aluminium,
    curtains drapes, trash garbage, earphones earbuds, cap hat, mug cup, stove cooker
"""
_SHOPS_SAY = {
    "dry wet soaked": "waterproof rain",
    "warm freezing": "insulated",
    "dark": "light",
    "sit": "chair",
    "hands fingers": "gloves",
    "eyes": "sunglasses",
}

JOINING = frozenset(_JOINING.split())
CHATTER = frozenset(_CHATTER.split())
COLOURS = frozenset(_COLOURS.split())
SYNONYMS = {
    one: other for pair in map(terms, _SAME_THING.split(",")) for one, other in (pair, pair[::-1])
}
IMPLIED = {word: implied.split() for said, implied in _SHOPS_SAY.items() for word in said.split()}
"""Shoppers say how they want to feel, and shops say what a product is. Used for needs only."""

NEED = re.compile(
    r"\b(?:some|any)(?:thing|where)\b(?! like)|^(?:my|so i|in case|what should|how)\b"
    r"|\b(?:keeps?|stops?|protects?|helps?) (?:me|my|us)\b(?! find| choose| pick)"
    r"|\b(?:need|want|use|way) to\b(?! buy| get| find| order| look| see (?!in))"
)
"""Tells `something to sit on` from `show me chairs`."""
