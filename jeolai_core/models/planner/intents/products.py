"""Questions about particular products: details, price, stock and comparisons."""

import re
from dataclasses import replace

from jeolai_core.base.messages import Json
from jeolai_core.models.planner.clauses import Clause, parts
from jeolai_core.models.planner.criteria import CHEAPER, CHEAPEST, read_criteria, read_prices, take
from jeolai_core.models.planner.intents.browsing import search
from jeolai_core.models.planner.items import Item, read_item
from jeolai_core.models.planner.notes import Seen, Wish
from jeolai_core.models.planner.references import Meant, is_variant, meant, name_in
from jeolai_core.models.planner.state import PlannerState
from jeolai_core.models.planner.text import FILLER, has, key, without
from jeolai_core.models.planner.wording import choices, harmless, numbered, priced, trouble

MOST_COMPARED = 6
FEW_LEFT = 10
STOCK = r"stock|inventory|available|availability|left|sold out|sizes|colors|comes? in|how many"
_TOPIC = (
    rf"{STOCK}|details?|information|describe|specs?|features?|tell|weigh|weight|heavy|material|add"
    r"|compare|comparison|differences?|different|differ|between|better|worth|explain|side by side"
    r"|levels?|units|looks?|sounds?|interesting|seems?"
)
_POINTS = r"the|it|that|this|them|these|those|number|#?\d\d?(?:st|nd|rd|th)?|first|second|third"
_POINTERS = {"it", "that", "this", "them", "those", "these", "they", "one", "ones", "other", "all"}


def mentioned(state: PlannerState, text: str) -> Meant:
    """The product that a sentence is about. Looking changes nothing, so this may drop words."""
    text = re.sub(r"^(?:what|how) about (?:an? )?(?=\d\d?(?:\.5)?$)", "it in size ", text)
    item = read_item(re.sub(r"^(?=\d\d?$)", "#", text), state.words)
    said = without(_TOPIC, item.name).split()
    kept = " ".join(
        word for word in said if word in _POINTERS or (word not in FILLER and word != ",")
    )
    features, plain = take(state.words.features, kept)
    found = meant(state, replace(item, name=kept, whole=kept, quantity=None))
    if found.products or not (has("is|are|does|do|can|will|how|what", text)):
        return found
    known = " ".join(word for word in plain.split() if _may_name(state, word))
    is_about_one = has(r"(?:is|are|does|do|can|will|for|of) (?:the|it|this|that|these|they)", text)
    if is_about_one and known != kept and (features or known):
        return meant(state, Item(known, known, None, item.size, item.option))
    return found


def describe(state: PlannerState, clause: Clause) -> str | None:
    text = clause.text
    if has("^(?:is|are) there", text) or (has(CHEAPER, text) and not has("the", text)):
        return None
    found = mentioned(state, text)
    products = found.products
    if not products and has("and", text):
        products = [p for part in parts(text, state.words) for p in mentioned(state, part).products]
    if len(products) > 1:
        return _side_by_side(state, products, text)
    if products:
        return about(state, products[0], found.item, text)
    if found.pointed and found.candidates and not read_criteria(text, state.words).arguments:
        state.notes.show(found.candidates, state.notes.listing)
        return f"Which one do you mean?\n\n{choices(found.candidates)}"
    if found.pointed and not found.candidates and has("it|they|that|this", text):
        return "Which product do you mean? Give me its name, or tell me what to look for."
    return None


def spot(state: PlannerState, clause: Clause) -> str | None:
    """A product that is named or pointed at, where a kind of product would be a search."""
    text = clause.text
    found = mentioned(state, text)
    if not found.products or has("similar|else|others|alternatives?|like the|than", text):
        return None
    name = key(name_in(found.item.name)).split()
    is_named = key(found.products[0].name).split()[:1] == name[:1]
    if found.pointed:
        is_bare_variant = found.item.has_variant and not name and not has("any", text)
        is_meant = is_named or is_bare_variant or has(_POINTS, text)
    else:
        is_meant = is_named or has("the", text) or text == found.products[0].sku.lower()
    is_filtered = any(read_prices(text)[:2]) or (has(CHEAPEST, text) and name)
    return describe(state, clause) if is_meant and not is_filtered else None


