"""The words of the loaded catalog."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from jeolai_core.base.product import Product
from jeolai_core.shop.search import Filters, match_variants
from jeolai_core.shop.snapshot import CatalogSnapshot
from jeolai_core.text.english import SYNONYMS
from jeolai_core.text.lexicon import word_lists
from jeolai_core.text.words import squash, stem, terms

WORDS = word_lists("planner")
FILLER = frozenset(WORDS["light"] | WORDS["filler"])
MOST_VALUES = 5_000
"""Of brands, attributes and so on, the commonest. The rest are still found as search words."""
MOST_CANDIDATES = 20
KIT_NEEDS = 5
SHORTEST_NAME = 6
"""Letters. A shorter word may be like a product's name by chance."""


@lru_cache(maxsize=4_096)
def key(text: str) -> str:
    """One form for `Rain Shells` and `rain shell`."""
    return " ".join(terms(text))


class Vocabulary:
    """Each part is built when a message first needs it."""

    def __init__(self, snapshot: CatalogSnapshot, earlier: "Vocabulary | None" = None) -> None:
        if earlier and earlier.snapshot.catalog.stored is snapshot.catalog.stored:
            vars(self).update(vars(earlier))  # new prices change none of the parts built so far
        self.snapshot: CatalogSnapshot = snapshot
        self._catalog = snapshot.catalog
        # Each step of a turn reads the message again, and asks about the same words.
        self.candidates = lru_cache(maxsize=1_024)(self._candidates)
        self.labelled = lru_cache(maxsize=1_024)(self._labelled)
        self.spelling = lru_cache(maxsize=4_096)(self._spelling)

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
    def goods(self) -> frozenset[str]:
        """The words for a thing that is sold: a shelf's, or the last of a name or an alias."""
        # The `squeeze` of `Purestream Squeeze` is a model.
        models = {
            each[1] for each in self._labels if len(each) == 2 and each[0] in self.proper_names
        }
        last = {each[-1] for each in self._labels if each[-1].isalpha()} - models
        last |= {word for product in self._catalog for word in terms(product.name)[-1:]}
        return self.kind_words.union(filter(str.isalpha, last - FILLER - {*WORDS["kit"]}))

    @cached_property
    def proper_names(self) -> frozenset[str]:
        """The first words of names, where they are not also words for goods or features."""
        firsts = {word for product in self._catalog for word in terms(product.name)[:1]}
        common = self.kind_words.union(*(each.split() for each in (*self.features, *self.colours)))
        return frozenset(word for word in firsts - common - FILLER if not word.isdecimal())

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        """Neighbours in a name. So the 300 of `Glowworm 300` is no count, and `Large Pan` no L."""
        labels = (*self._labels, *(terms(k.replace("&", " and ")) for k in self.kinds.values()))
        return frozenset(pair for label in labels for pair in pairwise(label))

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
    def colours(self) -> dict[str, str]:
        """Every option that is not a size."""
        return _by_key(value for name, value in self._options if name != "size")

    @cached_property
    def size_words(self) -> frozenset[str]:
        """Sizes such as `long`, which the reader does not know."""
        sizes = (value.lower() for name, value in self._options if name == "size")
        return frozenset(size for size in sizes if size.isalpha() and len(size) > 3)

    def is_goods(self, word: str) -> bool:
        term = key(word)
        return term in self.goods or term in self.proper_names or SYNONYMS.get(term) in self.goods

    def is_model(self, word: str) -> bool:
        """A figure with letters that a name has, such as `20k`."""
        return not word.isdecimal() and word in self._known

    def price(self, sku: str) -> float:
        """Only to tell which of two is the cheaper. What is said of a price comes from a tool."""
        product = self.product(sku)
        return product.in_units(product.price) if product else 0

    def product(self, sku: str) -> Product | None:
        return self._catalog.get(sku)

    def fitting(self, said: Sequence[str], skus: Iterable[str]) -> set[str]:
        """Those that account for every word: by their names if any does, or else their listings."""
        products = list(filter(None, map(self.product, skus)))
        asked = key(" ".join(said)).split()
        if " ".join(asked) in self.kinds or (len(asked) == 1 and asked[0] in self.kind_words):
            return {p.sku for p in products if _is_of_kind(p, asked)}
        for depth in (0, 1, 2):
            if found := [p for p in products if _accounts_for(_own_terms(p, depth), asked)]:
                # A `canister` is the Fuel Canister, and not the Canister Stove.
                headed = [p for p in found if terms(p.name)[-1:] == asked]
                return {each.sku for each in headed or found}
        return set()

    def are_kin(self, *skus: str) -> bool:
        """Whether they are on the same shelf."""
        products = map(self.product, skus)
        return len({each and (each.subcategory or each.category) for each in products}) == 1

    def stems_of(self, sku: str, with_description: bool) -> set[str]:
        """What its name and attributes say."""
        p = self.product(sku)
        texts = [p.name, *p.attributes, p.description if with_description else ""] if p else []
        return {*map(stem, terms(" ".join(texts)))}

    def comes_in(self, sku: str, size: str | None, option: str | None = None) -> bool:
        product = self.product(sku)
        return bool(product and match_variants(product, size, option))

    def sizes_of(self, sku: str) -> list[str]:
        product = self.product(sku)
        variants = product.variants if product else ()
        return list(dict.fromkeys(each.size for each in variants if each.size))

    def option_name(self, sku: str) -> str:
        """Such as `color`. Empty for a product that has no option but its size."""
        product = self.product(sku)
        names = [name for name, _ in product.variants[0].options] if product else []
        return " and ".join(name for name in names if name != "size")

    def sold_in(self, kind: str, size: str) -> bool:
        """Whether anything of this kind is made in that size."""
        return bool(self.snapshot.finder.search("", Filters(category=kind, size=size)).products)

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
        shelves = [sorted(kinds, key=kinds.__getitem__, reverse=True) for kinds in ranked]
        needs = [kinds[0] for kinds in shelves]
        seconds = [kinds[1] for kinds in shelves if len(kinds) > 1]
        return (needs + seconds[: max(0, 3 - len(needs))])[:KIT_NEEDS]

    def _labelled(self, text: str) -> Product | None:
        """The product whose name, alias or SKU is this very text."""
        found = self.snapshot.finder.resolve(text).product
        labels = (found.name, found.sku, *found.aliases) if found else ()
        return found if squash(text) in map(squash, labels) else None

    def _candidates(self, name: str) -> list[Product]:
        """The products that come near these words, the nearest first."""
        finder = self.snapshot.finder
        match, found = finder.resolve(name), finder.search(name, Filters()).products
        near = filter(None, (match.product, *match.suggestions, *found[:MOST_CANDIDATES]))
        return list({each.sku: each for each in near}.values())

    def _spelling(self, word: str) -> str:
        """The word as the catalog has it: `headlamp` for `hedlamp`. Empty if it has none such."""
        term = key(word)
        if term and all(t in self._known or SYNONYMS.get(t) in self._known for t in term.split()):
            return word
        if halves := self._halves.get(term):
            return halves
        corrections = self.snapshot.finder.corrections(word)
        # `Oslo` is no slip for the Solo.
        is_short = len(word) < SHORTEST_NAME
        known = self._known - self.proper_names if is_short and corrections else self._known
        return next((each for each in corrections if key(each) in known), "")

    @cached_property
    def _known(self) -> frozenset[str]:
        phrases = (*self.kinds, *self.brands, *self.features, *self.colours)
        return frozenset[str]().union(*self._labels, *(phrase.split() for phrase in phrases))

    @cached_property
    def _halves(self) -> dict[str, str]:
        """`multi tool` for `multitool`."""
        return {a + b: f"{a} {b}" for a, b in self.pairs if a.isalpha() and len(b) > 2}

    @cached_property
    def _labels(self) -> list[list[str]]:
        labels = {label for p in self._catalog for label in (p.name, *p.aliases)}
        return list(filter(None, (terms(label.replace("&", " and ")) for label in labels)))

    @cached_property
    def _options(self) -> set[tuple[str, str]]:
        return {pair for p in self._catalog for variant in p.variants for pair in variant.options}


