"""The words of the loaded catalog. Prices and stock are not here: those come from tools."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache

from jeolai_core.base.product import Product
from jeolai_core.models.planner.text import FILLER, key, plain
from jeolai_core.shop.search import Filters, NameMatch, match_variants
from jeolai_core.shop.search.names import MAX_SUGGESTIONS
from jeolai_core.shop.search.spelling import is_typo
from jeolai_core.shop.snapshot import CatalogSnapshot
from jeolai_core.text.english import SYNONYMS
from jeolai_core.text.words import fold, singular, terms

MOST_VALUES = 5_000
"""Of brands, attributes and so on, the commonest. The rest are still found as search words."""
KIT_NEEDS = 5


class Vocabulary:
    """Each part is built when a message first needs it."""

    def __init__(self, snapshot: CatalogSnapshot) -> None:
        self.snapshot = snapshot
        self._catalog = snapshot.catalog
        # Each step of a turn reads the message again, and asks about the same names.
        self._resolve = lru_cache(maxsize=1_024)(snapshot.finder.resolve)
        self._unknown = lru_cache(maxsize=1_024)(self._look_for_unknown)

    @cached_property
    def kinds(self) -> dict[str, str]:
        """Categories and subcategories."""
        return _by_key(kind for p in self._catalog for kind in (p.category, p.subcategory))

    @cached_property
    def kind_words(self) -> frozenset[str]:
        """What a shelf holds: `boot` for `Hiking Boots`, and both of `Bras & Tanks`."""
        parts = (terms(part) for kind in self.kinds.values() for part in re.split("[&,/]", kind))
        return frozenset(part[-1] for part in parts if part) - FILLER

    @cached_property
    def departments(self) -> list[str]:
        counts = Counter(p.category for p in self._catalog if p.category)
        if len(counts) < 4:
            counts = Counter(p.subcategory for p in self._catalog if p.subcategory) or counts
        return [name for name, _ in counts.most_common(10)]

    @cached_property
    def brands(self) -> dict[str, str]:
        return _by_key(p.brand for p in self._catalog)

    @cached_property
    def uses(self) -> dict[str, str]:
        return _by_key(use for p in self._catalog for use in p.use_cases)

    @cached_property
    def features(self) -> dict[str, str]:
        return _by_key(each for p in self._catalog for each in p.attributes) | self.uses

    @cached_property
    def sizes(self) -> frozenset[str]:
        return frozenset(plain(value) for name, value in self._options if name == "size")

    @cached_property
    def colours(self) -> dict[str, str]:
        """Every option that is not a size."""
        return _by_key(value for name, value in self._options if name != "size")

    @cached_property
    def name_words(self) -> frozenset[str]:
        return frozenset(map(singular, set(re.findall(r"[^\W_]+", self._labels))))

    @cached_property
    def title_words(self) -> frozenset[str]:
        """Without aliases, which only some products of a kind have."""
        names = "\n".join(fold(p.name) for p in self._catalog)
        return frozenset(map(singular, set(re.findall(r"[^\W_]+", names))))

    @cached_property
    def joined(self) -> frozenset[tuple[str, str]]:
        """The words on either side of an `and` or a comma that is part of a name."""
        lines = [*self._labels.split("\n"), *map(fold, self.kinds.values())]
        text = "\n".join(line for line in lines if "," in line or "&" in line or " and " in line)
        return frozenset(re.findall(r"\b(\w++)(?: and | ?[&,] ?)(?=(\w+))", text))

    def knows(self, word: str) -> bool:
        return all(term in self._known or SYNONYMS.get(term) in self._known for term in terms(word))

    def product(self, sku: str) -> Product | None:
        return self._catalog.get(sku)

    def resolve(self, name: str) -> NameMatch:
        return self._resolve(name)

    def named(self, name: str) -> Product | None:
        """Of several near matches, the only one that has all the words in its own name."""
        match = self.resolve(name)
        own = [each for each in match.suggestions if self.describes(name, each.sku, by_name=True)]
        own = [each for each in own if set(terms(name)) <= set(terms(each.name))] or own
        is_clear = len(own) == 1 and len(match.suggestions) < MAX_SUGGESTIONS
        leads = is_clear and terms(own[0].name)[:1] == terms(name)[:1]
        return match.product or (own[0] if leads else None)

    def family(self, word: str) -> list[Product]:
        """The products whose names start with this word."""
        match = self.resolve(word)
        near = {each.sku: each for each in (match.product, *match.suggestions) if each}
        return [each for each in near.values() if terms(each.name)[:1] == terms(word)[:1]]

    def describes(self, words: str, sku: str, *, by_name: bool = False) -> bool:
        """Whether the product accounts for every one of these words, slips forgiven."""
        product, asked = self.product(sku), [t for t in key(words).split() if t not in _SMALL]
        if not product or not asked:
            return False
        own = _own_terms(product, by_name)
        pairs = map("".join, itertools.pairwise(asked))
        closed = {t for at, pair in enumerate(pairs) if pair in own for t in asked[at : at + 2]}
        return all(term in closed or self._stands_for(term, own) for term in asked)

    def is_stray(self, kind: str, sku: str) -> bool:
        """A hammock is filed under Tents, on a shelf where nothing is called a tent."""
        product, asked = self.product(sku), set(key(kind).split())
        if not product or key(kind) != key(product.category):
            return False
        snapshot = self._shelf_words[product.category]
        named = [shelf for shelf, words in snapshot.items() if asked <= words]
        return 2 * len(named) > len(snapshot) and product.subcategory not in named

    def comes_in(self, sku: str, size: str | None, option: str | None = None) -> bool:
        product = self.product(sku)
        return bool(product and match_variants(product, size, option))

    def sold_in(self, kind: str, size: str) -> bool:
        """Whether anything of this kind is made in that size."""
        return bool(self.snapshot.finder.search("", Filters(category=kind, size=size)).products)

    def unknown(self, query: str) -> tuple[str, ...]:
        """The words that no listing has, even in its description or spelled another way."""
        return () if self.knows(query) else self._unknown(query)

    def option_name(self, sku: str) -> str:
        product = self.product(sku)
        names = [name for name, _ in product.variants[0].options] if product else []
        return " and ".join(name for name in names if name != "size") or "option"

    def needs_for(self, use: str) -> list[str]:
        """The categories most devoted to a use: one from each department, then the next best."""
        weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for product in self._catalog:
            places = (at for at, each in enumerate(product.use_cases) if use in each)
            kind, place = product.subcategory or product.category, next(places, None)
            if kind and place is not None:
                named_for_it = 2 if use.lower() in kind.lower() else 1
                weights[product.category][kind] += named_for_it / (1 + place / 2)
        ranked = sorted(weights.values(), key=lambda kinds: -sum(kinds.values()))
        snapshot = [sorted(kinds, key=kinds.__getitem__, reverse=True) for kinds in ranked]
        needs = [kinds[0] for kinds in snapshot]
        seconds = [kinds[1] for kinds in snapshot if len(kinds) > 1]
        return (needs + seconds[: max(0, 3 - len(needs))])[:KIT_NEEDS]

    def _look_for_unknown(self, query: str) -> tuple[str, ...]:
        return self.snapshot.finder.search(query, Filters()).unknown

    def _stands_for(self, term: str, own: frozenset[str]) -> bool:
        if term in own or SYNONYMS.get(term) in own:
            return True
        # A word that the catalog uses means itself: `mid` is no slip for `kid`.
        is_strange = len(term) > 3 and term.isalpha() and term not in self._known
        return is_strange and term not in FILLER and any(is_typo(term, meant) for meant in own)

    @cached_property
    def _known(self) -> frozenset[str]:
        phrases = (*self.kinds, *self.brands, *self.features, *self.colours)
        return self.name_words.union(*(phrase.split() for phrase in phrases))

    @cached_property
    def _shelf_words(self) -> dict[str, dict[str, set[str]]]:
        found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for p in self._catalog:
            found[p.category][p.subcategory].update(
                " ".join(map(key, (p.subcategory, p.name, *p.aliases))).split()
            )
        return found

    @cached_property
    def _labels(self) -> str:
        labels = (label for p in self._catalog for label in (p.name, *p.aliases))
        return "\n".join(map(fold, labels))

    @cached_property
    def _options(self) -> set[tuple[str, str]]:
        return {pair for p in self._catalog for variant in p.variants for pair in variant.options}


_SMALL = frozenset(("the", "a", "an", "of", "and", "for", "by", "from", "with"))


def _by_key(values: Iterable[str]) -> dict[str, str]:
    common = (value for value, _ in Counter(values).most_common(MOST_VALUES))
    return {found: value for value in common if (found := key(value)) and found not in FILLER}


@lru_cache(maxsize=2_048)
def _own_terms(product: Product, by_name: bool) -> frozenset[str]:
    labels = [product.name, *product.aliases, product.brand, product.sku]
    if not by_name:
        labels += [product.category, product.subcategory, product.gender]
        labels += [*product.attributes, *product.use_cases]
    own = [term for label in labels for term in terms(label)]
    if "tee" in own:
        own += ["t", "shirt"]
    return frozenset([*own, *map("".join, itertools.pairwise(own))])