def about(state: PlannerState, product: Seen, item: Item, question: str = "") -> str:
    result = state.call("check_inventory", product=product.sku)
    if "error" in result:
        return trouble(result)
    record, notes = result["product"], state.notes
    if product.sku not in {each.sku for each in notes.shown}:
        notes.search = {"category": record["category"]} if "category" in record else {}
    before = notes.focus if len(notes.focus) == 1 and notes.focus[0].sku != product.sku else []
    notes.focus = [Seen.of(record)]
    notes.pair = before + notes.focus if before and before != notes.added else []
    asks_stock = item.has_variant or has(STOCK, question)
    stock, is_there = _stock(state, result, item, counts=has("how many|left", question))
    if state.person.is_seller and asks_stock:
        stock = _counts(result, item) or stock
    lines = [f"{priced(state, record)}."]
    if not asks_stock and not has("how much|price|costs?", question):
        lines += _details(state, record, question)
    if "update_cart" not in state.tools:
        return "\n".join([*lines, stock])
    if not item.has_variant and product.sku in {each.sku for each in notes.added}:
        notes.open = []
        return "\n".join([*lines, stock])  # they have just added it
    earlier = next((w for w in notes.open if w.product and w.product.sku == product.sku), None)
    wish = earlier or Wish(product=notes.focus[0], offered=True)
    if is_there:
        wish.size, wish.option = item.size or wish.size, item.option or wish.option
    notes.open = [] if record.get("sold_out") else [wish]
    offer = "\n\nShall I add it to your cart?" * is_there
    return "\n".join([*lines, stock]) + offer


def compare(state: PlannerState, clause: Clause) -> str | None:
    text = re.sub(r"(?<!\S)(?:vs|or|with|to|against|than|from)(?!\S)", ",", clause.text)
    products: list[Seen] = []
    for part in parts(text, state.words):
        name = without(
            rf"{_TOPIC}|{CHEAPER}|which (?:one|is)|\w+er(?= *$)(?<=(?:ght|arm|igg)er)", part
        )
        if not name_in(without("|".join(FILLER), name)) and not has("it|that|this", name):
            continue
        found = mentioned(state, name)
        if products and (not found.products or name.isdecimal()):
            # `the Glowworm 300 and the 600`
            lead = products[-1].name.split()[0].lower()
            sibling = mentioned(state, f"{lead} {name_in(name)}")
            is_named = products[-1].name.split()[0].lower() in text
            found = sibling if sibling.products and is_named else found
        products += found.products or found.candidates or _several(state, found.item.name)
    if not products:
        products = state.notes.focus if len(state.notes.focus) > 1 else state.notes.shown
        if has(f"{CHEAPER}|{CHEAPEST}", clause.text) and len(products) > MOST_COMPARED:
            return None
    products = list({each.sku: each for each in products}.values())
    if len(products) > 1:
        return _side_by_side(state, products, clause.text)
    if has("compare|differences?|vs", clause.text):
        wanted = read_criteria(without(_TOPIC, clause.text), state.words)
        if products or not wanted.arguments:
            return (
                "Which products shall I compare? Name two, or search first and give their numbers."
            )
        return search(state, wanted, "Which of these shall I compare?")
    return None


def _several(state: PlannerState, name: str) -> list[Seen]:
    name = without("two|2|three|3", name) if name.startswith(("two", "three")) else name
    near = state.words.resolve(name).suggestions
    fitting = [each for each in near if state.words.describes(name, each.sku, by_name=True)]
    return [Seen(sku=each.sku, name=each.name) for each in fitting] if len(fitting) < 5 else []


def _may_name(state: PlannerState, word: str) -> bool:
    is_position = has(r"first|second|third|fourth|fifth|last|#?\d+\w*|number", word)
    return is_position or word in _POINTERS or key(word) in state.words.name_words


