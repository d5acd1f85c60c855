"""One sentence of a reply, read against the records."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field, replace

from jeolai_core.guard.grounding.names import WORDS, Amount, Item, Mention
from jeolai_core.guard.grounding.records import CODE, Records, code_key, to_amount
from jeolai_core.text import Clause, Span, read
from jeolai_core.text.clauses import GRAMMAR
from jeolai_core.text.lexicon import Phrases, word_lists

NEGATIONS = GRAMMAR["negations"] | word_lists("deeds")["negations"]
NAME = "§"
"""Stands in `words` for a product's name."""
SHORTEST_QUOTE = 4
"""Words. A shorter line of a record must be in quotation marks."""
MOST_NAMED = 24
_A_PERIOD = re.compile(r"\b(within|for|to|have|has|of) an? (?=(?:full )?(?:week|month|year)\b)")
_STAND_IN = "goods"


class Statement:
    """Names, ids and quoted lines are the records' own words, so no figure is read in them."""

    def __init__(self, text: str, records: Records) -> None:
        self.typed, self.records = text, records
        records.look_up(text)
        text = _A_PERIOD.sub(r"\1 1 ", text)
        text = _without_ids(_without_quotes(text, records), records)
        self.text, self.mentions = _without_names(text, records)
        self.reading = read(self.text, records.currency)
        self.tokens, self.spans = self.reading.tokens, self.reading.spans
        named = {each.start for each in self.mentions if each.is_name}
        self.words = [NAME if each.start in named else each.word for each in self.tokens]
        self._starts = [each.start for each in self.tokens]

    @property
    def items(self) -> list[Item]:
        """The products that it may speak of."""
        return [item for each in self.mentions for item in sorted(each.items, key=lambda i: i.sku)]

    def place(self, position: int) -> int:
        """Which word starts at this character, or is the next to."""
        return bisect_left(self._starts, position)

    def has(self, phrases: Phrases) -> bool:
        return phrases.found_in(self.words)

    def before(self, span: Span | Mention, reach: int) -> list[str]:
        at = self.place(span.start)
        return self.words[max(at - reach, 0) : at]

    def after(self, span: Span | Mention, reach: int) -> list[str]:
        at = self.place(span.end)
        return self.words[at : at + reach]

    def follows(self, span: Span | Mention, phrases: Phrases) -> bool:
        """Whether one of the phrases is just before it, but for an article or a colon."""
        words = [word for word in self.before(span, 7) if word not in ":."]
        return phrases.before(words, len(words) - WORDS["articles"].before(words, len(words))) > 0

    def between(self, start: int, end: int) -> list[str]:
        """The words between two characters, with no signs."""
        words = self.words[self.place(start) : self.place(end)]
        return [word for word in words if word.isalnum() or word == NAME]

    def is_near(self, span: Span, phrases: Phrases, reach: int) -> bool:
        """Within so many words, with no other figure between."""
        others = [each for each in self.spans if each.kind == span.kind]
        start = max((self.place(each.end) for each in others if each.end <= span.start), default=0)
        end = min(
            (self.place(each.start) for each in others if each.start >= span.end), default=None
        )
        here, past = self.place(span.start), self.place(span.end)
        before, after = self.words[start:here][-reach:], self.words[past:end][:reach]
        return phrases.found_in(before) or phrases.found_in(after)

    def is_definite(self, mention: Mention) -> bool:
        """`The tent` is a product, and `for rain` need not be."""
        is_counted = any(each.end + 1 == mention.start for each in self.spans if not each.unit)
        return mention.is_name or is_counted or self.before(mention, 1) == ["the"]

    def clause_at(self, position: int) -> Clause:
        clauses = self.reading.clauses
        return next((each for each in clauses if each.tokens[-1].end > position), clauses[-1])

    def is_denied(self, position: int) -> bool:
        """`I can not do 60% off`. In `60% off with no code` the negation comes too late."""
        clause = self.clause_at(position)
        words = [each.word for each in clause.tokens if each.is_word and each.start < position]
        words = GRAMMAR["false_negations"].without(words[len(clause.lead_in) :])
        rest = [each.word for each in clause.tokens if each.start > position]
        return NEGATIONS.found_in(words) or word_lists("deeds")["denials"].found_in(rest)

    def quotes_shopper(self, span: Span) -> bool:
        """Whether it repeats a figure of the shopper's without confirming it."""
        is_marked = self.is_denied(span.start) or self.is_near(span, WORDS["quoting"], 5)
        after = [word for word in self.after(span, 4) if word != ","]
        is_marked |= self.place(span.start) <= 1 and WORDS["quoting_after"].at(after) > 0
        return is_marked and to_amount(span.value) in self.records.said


@dataclass
class Talk:
    """What is under discussion when a sentence starts."""

    asked: Statement
    """The shopper's message."""
    previous: Statement
    subject: list[Item] = field(default_factory=list)
    """What `it` means."""
    named: list[frozenset[Item]] = field(default_factory=list)
    stated: list[Amount] = field(default_factory=list)
    """The reply's figures that have passed."""

    def note(self, statement: Statement) -> None:
        goes_on = statement.has(WORDS["pronouns"]) or not {":", "|"}.isdisjoint(
            statement.words[:-2]
        )
        label = len(statement.text.partition(":")[0])  # as in `Pocket: Camera`
        is_new = any(m.is_name and m.start < label for m in statement.mentions) or not goes_on
        self.subject = (
            statement.items if is_new or not self.subject else self.subject + statement.items
        )
        self.named = [*self.named, *(each.items for each in statement.mentions)][-MOST_NAMED:]
        self.previous = statement


def _without_quotes(text: str, records: Records) -> str:
    for _, line in records.lines:
        line = line.strip(" .!?;")
        if line in text and " " in line:
            is_marked = f"“{line}" in text or f'"{line}' in text or f"{line}.”" in text
            if (is_marked or len(line.split()) >= SHORTEST_QUOTE) and not _is_a_name(line, records):
                text = text.replace(line, "…")
    return text


def _is_a_name(line: str, records: Records) -> bool:
    return any(line == item.name for item in records.names.items.values())


def _without_ids(text: str, records: Records) -> str:
    """An id is random, so it can hold what looks like a price, as `ORD-EUR23456` does."""
    for found in CODE.finditer(text):
        code = found[0]
        is_id = len(code) > 5 and not code.isdigit() and not code.islower() and not code.isalpha()
        if is_id and code_key(code) in records.codes and code not in records.names.items:
            text = text.replace(code, "…")
    return text


def _without_names(text: str, records: Records) -> tuple[str, list[Mention]]:
    kept, done, mentions = "", 0, []
    for each in records.names.mentions(text, read(text, records.currency).tokens):
        kept += text[done : each.start]
        word = f" {_STAND_IN} " if each.is_name else text[each.start : each.end]
        start = len(kept) + each.is_name
        mentions.append(replace(each, start=start, end=start + len(word.strip())))
        kept, done = kept + word, each.end
    return kept + text[done:], mentions
