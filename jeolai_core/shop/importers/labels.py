"""Reads the names, genders, categories and options of other shops' files."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from jeolai_core.base.product import Options, Product
from jeolai_core.shop.importers.text import distinct, keyword, unbracketed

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
_SIZE_WORDS |= {"tamaño", "rozmiar", "размер", "розмір", "beden", "storlek"}
_COLOR_WORDS |= {"cor", "kolor", "цвет", "колір", "renk", "färg"}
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


def shared_name(names: Sequence[str]) -> str:
    """Variants are often titled `Tee - Blue, S`. The product is the words that all share."""
    name, different = names[0], {each.casefold() for each in names}
    if len(different) == 1:
        return name
    shared = set.intersection(*(set(re.findall(r"\w+", each)) for each in different))
    if not shared:
        return name
    kept = re.sub(r"\w+", lambda word: word[0] if word[0].casefold() in shared else "", name)
    words = [word for word in kept.split() if keyword(word) or word in "&+"]
    return re.sub(r"(?i)\W{1,3}size$", "", " ".join(words).strip(" ,-/(:")) or name


def category_of(paths: Iterable[Sequence[str]]) -> tuple[str, str]:
    """Category and subcategory: the two ends of the deepest path, less `Men` and the like."""
    deepest: Sequence[str] = max(paths, key=len, default=())
    steps = [step.strip() for step in deepest if keyword(step) not in _NOT_A_CATEGORY]
    steps = [step for step in steps if not _gender_of(step)] or steps
    return (steps[0] if steps else "", steps[-1] if len(steps) > 1 else "")


def options_of(pairs: Iterable[tuple[str, str]]) -> Options:
    given = {name: value for name, value in pairs if value}
    return tuple(zip(option_names(given), given.values(), strict=True))


def option_names(names: Iterable[str]) -> tuple[str, ...]:
    """`Shoe size` becomes `size`, unless another option of the variant already has."""
    found: list[str] = []
    for name in names:
        candidates = (option_name(name), name.lower(), f"{name.lower()} {len(found) + 1}")
        found.append(next((each for each in candidates if each and each not in found), name))
    return tuple(found)


@lru_cache(maxsize=256)
def option_name(name: str) -> str:
    words = set(re.findall(r"[^\W_]+", name.lower()))
    if words & _SIZE_WORDS:
        return "size"
    return "color" if words & _COLOR_WORDS else name.lower() or "option"


@lru_cache(maxsize=1024)
def sizes_in(cell: str) -> tuple[str, ...]:
    """`S|M|L`, `S, M, L` and `S/M/L` are three sizes. `S/M` and `8,5` are one each."""
    if cell.lower() in ("", "-", "n/a", "na"):
        return ()
    cell = unbracketed(cell)
    if mark := next((mark for mark in ("|", ";", ", ") if mark in cell), None):
        return distinct(cell.split(mark))
    if re.fullmatch(r"\d+,5", cell):
        return (cell,)
    return distinct(cell.split("/" if cell.count("/") > 1 and "," not in cell else ","))


def with_facts(product: Product, facts: dict[str, tuple[str, ...]]) -> Product:
    """Add a shop system's named attributes. Some of them are fields of ours."""
    if not facts:
        return product
    brands = facts.pop("manufacturer", ()) or facts.pop("brand", ())
    gender = gender_among(facts.pop("gender", ()))
    uses = [*product.use_cases, *facts.pop("activity", ()), *facts.pop("climate", ())]
    return replace(
        product,
        brand=product.brand or "".join(brands[:1]),
        gender=gender or product.gender,
        use_cases=distinct(uses),
        attributes=distinct([*product.attributes, *_attribute_labels(facts)]),
    )


def _attribute_labels(attributes: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """One label for each value. `Wool` is clear by itself, while `Yes` or `20` needs its name."""
    for name, values in attributes.items():
        for value in values:
            label = name.replace("_", " ")
            if value.lower() == "yes":
                yield label
            elif value.lower() != "no":
                yield value if any(map(str.isalpha, value)) else f"{label} {value}"
