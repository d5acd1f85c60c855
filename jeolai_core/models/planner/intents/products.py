"""A clause about one particular product: a question, or only a remark."""

from dataclasses import replace

from jeolai_core.base.messages import Json
from jeolai_core.models.planner import draft
from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.intents.wishes import wishes_of
from jeolai_core.models.planner.items import Item
from jeolai_core.models.planner.lookup import best_lines, sentences_of, subjects
from jeolai_core.models.planner.notes import Line, skus_of
from jeolai_core.models.planner.references import Meant, meant, settled
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.vocabulary import WORDS, key
from jeolai_core.models.planner.wording import priced, quoted, sentences, trouble
from jeolai_core.text import read

MOST_LINES = 3
MOST_FEATURES = 8
FEW_LEFT = 10
_VARIANTS = {"sizes": "Sizes", "options": "Options", "sold_out_sizes": "Sold out"}


def mentioned(state: State, ask: Ask) -> list[Meant]:
    """The products that a clause is about. Looking changes nothing, so this may drop words."""
    words, found = state.words, list[Meant]()
    for item in (each for each in ask.things if each.is_thing(words)):
        is_described = item.marked("one") or not item.words
        item = replace(item, tail="", strange=item.strange if is_described else [])
        beside = [line for each in found for line in each.sure]
        # In `is the Stormline waterproof` the last word is the question, and no part of the name.
        shorter = (replace(item, words=item.words[:n]) for n in range(len(item.words) - 1, 0, -1))
        readings = [meant(state, each, beside) for each in (item, *shorter)]
        best = next((each for each in readings if each.sure), readings[0])
        is_any = item.article == "a" and not item.is_named(words) and not best.sure
        is_everyday_word = item.words and not item.is_goods(words) and found
        if best.lines and not is_any and not (is_everyday_word and not best.sure):
            found.append(best)
    return found


def describe(state: State, ask: Ask) -> str:
    found = mentioned(state, ask)
    told = next((item for item in ask.things if item.has_values), Item())
    is_pointed = ask.marked("pointer", "several") or not any(i.article for i in ask.things)
    if not found and is_pointed and not ask.says("price_step"):
        found = [meant(state, Item(size=told.size, option=told.option, figure=told.figure))]
    lines = [line for each in found for line in each.sure] or (found[0].lines if found else [])
    if len(skus_of(lines)) == 1:
        item = next(each.item for each in found if lines[0] in each.lines)
        item = replace(item, size=item.size or told.size, option=item.option or told.option)
        return _about(state, ask, lines[0], settled(state.words, item, lines[0].sku))
    is_kind = found and found[0].candidates and not found[0].item.is_named(state.words)
    if lines and not (is_kind and (found[0].item.words or told.has_values)):
        return ask.pass_to("compare")
    if state.is_seller and ask.says("stock_report"):
        return "I can look up stock one product at a time. Which product shall I check?"
    if any(item.words or item.article for item in ask.items) or state.notes.search:
        return ask.pass_to("search")
    return "Which product do you mean? Give me its name, or tell me what to look for."


def notice(state: State, ask: Ask) -> str:
    """A remark changes nothing, but what it names is now "it". A bare kind is a search."""
    words, found = state.words, mentioned(state, ask)
    found = [e for e in found if e.item.is_goods(words) or e.item.marked("one") or not e.item.words]
    added = skus_of(state.notes.added)
    at_hand = [e for e in found if e.sure and (e.item.article != "a" or skus_of(e.sure) & added)]
    named = [e for e in found if e.item.is_named(words) or e in at_hand]
    is_bare = ask.is_fragment and any(item.words for item in ask.items)
    if is_bare and "search" not in ask.tried and not any(e.item.is_named(words) for e in named):
        return ask.pass_to("search")
    if named:
        is_list = len(named) > 1 or ask.is_fragment  # or else a figure may be about anything
        named = [e if is_list else replace(e, item=replace(e.item, quantity=None)) for e in named]
        wishes = [wish for each in named for wish in wishes_of(state, each)]
        state.notes.look_at([line for wish in wishes for line in wish.choices or [wish]])
        ask.intent = "remark" if ask.clause.negated else "noticed"
    return ""


