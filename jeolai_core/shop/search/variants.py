"""Sizes and colours as shoppers type them: `medium`, `US 10½`, `extra large`, `grey`."""

import re
from functools import lru_cache

from jeolai_core.base.product import Product, Variant
from jeolai_core.shop.search.spelling import is_typo
from jeolai_core.text.words import DIGITS_OF, UNIT_OF, fold, terms

MAX_CHARACTERS = 100
ONE_SIZE = ("os",)

_REWRITES = (
    (re.compile(r"\b(?:one[ -]?size(?: fits (?:all|most))?|osfa|o/s|free size)\b"), "os"),
    (re.compile(r"\b(?:wo)?men'?s?\b|\b(?:sizes?|sz|us|eur?|in a|an?(?! half)|the)\b"), " "),
    (re.compile(rf"\b({'|'.join(DIGITS_OF)})\b"), lambda found: DIGITS_OF[found[1]]),
    (re.compile(r"(?<=\d)(?:[ -]{1,2}1/2| and a half|,5\b)"), ".5"),
    (re.compile(r"(?<=\d)\.0\b"), ""),
    (re.compile(r"\bextra[ -]?"), "x"),
    (re.compile(r"\b(?:double[ -]?x|2 ?x(?=[ -]?[ls]|\s*$))"), "xx"),
    (re.compile(r"\b(?:triple[ -]?x|3 ?x(?=[ -]?[ls]|\s*$))"), "xxx"),
    (re.compile(r"\b4 ?x(?=[ -]?[ls]|\s*$)"), "xxxx"),
    (re.compile(r"\b(x*+)[ -]?(?:large|lge?|lrg|l)\b"), r" \1l"),
    (re.compile(r"\b(x*+)[ -]?(?:small|sml?|s)\b"), r" \1s"),
    (re.compile(r"\b(xx++)\s*$"), r"\1l"),
    (re.compile(r"\b(?:medium|med|md)\b"), "m"),
    (re.compile(r"(?<=\d) ?[x/] ?(?=\d)"), " "),
)
_PART = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_SPELLED = {"w": "wide", "reg": "regular", "r": "regular", "m": "m"}


def match_variants(product: Product, size: str | None, option: str | None) -> list[Variant]:
    """The variants that fit. None means any. If one fits exactly, looser ones are left out."""
    variants = list(product.variants)
    if size and size.strip():
        exact = [v for v in variants if size_key(v.size or "os") == size_key(size)]
        variants = exact or [v for v in variants if size_fits(size, v.size)]
    if option and option.strip():
        # Judged against every variant: with `Blue` sold only in S, `blue` in M is not `Navy Blue`.
        labels = {variant.option for variant in product.variants if variant.option}
        fitting = _fitting_options(option, labels)
        variants = [variant for variant in variants if variant.option in fitting]
    return variants


@lru_cache(maxsize=4_096)
def size_key(size: str) -> tuple[str, ...]:
    """One spelling for each size: `2XL` and `extra extra large` both give `xxl`."""
    text = fold(size[:MAX_CHARACTERS]).replace("-", " ")
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    key: list[str] = []
    for part in _PART.findall(text):
        unit = UNIT_OF.get(part) if key and key[-1][0].isdigit() else None
        key.append(_SPELLED.get(part) or unit or part)
    return tuple(key)


def size_fits(wanted: str, size: str | None) -> bool:
    """`10` fits `10 Wide` and `UK 10`, and `M` fits `S/M`. `10 wide` does not fit `10`."""
    key = size_key(wanted)
    if size is None or not key:
        return key == ONE_SIZE
    own = size_key(size)
    offers = [own, own[1:] if own[:1] == ("uk",) else own]
    if not any(map(str.isdigit, size)):
        offers += [size_key(part) for part in re.split("[/-]", size) if "x-" not in size.lower()]
    return any(offer[: len(key)] == key for offer in offers)


def _fitting_options(wanted: str, labels: set[str]) -> set[str]:
    asked = set(terms(wanted[:MAX_CHARACTERS])) - {"the", "in", "color", "and"}
    offered = {label: set(terms(label)) - {"and"} for label in labels}
    if not asked:
        return {label for label in labels if label == wanted}
    return (
        {label for label, own in offered.items() if asked == own}
        or {label for label, own in offered.items() if asked <= own}
        or {label for label, own in offered.items() if _with_typos(asked, own)}
    )


def _with_typos(asked: set[str], own: set[str]) -> bool:
    return all(word in own or any(is_typo(word, meant) for meant in own) for word in asked)