def _side_by_side(state: PlannerState, products: list[Seen], question: str) -> str:
    skus = list(dict.fromkeys(each.sku for each in products))[:MOST_COMPARED]
    if len(skus) == 1:
        return about(state, products[0], Item(""))
    result = state.call("compare_products", products=skus)
    if "error" in result:
        return trouble(result)
    records = result["products"]
    if not set(skus) <= {each.sku for each in state.notes.shown}:
        state.notes.search = {}
    state.notes.show([Seen.of(each) for each in records], "products")
    features = [each.get("attributes", []) for each in records]
    shared = [each for each in features[0] if all(each in other for other in features)]
    lines = []
    for record, own in zip(records, features, strict=True):
        special = harmless(state, ", ".join([each for each in own if each not in shared][:6]))
        lines.append(priced(state, record) + f": {special}" * bool(special))
    verdict = [f"In common: {harmless(state, ', '.join(shared))}."] * bool(shared)
    lowest = [each for each in records if each["price"] == min(r["price"] for r in records)]
    if len(lowest) == 1:
        verdict.append(
            f"The **{lowest[0]['name']}** costs {'less' if len(skus) == 2 else 'least'}."
        )
        if has(f"{CHEAPER}|{CHEAPEST}", question):
            state.notes.focus = [Seen.of(lowest[0])]
    return f"Side by side:\n\n{numbered(lines)}\n\n{' '.join(verdict)}".strip()


def _details(state: PlannerState, record: Json, question: str) -> list[str]:
    lines = []
    name = re.escape(record["name"].lower())
    for feature in take(state.words.features, re.sub(name, "", question))[0][:3]:
        if not state.words.describes(feature, record["sku"], by_name=True):
            listed = state.words.describes(feature, record["sku"])
            lines.append(f"Its listing {'says' if listed else 'does not say'} “{feature}”.")
    # The tool cuts a description short, so only its whole sentences are told.
    description = record.get("description", "")
    lines.append(description[: description.rfind(".") + 1] or description)
    if features := record.get("attributes"):
        lines.append(f"Features: {', '.join(features[:8])}.")
    return [line for line in lines if harmless(state, line)]


def _counts(result: Json, item: Item) -> str:
    """A seller wants the figure for each variant, where a shopper wants a yes."""
    lines = []
    for each in result["variants"]:
        variant = Seen.of(each | {"sku": "", "name": ""})
        if each["stock"] is not None and is_variant(variant, item):
            which = ", ".join(
                filter(None, [variant.size and f"size {variant.size}", variant.option])
            )
            lines.append(f"We have {each['stock']} in stock{f' in {which}' * bool(which)}.")
    return "\n".join(lines)


def _stock(state: PlannerState, result: Json, item: Item, counts: bool) -> tuple[str, bool]:
    record = result["product"]
    if record.get("sold_out"):
        return "It is sold out.", False
    offer = " ".join(
        f"{title}: {', '.join(record[name])}."
        for name, title in (
            ("sizes", "Sizes"),
            ("options", "Options"),
            ("sold_out_sizes", "Sold out"),
        )
        if name in record
    )
    item = replace(
        item,
        size=item.size if "sizes" in record else None,
        option=item.option if "options" in record else None,
    )
    which = " in " + ", ".join(filter(None, [item.size, item.option])) if item.has_variant else ""
    stocks = [
        each["stock"]
        for each in result["variants"]
        if is_variant(Seen.of(each | {"sku": "", "name": ""}), item)
    ]
    if not stocks:
        return f"It does not come{which}. {offer}", False
    if all(stock == 0 for stock in stocks):
        return f"It is sold out{which}. {offer}", False
    if len(stocks) == 1 and stocks[0] and (counts or stocks[0] <= FEW_LEFT):
        return f"We have {stocks[0]} in stock{which}.", True
    return (f"Yes, it is in stock{which}." if which else offer or "It is in stock."), True