def _about(state: State, ask: Ask, line: Line, item: Item) -> str:
    result = state.call("check_inventory", product=line.sku)
    if "error" in result:
        return trouble(result)
    record, notes, names_variant = result["product"], state.notes, item.has_variant
    if line.sku not in skus_of(notes.shown):
        notes.search = None
    if line.sku == notes.page:  # the variant on the page is meant, unless another is named
        item = replace(item, size=item.size or line.size, option=item.option or line.option)
        record = _as_variant(result, item)
        notes.look_at([Line.of(record).changed(size=line.size, option=line.option)])
    else:
        notes.look_at([Line.of(record)])
    stock, can_be_had = _stock(state, ask, result, item)
    asks_figures = names_variant or ask.says("stock_words") or ask.says("price_words")
    told = [stock] if asks_figures else _from_listing(state, ask, record, item, stock)
    if line.sku in skus_of([*notes.added, *notes.wishes, *state.draft]):
        told += [wish.question for wish in notes.wishes if wish.sku == line.sku]
    elif can_be_had:
        draft.offer(state, wishes_of(state, Meant(replace(item, quantity=None), notes.focus)))
        if ask.is_fragment and not ask.is_hedged:  # `The Tarn. Two.` is one request.
            state.offered = notes.offer
    return "\n".join(filter(None, [f"{priced(state, record)}.", *told]))


def _as_variant(result: Json, item: Item) -> Json:
    """The product's record, at the price of the variants that the item means if they have one."""
    meant = (each for each in result["variants"] if Line.of(each).is_in(item.size, item.option))
    record: Json = result["product"]
    if len(prices := {each["price"] for each in meant}) != 1:
        return record
    return {name: record[name] for name in record if name != "max_price"} | {"price": prices.pop()}


def _from_listing(state: State, ask: Ask, record: Json, item: Item, stock: str) -> list[str]:
    description = [line for line in sentences_of(record.get("description", "")) if _lasts(line)]
    features, question = record.get("attributes", []), _question(state, ask, record, item)
    if not subjects(question):
        listed = features and f"Features: {', '.join(features[:MOST_FEATURES])}."
        return [*description[:MOST_LINES], listed or "", stock]
    listing = [*description, *features, *record.get("use_cases", ())]
    if lines := best_lines(state, question, listing):
        return [f"Its listing says {quoted(lines[:MOST_LINES])}"]
    has_only = description and f"It has only this: {' '.join(description[:MOST_LINES])}"
    return [sentences("The listing does not say.", has_only or "")]


def _lasts(line: str) -> bool:
    """A description's word on price or stock may be out of date. Those come from the records."""
    reading = read(line)
    has_price = any(span.kind == "money" for span in reading.spans)
    return not has_price and not WORDS["how_many"].found_in(reading.words)


def _question(state: State, ask: Ask, record: Json, item: Item) -> list[str]:
    """The clause without the words for the product, and for wanting to hear of it."""
    own = key(f"{record['name']} {record.get('category', '')}").split()
    naming = [span.start for span in ask.clause.spans if span.kind == "ordinal"]
    naming += item.starts
    tokens = [each for each in ask.clause.tokens if each.is_word][len(ask.clause.lead_in) :]
    is_name = {each.start: each.start in naming or key(each.word) in own for each in tokens}
    said = [e.word for e in tokens if key(e.word) in state.words.features or not is_name[e.start]]
    return [] if ask.is_fragment else WORDS["asks_overview"].without(said)


def _stock(state: State, ask: Ask, result: Json, item: Item) -> tuple[str, bool]:
    """What to say of the stock, and whether any can be had."""
    record = result["product"]
    if record.get("sold_out"):
        return "It is sold out.", False
    listed = (f"{title}: {', '.join(record[n])}." for n, title in _VARIANTS.items() if n in record)
    on_offer = sentences(*listed)
    if item.option and "options" not in record:
        return sentences("The listing gives no choice of colour.", on_offer), True
    size = item.size if "sizes" in record else None
    variants = [each for each in result["variants"] if Line.of(each).is_in(size, item.option)]
    stocks, which = [each["stock"] for each in variants], _in(size, item.option)
    if not stocks:
        return f"It does not come{which}. {on_offer}", False
    if state.is_seller and None not in stocks:  # A seller wants each figure, and a shopper a yes.
        places = (_in(v.get("size") and f"size {v['size']}", v.get("option")) for v in variants)
        counts = (f"We have {n} in stock{where}." for n, where in zip(stocks, places, strict=True))
        return "\n".join(counts), False
    if all(stock == 0 for stock in stocks):
        return f"It is sold out{which}. {on_offer}", False
    if len(stocks) == 1 and stocks[0] and (ask.says("how_many") or stocks[0] <= FEW_LEFT):
        return f"We have {stocks[0]} in stock{which}.", True
    if which:
        return f"Yes, it is in stock{which}.", True
    is_asked = ask.says("stock_words") or not on_offer
    return sentences("It is in stock." if is_asked else "", on_offer), True


def _in(size: str | None, option: str | None) -> str:
    return f" in {', '.join(filter(None, [size, option]))}" if size or option else ""
