"""What a shopper does not want. It reads the products, so every search engine behaves alike."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from jeolai_core.base.product import Product, Variant
from jeolai_core.shop.search.fields import MAX_FIELD_CHARACTERS
from jeolai_core.text.english import COLOURS, SYNONYMS
from jeolai_core.text.lexicon import Phrases, word_groups, word_lists
from jeolai_core.text.words import terms

_LISTS = word_lists("goods")
_INCLUDES = word_groups("goods", "includes")


class Unwanted:
    """A brand, material, colour or feature. Its spelling is not corrected: `wool` is not `cool`."""

    def __init__(self, text: str) -> None:
        self.text = text
        phrase = " ".join(terms(text))
        same = [phrase, phrase.replace(" ", ""), SYNONYMS.get(phrase, "")]
        self._phrases = Phrases(*same, *_INCLUDES.get(phrase, ()))
        self._first_words = {each.split()[0] for each in self._phrases}
        self._is_colour = phrase in COLOURS

    def rules_out(self, product: Product) -> bool:
        """A product that also comes in another colour or material stays."""
        in_options = [self.is_option_of(variant) for variant in product.variants]
        if any(in_options):
            return all(in_options)
        if self._is_colour and "color" in dict(product.variants[0].options):
            return False
        names = (product.name, product.brand, product.subcategory or product.category)
        return any(map(self._is_in, (*names, *product.attributes, product.description)))

    def is_option_of(self, variant: Variant) -> bool:
        """`Logo: Yes` has a logo, and `Logo: No` has none."""
        return any(
            self._is_in(name if value.lower() == "yes" else value)
            for name, value in variant.options
            if name != "size"
        )

    def _is_in(self, text: str) -> bool:
        return any(
            not _LISTS["denied_before"].before(words, place.start)
            and not _LISTS["denied_after"].at(words, place.stop)
            for words in _clauses(text)
            if not self._first_words.isdisjoint(words)
            for place in self._phrases.find(words)
        )


def without(
    products: Iterable[Product], exclude: Sequence[str], limit: int
) -> tuple[list[Product], tuple[str, ...]]:
    """The first products that have none of these, and the words that did leave one out."""
    unwanted = [Unwanted(text) for text in dict.fromkeys(exclude)]
    kept: list[Product] = []
    used: set[str] = set()
    for product in products:
        reasons = {each.text for each in unwanted if each.rules_out(product)}
        used |= reasons
        if not reasons:
            kept.append(product)
        if len(kept) == limit:
            break
    return kept, tuple(each.text for each in unwanted if each.text in used)


@lru_cache(maxsize=10_000)
def _clauses(text: str) -> tuple[list[str], ...]:
    """Apart, so that `Pure wool. Free returns` does not read as `wool-free`."""
    parts = text[:MAX_FIELD_CHARACTERS].replace(". ", ",").replace(";", ",").split(",")
    return tuple(_LISTS["other_senses"].without(terms(part)) for part in parts)
