"""The catalog's names and words, which mark a message as shopping."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from jeolai_core.base.product import Catalog
from jeolai_core.guard.topic.subjects import GRAMMAR, subjects
from jeolai_core.text.tokens import words_of
from jeolai_core.text.words import is_number

_LONGEST_NAME = 12
_SMALL_VOCABULARY = 1500


class Vocabulary:
    def __init__(self, catalog: Catalog) -> None:
        names: set[str] = set()
        groups: set[str] = set()
        traits: set[str] = set()
        labels: set[str] = set()
        for product in catalog:
            names.update((product.name, *product.aliases))
            groups.update((product.category, product.subcategory, product.brand))
            labels.update((product.brand, product.sku, *product.aliases))
            traits.update(product.use_cases, product.attributes)
        self._names = {" ".join(words_of(name)) for name in names}
        self._groups = {" ".join(words_of(group)) for group in groups}
        self._labels = {" ".join(words_of(label)) for label in labels}
        # People shorten "Sparta Gym Tank" to "Sparta tank": the first word, and one of the rest.
        self._after_first: dict[str, set[str]] = defaultdict(set)
        for first, *rest in (name.split() for name in self._names if name):
            self._after_first[first].update(rest)
        every_word = " ".join([*self._names, *self._groups]).split() + words_of(" ".join(traits))
        self._subjects = subjects(set(every_word))
        # A department store has nearly every word in some title, so there a match says little.
        self._weight: float = min(1.0, _SMALL_VOCABULARY / max(1, len(self._subjects))) ** 0.5

    def is_name(self, message: Sequence[str]) -> bool:
        """Whether the whole message is the name of a product, a category or a brand."""
        line = " ".join(message)
        return line in self._names or line in self._groups

    def mentions(self, message: Sequence[str]) -> bool:
        """Whether it holds a brand, an alias, a SKU or a product's name, even cut short."""
        for word, following in pairwise([*message, ""]):
            if word in GRAMMAR or is_number(word):
                continue
            if word in self._labels or word in self._names or f"{word} {following}" in self._labels:
                return True
            if following not in GRAMMAR and following in self._after_first.get(word, ()):
                return True
        return False

    def familiarity(self, message: Sequence[str]) -> float:
        """From 0 to 1: how much of the message is in the shop's own words."""
        about = subjects(message)
        return self._weight * len(about & self._subjects) / max(1, len(about))

    def without_names(self, message: Sequence[str]) -> list[str]:
        """The message with "this product" for each name of several words.

        A book called "The Capital of Dreams" is no trivia question, and a poem about a tent that
        the shop sells is still a poem. So the request is judged, and the name is not.
        """
        result: list[str] = []
        start = 0
        while start < len(message):
            length = self._name_length(message[start : start + _LONGEST_NAME])
            result += ["this", "product"] if length else [message[start]]
            start += length or 1
        return result

    def _name_length(self, window: Sequence[str]) -> int:
        for length in range(len(window), 1, -1):
            name = window[:length]
            if " ".join(name) in self._names and not GRAMMAR.issuperset(name):
                return length
        return 0
