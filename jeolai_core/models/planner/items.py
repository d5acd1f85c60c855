"""One thing that a clause mentions: `two of the blue ones in a medium`."""

from dataclasses import dataclass, field, replace

from jeolai_core.models.planner.vocabulary import Vocabulary, key
from jeolai_core.text.lexicon import word_groups

COMPARATIVES = word_groups("planner", "comparatives")
LARGEST_COUNT = 20
"""Above this, a bare figure is a size or part of a name."""
LISTED = ("", ",", "and")
"""The links of a plain list."""
_VALUES = ("quantity", "figure", "size", "option", "gender")


@dataclass
class Item:
    link: str = ""
    """How it is tied to the item before: `and`, `or`, `not`, `to`, `for` and so on."""
    article: str = ""
    """`a`, `the` or none."""
    words: list[str] = field(default_factory=list)
    """The catalog's words in it, as the catalog spells them."""
    starts: list[int] = field(default_factory=list)
    """Where those stand in the message."""
    strange: list[str] = field(default_factory=list)
    """The words that nothing knows: a kayak, or a verb."""
    tail: str = ""
    """A strange word straight after the known ones. A `tent footprint` is no tent."""
    marks: set[str] = field(default_factory=set)
    """What its small words say: `pointer`, `all`, `cheapest`, `more` and so on."""
    places: list[int] = field(default_factory=list)
    """In a list, from 1. The last is -1."""
    quantity: float | None = None
    figure: float | None = None
    """A number that may be a quantity, a size, a place or part of a name."""
    size: str | None = None
    option: str | None = None
    gender: str | None = None
    price: float | None = None

    @property
    def has_head(self) -> bool:
        """Whether it says which thing, and not only how many or in what size."""
        is_picked = self.marked("cheapest", "dearest", "other", "plain")
        return bool(self.words or self.places or is_picked)

    @property
    def has_variant(self) -> bool:
        return bool(self.size or self.option)

    @property
    def has_values(self) -> bool:
        return self.has_variant or self.quantity is not None or self.figure is not None

    @property
    def is_empty(self) -> bool:
        is_told = self.marks or self.strange or self.gender or self.price
        return not (self.has_head or self.has_values or is_told)

    @property
    def may_be_model(self) -> bool:
        """Whether its figure may be part of a name: `the 3`, `600`."""
        return self.figure is not None and (self.article == "the" or self.figure > LARGEST_COUNT)

    def marked(self, *marks: str) -> bool:
        return not self.marks.isdisjoint(marks)

    def is_named(self, words: Vocabulary) -> bool:
        """Whether it has a product's own name or SKU, and not only a kind."""
        return any(key(word) in words.proper_names or words.product(word) for word in self.words)

    def is_goods(self, words: Vocabulary) -> bool:
        return self.is_named(words) or any(map(words.is_goods, self.words))

    def is_thing(self, words: Vocabulary) -> bool:
        """Whether it stands for a product, if only for one that the shop lacks."""
        if self.words:
            return self.is_goods(words) or bool(self.article) or self.marked("one")
        is_unknown = self.strange and self.link in LISTED and (self.article or self.quantity)
        is_model = self.article == "the" and (self.figure or self.price or self.gender)
        is_model = is_model or (self.link == "or" and self.may_be_model)
        return bool(self.has_head or (is_unknown and not self.has_variant) or is_model)

    def with_values_of(self, other: "Item") -> "Item":
        """Loose talk such as `somebody always loses one` overrides nothing."""
        given = {name: getattr(other, name) for name in _VALUES}
        if other.strange:
            given = {name: each for name, each in given.items() if getattr(self, name) is None}
        given = {name: each for name, each in given.items() if each is not None}
        return replace(self, marks=self.marks | other.marks, **given)

    def without_variant(self) -> "Item":
        return replace(self, size=None, option=None)

    def with_figure_as_word(self) -> "Item":
        return replace(self, words=[*self.words, f"{self.figure:g}"], figure=None)

    def with_figure_as_size(self) -> "Item":
        return replace(self, size=f"{self.figure:g}", figure=None)
