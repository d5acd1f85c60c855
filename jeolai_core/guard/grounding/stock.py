"""Does each stock count in a sentence have a source?

The work is in what is not one: `size 10 in stock`, `3 sizes available`, `the blue one is left`.
"""

from jeolai_core.guard.grounding.arithmetic import FEW
from jeolai_core.guard.grounding.names import WORDS, Item
from jeolai_core.guard.grounding.records import WHOLE
from jeolai_core.guard.grounding.statement import NAME, Statement, Talk
from jeolai_core.text import Span

_BETWEEN = WORDS["pieces"] | WORDS["count_links"]


def wrong_count(statement: Statement, talk: Talk) -> str | None:
    counts = [each for each in statement.spans if _is_a_count(each, statement)]
    for span in counts:
        units, stocks = int(span.value), _possible(span, statement, talk, len(counts) == 1)
        if statement.follows(span, WORDS["at_least"]) or statement.text.startswith("+", span.end):
            fits = any(units <= each for each in stocks)
        elif statement.follows(span, WORDS["about"]):
            fits = any(abs(units - each) <= each // 10 for each in stocks)
        else:
            fits = units in stocks or units * WHOLE in statement.records.outside
        if not fits and not statement.quotes_shopper(span):
            return f"No record gives a stock of {units} for this."
    return None


def _is_a_count(span: Span, statement: Statement) -> bool:
    if span.kind != "number" or span.value % 1:
        return False
    before, after = statement.before(span, 4), statement.after(span, 8)
    if (before and before[-1] in WORDS["not_a_count"]) or WORDS["not_stock"].at(after):
        return False
    is_one = statement.text[span.start : span.end].lower() == "one"  # as in `the blue one`
    if is_one and before and not statement.follows(span, WORDS["scarce"]):
        return False
    is_goods = bool(after) and (after[0] == NAME or after[0].endswith("s")) and after[0] != "is"
    start = is_goods and not WORDS["stock_after"].at(after)
    at = _BETWEEN.skip(after, start)
    if length := WORDS["stock_after"].at(after, at):
        return not WORDS["not_in_stock"].found_in(after[at + length :][:3])
    words = [word for word in before if word.isalnum() and word not in ("only", "just")]
    if WORDS["having"].before(words, len(words)):
        return (after[:1] == [NAME] or WORDS["pieces"].at(after) > 0) and not WORDS[
            "not_in_stock"
        ].found_in(after)
    is_listed = after[:1] in ([","], ["and"], ["or"]) and "".join(after[1:2]).isdigit()
    is_cued = WORDS["stock_before"].before(words, len(words)) > 0
    return is_cued and not is_listed and (not is_goods or WORDS["pieces"].at(after) > 0)


def _possible(span: Span, statement: Statement, talk: Talk, is_alone: bool) -> set[int]:
    """The counts of the products under discussion, in the size named if there is just one."""
    records = statement.records
    items: list[Item] = [item for each in statement.mentions if each.is_name for item in each.items]
    items = items or [*statement.items, *talk.subject, *talk.asked.items, *records.counted[-FEW:]]

    sizes = {each.unit for each in statement.spans if each.kind == "size"}
    possible = set(records.counts)
    for item in dict.fromkeys(items or records.latest):
        stock = records.stock_of(item)
        named = sizes & stock.keys() if is_alone and len(sizes) == 1 else ()
        possible.update(*(stock[size] for size in named or stock))
    after = statement.after(span, 3)
    is_scarce = statement.follows(span, WORDS["scarce"]) or WORDS["running_out"].found_in(after)
    is_plural = (after[:1] != [NAME] and "".join(after[:1]).endswith("s")) or "are" in after
    if (
        is_plural and not is_scarce and not WORDS["pieces"].at(after)
    ):  # `3 tents in stock` may count kinds of tent
        possible.update(range(len(records.names.items) + 1))
    return possible