def _by_key(values: Iterable[str]) -> dict[str, str]:
    common = (value for value, _ in Counter(values).most_common(MOST_VALUES))
    return {found: value for value in common if (found := key(value)) and found not in FILLER}


def _is_of_kind(product: Product, kind: list[str]) -> bool:
    """By its shelf, or by how a name of it ends. A `tent light` is no tent."""
    names = (terms(name) for name in (product.name, *product.aliases))
    shelf = terms(product.subcategory or product.category)
    return {*kind} <= {*shelf} or any(name[-len(kind) :] == kind for name in names)


def _accounts_for(own: frozenset[str], asked: Sequence[str]) -> bool:
    """A compound may be written as one word or two, and a word by its synonym."""
    closed = {term for pair in pairwise(asked) if "".join(pair) in own for term in pair}
    return all(t in own or t in closed or t == "and" or SYNONYMS.get(t) in own for t in asked)


@lru_cache(maxsize=4_096)
def _own_terms(product: Product, depth: int) -> frozenset[str]:
    """0 is the name, 1 adds the other things that it is called, and 2 what it is filed under."""
    labels = [product.name, product.sku]
    if depth > 0:
        labels += [*product.aliases, product.brand]
    own = [term for label in labels for term in terms(label)]
    filed = [product.subcategory or product.category, *product.attributes] if depth > 1 else []
    listed = [term for label in filed for term in terms(label)]
    # A `Hollowpine 3` is not any 3-season Hollowpine, so a listing's figures count only with units.
    compounds = map("".join, (*pairwise(own), *pairwise(listed)))
    return frozenset([*own, *compounds, *(term for term in listed if not term.isdecimal())])
