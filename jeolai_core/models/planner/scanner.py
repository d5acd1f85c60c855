"""Finds the items in a clause.

Only the words that the catalog, the reader or a word list knows are taken. The others are passed
over, so it does not matter how the request around them is put.
"""

from collections.abc import Sequence

from jeolai_core.models.planner.items import COMPARATIVES, Item
from jeolai_core.models.planner.vocabulary import FILLER, WORDS, Vocabulary, key
from jeolai_core.text import Clause, Span
from jeolai_core.text.clauses import RELATIONS
from jeolai_core.text.english import COLOURS
from jeolai_core.text.lexicon import Phrases, word_groups
from jeolai_core.text.prices import AFTER

_MEANINGS = {
    phrase: (table, name)
    for table in ("asides", "places", "audiences", "articles", "marks", "links")
    for name, phrases in reversed([*word_groups("planner", table).items()])
    for phrase in phrases
}
"""A phrase that is in two lists has the meaning of the later table, and of its earlier row."""
_PHRASES = Phrases(*_MEANINGS)
_PERIODS = ("hour", "day", "week", "month", "year")
_LONGEST_COLOUR = 3
_LONGEST_SPAN = 12


class Scanner:
    """Each `_read` method looks at one place, and returns how many tokens it took."""

    def __init__(self, clause: Clause, prices: Sequence[Span], words: Vocabulary) -> None:
        core = [each.start for each in clause.tokens if each.is_word][len(clause.lead_in) :]
        self._tokens = [each for each in clause.tokens if core and each.start >= core[0]]
        self._said = [each.word for each in self._tokens]
        self._spans = {span.start: span for span in clause.spans}
        self._prices, self._words = prices, words
        self._has_minus = any(w[0] == "-" and w[1:2].isdigit() for w in clause.text.split())
        self._items = [Item()]
        self.passed_over: list[str] = []
        """The words that are no part of an item, nor of what it is for."""

    def scan(self) -> list[Item]:
        readers = (self._read_name, self._read_phrase, self._read_span, self._read_variant)
        at = 0
        while at < len(self._said):
            at += next(filter(None, (read(at) for read in (*readers, self._read_word))))
        return [each for each in self._items if not each.is_empty]

    @property
    def _item(self) -> Item:
        return self._items[-1]

    def _begin(self, link: str = "") -> None:
        """An item that has nothing yet hands on its link: `but not the`, `don't want to`."""
        is_held = self._item.link in ("not", "keep") and link != ","
        if not self._item.is_empty or (link and not is_held):
            self._items.append(Item(link))

    def _read_name(self, at: int) -> int:
        """Words that belong to a name, though one of them could be read otherwise."""
        words, word, two = self._words, self._said[at], self._said[at : at + 2]
        if product := words.product("-".join(two).upper()) or words.product(word.upper()):
            end = at + 1 + ("-" in product.sku)
            return self._take(at, product.sku, end) if word[0].isalpha() else 0
        is_split = len(two) == 2 and all(len(each) > 2 and each.isalpha() for each in two)
        if is_split and key("".join(two)) in words.proper_names:  # `day rambler`
            return self._take(at, "".join(two), at + 2)
        goes_on = self._follows_name(at) and self._is_pair(at - 1)
        if goes_on and (word not in FILLER or word == "one" or self._is_pair(at)):
            return self._take(at, self._spelled(at))
        is_count = key(word).isdecimal() and self._item.article != "the"
        begins = self._is_pair(at) and FILLER.isdisjoint(two) and not is_count
        return self._take(at, self._spelled(at)) if begins else 0

    def _read_phrase(self, at: int) -> int:
        """The longest phrase of any word list."""
        length = _PHRASES.at(self._said, at) or int(self._said[at] == ",")
        if not length or self._span_length(at) > length:
            return 0
        table, name = _MEANINGS.get(" ".join(self._said[at : at + length]), ("links", ","))
        starts_anew = table == "articles" or name in ("pointer", "several", "all", "both")
        is_disowned = self._item.link == "not" and self._item.marked("pointer")  # `not that, the`
        is_complete = self._item.has_head or is_disowned
        if table == "links":
            self._begin(name)
        elif starts_anew and is_complete and not self._is_variant(at + length):
            self._begin()
        if table == "articles" and not self._is_lone_size(at + length):
            if len(self._items) == 2 and not self._items[0].is_thing(self._words):
                self.passed_over += self._items[0].words  # `cut the pot`
            self._item.article, self._item.strange = name, []  # those were part of the verb
        elif table == "marks":
            self._item.marks.add(name)
        elif table == "audiences":
            self._item.gender = name
        elif table == "places":
            self._item.places = [int(name)]
        return length

    def _read_span(self, at: int) -> int:
        if not (span := self._spans.get(self._tokens[at].start)):
            return 0
        end = at + self._span_length(at)
        if span in self._prices:
            self._item.price = float(span.value)
            end += max(cues.at(self._said, end) for cues in AFTER.values())
        elif span.kind == "ordinal" and not self._item.words:  # Not `add the mug first`.
            self._item.places.append(int(span.value))
        elif span.kind == "size":
            self._size(at, end, span.unit)
        elif span.kind == "measure" and span.unit not in _PERIODS:
            self._take(at, f"{span.value:f} {span.unit}", end)
        elif not self._said[at].isalpha() and self._words.is_model(self._said[at]):
            self._take(at, self._said[at])  # `20k`
        elif span.kind == "number":
            self._number(at, end, span)
        return end - at

    def _read_variant(self, at: int) -> int:
        """A colour, or a size that is a word of this catalog's own."""
        if self._is_size(at):
            self._size(at, at + 1, self._said[at])
            return 1
        if length := self._colour_length(at):
            if self._item.option:
                self._begin()
            colour = " ".join(map(self._spelled, range(at, at + length)))
            self._item.option = self._words.colours.get(key(colour), colour)
        return length

    def _read_word(self, at: int) -> int:
        word, item = self._said[at], self._item
        if word in COMPARATIVES:
            item.strange.append(word)
            item.marks.add("one")
            return 1
        if self._is_known(at):
            if item.words and not self._follows_name(at) and not item.is_goods(self._words):
                self.passed_over += item.words
                item.words.clear()  # an everyday word that the catalog happens to have
            return self._take(at, self._spelled(at))
        if self._is_strange(at):
            item.strange.append(word)
            item.tail = item.tail or (word if self._follows_name(at) else "")
        if word.isalpha() and word not in WORDS["light"] and item.link != "for":
            self.passed_over.append(word)
        return 1

    def _size(self, at: int, end: int, size: str) -> None:
        """`A small gift` and `runs small` give no size."""
        follows_article = WORDS["determiners"].before(self._said, at)
        is_adjective = follows_article and len(self._said[at]) > 3 and self._is_strange(end)
        if is_adjective or WORDS["verdicts"].before(self._said, at):
            self.passed_over.append(self._said[at])
            return
        if self._item.size not in (None, size):
            self._begin()
        self._item.size = size

    def _number(self, at: int, end: int, span: Span) -> None:
        """What stands beside a number says what it is. If nothing does, it is a `figure`."""
        item, said = self._item, self._said
        value = float(-span.value if self._has_minus else span.value)
        leads = self._is_known(end) or said[end : end + 1] == ["the"]
        is_marked = WORDS["counted"].at(said, end) or WORDS["counting"].before(said, at)
        counts = span.unit == "x" or is_marked or (self._is_variant(end) and not item.words)
        is_worn = WORDS["worn"].before(said, at) and not (counts or leads)
        has_referent = item.has_head or item.article or item.has_variant or item.marks - {"only"}
        if WORDS["not_counted"].at(said, end):
            self.passed_over.append(self._said[at])
        elif WORDS["place_cues"].before(said, at) and not item.words:
            item.places.append(int(value))
        elif said[at] == "one" and has_referent and not leads and not (counts and item.has_values):
            item.marks.add("one")
        elif item.places in ([1], [-1]) and not counts and 1 < value < 10:  # `the first two`
            item.places = sorted(item.places[0] * each for each in range(1, int(value) + 1))
        elif WORDS["size_names"].at(said, end) or is_worn:
            item.size = f"{value:g}"
        elif counts or (leads and item.article != "the") or said[at] == "one":
            if item.quantity is not None or (item.has_head if leads else item.has_variant):
                self._begin()
            self._item.quantity = value
        elif self._is_strange(end):
            item.quantity = item.quantity if item.has_head or item.article else value
        else:
            if item.figure is not None:
                self._begin("and")
            self._item.figure = value

    def _take(self, at: int, word: str, end: int = 0) -> int:
        """A second name, or a second kind, is another item even with no comma before it."""
        item, words = self._item, self._words
        is_second_name = key(word) in words.proper_names and item.is_named(words)
        is_apart = not self._follows_name(at)
        is_second_kind = is_apart and words.is_goods(word) and item.is_goods(words)
        is_own = key(word) in words.brands or (at > 0 and self._is_pair(at - 1))
        if (is_second_name or is_second_kind) and not is_own:
            self._begin("and" if is_second_name else "")
        self._item.words.append(word)
        taken = self._tokens[at : end or at + 1]
        self._item.starts += [each.start for each in taken]
        return len(taken)

    def _spelled(self, at: int) -> str:
        word = self._said[at]
        if word[:-1].isdecimal() and word.endswith("s"):  # `two Glowworm 300s`
            return word[:-1]
        return word if word in FILLER else self._words.spelling(word) or word

    def _follows_name(self, at: int) -> bool:
        return at > 0 and self._item.starts[-1:] == [self._tokens[at - 1].start]

    def _is_pair(self, at: int) -> bool:
        """Whether this word and the next are neighbours in a name."""
        if at + 1 >= len(self._said):
            return False
        first, second = (key(self._spelled(each)).split() for each in (at, at + 1))
        return bool(first and second) and (first[-1], second[0]) in self._words.pairs

    def _is_content(self, at: int) -> bool:
        if at >= len(self._said) or self._tokens[at].start in self._spans:
            return False
        is_listed = _PHRASES.at(self._said, at)
        word = self._said[at]
        return word[0].isalnum() and not (is_listed or word in FILLER or word in RELATIONS)

    def _is_known(self, at: int) -> bool:
        is_verb = self._said[at + 1 : at + 2] in (["it"], ["them"]) and not self._follows_name(at)
        is_verb = is_verb and key(self._said[at]) not in self._words.proper_names
        is_own = self._is_content(at) and not (self._colour_length(at) or is_verb)
        return is_own and bool(self._words.spelling(self._said[at]))

    def _is_strange(self, at: int) -> bool:
        """Unless its ending shows that it is no noun."""
        is_unknown = self._is_content(at) and not (self._is_known(at) or self._is_variant(at))
        return is_unknown and not self._said[at].endswith(("ly", "ed"))

    def _is_size(self, at: int) -> bool:
        span = self._spans.get(self._tokens[at].start) if at < len(self._said) else None
        is_own = not self._words.size_words.isdisjoint(self._said[at : at + 1])
        is_own = is_own and not self._is_content(at + 1) and self._said[at - 1] != "how"
        return is_own or (span is not None and span.kind == "size")

    def _is_lone_size(self, at: int) -> bool:
        """The `a` of `in a medium` is the size's, and that of `a medium jacket` the jacket's."""
        return self._is_size(at) and not self._is_content(at + max(1, self._span_length(at)))

    def _is_variant(self, at: int) -> bool:
        at += self._said[at : at + 1] in (["in"], ["size"])
        return self._is_size(at) or self._colour_length(at) > 0

    def _colour_length(self, at: int) -> int:
        for length in range(_LONGEST_COLOUR if self._words.colours else 1, 0, -1):
            places = range(at, min(at + length, len(self._said)))
            colour = key(" ".join(map(self._spelled, places)))
            is_whole = len(colour.split()) == length == len(places)
            if is_whole and (colour in self._words.colours or colour in COLOURS):
                return length
        return 0

    def _span_length(self, at: int) -> int:
        span = self._spans.get(self._tokens[at].start)
        following = self._tokens[at : at + _LONGEST_SPAN]
        return sum(each.start < span.end for each in following) if span else 0
