"""How well a typed name matches one product, word by word."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from jeolai_core.base.product import Product
from jeolai_core.shop.search.fields import Field, field_words, head
from jeolai_core.shop.search.query import CORRECTED, Query, Word
from jeolai_core.shop.search.spelling import abbreviates
from jeolai_core.text.english import COLOURS, JOINING
from jeolai_core.text.words import has_digit, is_number, singular

ASKED_SHARE = 0.7
"""Shoppers drop words, so a word of theirs that is missing costs more than one of the name's."""
MODEL_NUMBER_BONUS = 0.3
CONTRADICTION_PENALTY = 0.05


@dataclass(frozen=True, slots=True)
class NameSimilarity:
    product: Product
    asked: float
    """The share of the typed words that the product accounts for. Rare words count more."""
    offered: float
    """The share of the product's name that was typed."""
    unexplained: list[str]
    has_firm_match: bool
    """Some word matches as it stands or with a typo, and not only as an abbreviation."""
    is_named: bool
    """Such a word is in the name or an alias, and not only in the category or an attribute.

    A lone word must lead the name or say what the product is: `air` does not name `Nod Air Pad`.
    """
    is_full_name: bool
    shares_model_number: bool
    contradicts: bool
    """Each side has a number or a colour that the other lacks: 2 persons for 3, red for blue."""

    @property
    def score(self) -> float:
        overlap = ASKED_SHARE * self.asked + (1 - ASKED_SHARE) * self.offered
        bonus = MODEL_NUMBER_BONUS * self.shares_model_number
        return overlap + bonus - CONTRADICTION_PENALTY * self.contradicts


@dataclass(frozen=True, slots=True)
class _Terms:
    name: tuple[str, ...]
    called: frozenset[str]
    alone: frozenset[str]
    brand: frozenset[str]
    everything: frozenset[str]


def compare(query: Query, product: Product, rarity: Callable[[str], float]) -> NameSimilarity:
    own = _terms(product)
    found = [(word, *_explain(word, own)) for word in query.words]
    used = {term for _, matched, _ in found for term in matched}
    sure = {term for _, matched, trust in found if trust >= CORRECTED for term in matched}
    unexplained = [singular(word.typed) for word, _, trust in found if not trust]
    untyped = [term for term in own.name if term not in used and term not in own.brand]
    weights = [rarity((word.likeliest or (word.typed,))[0]) for word in query.words]
    asked = sum(weight * trust for weight, (_, _, trust) in zip(weights, found, strict=True))
    shares_model = any(trust and _is_model_number(word.typed) for word, _, trust in found)
    naming = own.called if len(query.words) > 1 or shares_model else own.alone
    return NameSimilarity(
        product,
        asked=asked / (sum(weights) or 1),
        offered=1 - sum(map(rarity, untyped)) / (sum(map(rarity, own.name)) or 1),
        unexplained=unexplained,
        has_firm_match=bool(sure),
        is_named=bool(sure & naming) or (not untyped and len(used) > 1),
        is_full_name=not untyped,
        shares_model_number=shares_model,
        contradicts=_contradicts(unexplained, untyped, shares_model),
    )


def _explain(word: Word, own: _Terms) -> tuple[tuple[str, ...], float]:
    """The product's terms that the word stands for, and how far that is trusted."""
    if (term := singular(word.typed)) in own.everything:
        return (term,), 1.0
    held = [phrase for phrase in word.readings if own.everything.issuperset(phrase)]
    if held:
        phrase = max(held, key=word.readings.__getitem__)
        return phrase, word.readings[phrase]
    if _is_model_number(term):
        # Sellers add to a model number: `s60abcq` becomes `hons60abcq`.
        for other in own.name:
            if _is_model_number(other) and (term in other or other in term):
                return (other,), 0.8
    if not word.readings:
        for other in own.name:
            if abbreviates(term, other):
                return (other,), 0.6
    return (), 0.0


def _contradicts(unexplained: list[str], untyped: list[str], shares_model: bool) -> bool:
    kinds: list[Callable[[str], bool]] = [COLOURS.__contains__]
    if not shares_model:
        kinds += [is_number, _is_code]
    return any(any(map(kind, unexplained)) and any(map(kind, untyped)) for kind in kinds)


def _is_code(term: str) -> bool:
    return has_digit(term) and (len(term) >= 5 or not is_number(term))


def _is_model_number(term: str) -> bool:
    return len(term) >= 5 and has_digit(term) and "." not in term


@lru_cache(maxsize=2_048)
def _terms(product: Product) -> _Terms:
    found = {field: [singular(w) for w in held] for field, held in field_words(product).items()}
    called = frozenset(found[Field.NAME] + found[Field.ALIAS])
    alias_heads = [word for alias in product.aliases for word in head(alias)]
    name = tuple(term for term in dict.fromkeys(found[Field.NAME]) if term not in JOINING)
    first = [term for term in name if term not in found[Field.BRAND]][:1]
    return _Terms(
        name=name,
        called=called,
        alone=frozenset(first + found[Field.HEAD] + [singular(w) for w in alias_heads]),
        brand=frozenset(found[Field.BRAND]),
        everything=called.union(found[Field.BRAND], found[Field.KIND], found[Field.TAGS]),
    )
