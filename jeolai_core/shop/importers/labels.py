"""Reads the genders, categories and options of other shops' files."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from jeolai_core.base.product import Options
from jeolai_core.shop.importers.text import keyword

_GENDERS = {
    "men": "men mens man male gents herren homme hombre",
    "women": "women womens woman female ladies damen femme mujer",
    "kids": "kids kid children childrens child boys girls youth toddler infant newborn baby",
    "unisex": "unisex",
}
_GENDER_OF = {word: gender for gender, words in _GENDERS.items() for word in words.split()}
_IN_A_COLUMN = {"m": "men", "w": "women", "f": "women", "k": "kids"} | dict.fromkeys(
    ("u", "all", "any", "both"), "unisex"
)
# Narrower than the words above: "Iron Man" and "Baby Blue" say nothing of the wearer.
_IN_A_NAME = re.compile(r"(?i)\b(?:(?:wo)?men(?:['’]?s)?|ladies|kids|boys|girls|unisex)\b")
_SIZE_WORDS = {"size", "sizes", "größe", "grösse", "taille", "talla", "taglia", "maat", "tamanho"}
_COLOR_WORDS = {"color", "colour", "colors", "colours", "farbe", "couleur", "colore", "kleur"}
_NOT_A_CATEGORY = {"", "defaultcategory", "rootcatalog", "uncategorized", "uncategorised"}


@lru_cache(maxsize=256)
def stated_gender(cell: str) -> str:
    """What a gender column says, or nothing when it is not understood."""
    word = keyword(cell)
    return _IN_A_COLUMN.get(word) or gender_among(re.split(r"[|,/&]| and ", cell))


def gender_among(labels: Iterable[str]) -> str:
    """From tags or categories, some of which may name a gender."""
    found = {_gender_of(label) for label in labels} - {""}
    if "kids" in found and "men" not in found and "women" not in found:
        return "kids"
    return "unisex" if len(found) > 1 else "".join(found)


def gender_in_name(name: str) -> str:
    return gender_among(_IN_A_NAME.findall(name))


@lru_cache(maxsize=4096)
def _gender_of(label: str) -> str:
    return _GENDER_OF.get(keyword(label), "")


def category_of(paths: Iterable[Sequence[str]]) -> tuple[str, str]:
    """Category and subcategory: the two ends of the deepest path, less `Men` and the like."""
    deepest: Sequence[str] = max(paths, key=len, default=())
    steps = [step.strip() for step in deepest if keyword(step) not in _NOT_A_CATEGORY]
    steps = [step for step in steps if not _gender_of(step)] or steps
    return (steps[0] if steps else "", steps[-1] if len(steps) > 1 else "")


def options_of(pairs: Iterable[tuple[str, str]]) -> Options:
    """`Shoe size` becomes `size`, unless another option of the variant already has."""
    options: dict[str, str] = {}
    for name, value in pairs:
        if value:
            usual = option_name(name)
            options[name.lower() if usual in options else usual] = value
    return tuple(options.items())


@lru_cache(maxsize=256)
def option_name(name: str) -> str:
    words = set(re.findall(r"[^\W_]+", name.lower()))
    if words & _SIZE_WORDS:
        return "size"
    return "color" if words & _COLOR_WORDS else name.lower() or "option"


def attribute_labels(
    attributes: Mapping[str, Sequence[str]], *, except_for: Container[str]
) -> Iterator[str]:
    """One label for each value. `Wool` is clear by itself, while `Yes` or `20` needs its name."""
    for name, values in attributes.items():
        if option_name(name) in except_for:
            continue
        for value in values:
            label = name.replace("_", " ")
            if value.lower() == "yes":
                yield label
            elif value.lower() != "no":
                yield value if any(map(str.isalpha, value)) else f"{label} {value}"
