"""Putting things in the cart, and the answers to the questions that this raises."""

import re
from dataclasses import replace

from jeolai_core.models.planner.clauses import Clause
from jeolai_core.models.planner.criteria import CHEAPEST, DEAREST, read_criteria
from jeolai_core.models.planner.intents.browsing import find_extreme, search
from jeolai_core.models.planner.intents.products import about
from jeolai_core.models.planner.intents.wishes import carry_out, line_wish
from jeolai_core.models.planner.items import Item, read_items
from jeolai_core.models.planner.notes import Seen, Wish
from jeolai_core.models.planner.references import Meant, meant, name_in
from jeolai_core.models.planner.state import PlannerState
from jeolai_core.models.planner.text import CART, content, has, key, plain, without
from jeolai_core.models.planner.wording import harmless

ADD = (
    r"add(?: in| on)?|put(?! .*\bback\b| back| together)(?: in| me down for)?|(?:throw|toss|chuck"
    r"|pop|stick)(?: in)?|grab(?: me)?"
    rf"|drop(?=.* in(?:to)? (?:{CART}))|buy(?: me)?|purchase|order(?! (?:status|number|history))"
    r"|(?:i|we) (?:will|would|shall) (?:also |just )?"
    r"(?:take|have|get|buy|grab|order|try|do|go (?:with|for))|(?:i am|we are) (?:taking|buying)"
    r"|go (?:with|for)|take(?! .*\b(?:out|off|away)\b| me | a look)|i (?:choose|pick)|include"
    r"|i (?:have )?(?:decided|settled) on|i am going (?:with|for)|(?:hook me up with"
    r"|sign me up for)"
)
WANT = (
    r"(?:(?:i|we) )?(?:also |just |really )?(?:want|need|would (?:also )?(?:like|love))"
    r"|(?:get|give|send)(?: me| us)?(?! rid)|have(?! you)"
)
MOST_ITEMS = 12
_IF_ABLE = (
    r"if (?:(?:(?:it is|they are|you (?:have got|have|got) (?:it|them|any|one)) ?)?"
    r"(?:in stock|available)?|possible|you can|you could|that is ok)$"
)
DOUBT = (
    r"if|unless|maybe|perhaps|might|later|tomorrow|when|once|or|not|never|should|probably"
    r"|wish ?list|favou?rites|but first|eventually|someday|yet|next (?:time|week|month)"
)
_EXCEPT = r" (?:, )?(?:but not|but|except(?: for)?|apart from|without|minus|and not|not(?= the)) "


def add(state: PlannerState, clause: Clause) -> str | None:
    text = re.sub(rf"^(?:{ADD}|{WANT})(?: |$)", "", clause.text)
    text = re.sub(rf" (?:, )?{_IF_ABLE}", "", text)
    text = re.sub(r" (?:, |but )?not (?:in|an?|size) \S+(?= ,| but|$)", "", text)
    text = re.sub(r" but (?=in |make |size |an? |\S+$)", " , ", text)
    if (same := _last_size(state)) and has("same size", text):
        text = re.sub(r"(?:in )?(?:the )?same size", f"size {same}", text)
    text, *left_out = re.split(_EXCEPT, text, maxsplit=1)
    hesitant = has(DOUBT, text)
    if hesitant:
        text = re.split(rf"(?<!\S)(?:{DOUBT})(?!\S)", text)[0].strip(" ,")
    found = [_meant(state, item) for item in _items(state, text)]
    if len(found) > MOST_ITEMS:
        state.unsettled = True
        return f"That is a lot at once. Please name at most {MOST_ITEMS} items in one message."
    if hesitant:
        state.unsettled = True
        if len(found) == 1 and len(found[0].products) == 1 and not has("or", clause.text):
            return about(state, found[0].products[0], found[0].item, clause.text)
        return "I have added nothing yet. Tell me which one you want when you have decided."
    if not left_out and (held := _meant_as_total(state, clause, found)):
        return carry_out(state, [held])
    if left_out and not _leave_out(state, found, left_out[0]):
        state.unsettled = True
        return "I am not sure what to leave out, so I added nothing. Which ones do you want?"
    return _add(state, found)


def want(state: PlannerState, clause: Clause) -> str | None:
    """`I need a tent` is a search. `I need two of the Weekender` is an order."""
    text = re.sub(rf"^(?:{WANT})(?: |$)", "", clause.text)
    if has(r"see|know|something|anything|information|details|help|everything (?:i|for)", text):
        return None
    if re.match(rf"the (?:{CHEAPEST}|{DEAREST})", text) and has("get", clause.text):
        return add(state, clause)
    items = _items(state, text) if text else []
    found = [_with_near_names(state, meant(state, item)) for item in items]
    goes_on = state.follows_add and has("also|too|as well", clause.said)
    is_order = any(_is_definite(state, each) or (goes_on and each.products) for each in found)
    return add(state, clause) if is_order else None


def pick(state: PlannerState, clause: Clause) -> str | None:
    return add(state, clause) if is_firm(state, clause) else None


def is_firm(state: PlannerState, clause: Clause) -> bool:
    """With no verb, `the second one in M` and `two mugs please` still ask for it."""
    if clause.is_question or has(rf"{DOUBT}|is(?!$)|are|do|does|how|what|any|show", clause.text):
        return False
    shown, firm = {each.sku for each in state.notes.shown}, False
    items = _items(state, clause.text)
    goes_on = state.follows_add and has("^(?:and|also|plus|oh and)", plain(state.message))
    for found in (meant(state, item) for item in items):
        item = found.item
        is_at_hand = found.pointed or any(product.sku in shown for product in found.products)
        is_chosen = item.name and (
            has("please|it is$|too$|as well$", clause.said)
            or (is_at_hand and (item.has_variant or has("just the", clause.said)))
        )
        is_counted = item.more or (item.quantity and (item.name or has("of|x", clause.text)))
        if item.quantity and item.has_variant and not item.name and state.notes.focus:
            firm = True  # `two pairs in medium`, of what is in view
        elif not found.products:
            return False
        elif goes_on and not found.pointed:
            firm = True
        elif is_chosen or is_counted:
            firm |= _is_definite(state, found) or (len(items) > 1 and not found.pointed)
    return firm


def wishes_for(state: PlannerState, found: Meant) -> list[Wish]:
    item = found.item
    if not found.products:
        among = found.candidates
        return [Wish(among=among, quantity=item.quantity, size=item.size, option=item.option)]
    wishes = []
    for product in found.products:
        asked = (w for w in state.notes.open if w.product and w.product.sku == product.sku)
        picked = (w for w in state.notes.open if product.sku in {each.sku for each in w.among})
        earlier = next(asked, None) or next(picked, None) or Wish()
        earlier = earlier if earlier.action == "add" else Wish()
        keeps = found.pointed or item.more or state.notes.listing == "kit"
        size, option = (product.size, product.option) if keeps else (None, None)
        wishes.append(
            Wish(
                product=product,
                quantity=item.quantity or earlier.quantity,
                size=item.size or earlier.size or size,
                option=item.option or earlier.option or option,
                replaces=earlier.replaces,
            )
        )
    return wishes


def _meant_as_total(state: PlannerState, clause: Clause, found: list[Meant]) -> Wish | None:
    """Straight after an addition, `I need two of those` makes two and not three."""
    notes, item = state.notes, found[0].item
    if len(found) > 1 or len(notes.added) != 1 or notes.added != notes.focus or notes.open:
        return None
    is_again = has("add|put", clause.text) and not state.cart
    if is_again or name_in(item.name) or item.more or item.has_variant:
        return None
    if found[0].products != notes.added or item.quantity == 0:
        return None
    return line_wish("set", notes.added[0], item.quantity or notes.added[0].quantity)


def _last_size(state: PlannerState) -> str | None:
    lines = state.notes.added or state.notes.focus
    return next((plain(each.size) for each in lines if each.size), None)


def _items(state: PlannerState, text: str) -> list[Item]:
    """A remark such as `they look great` names nothing, and is passed over."""
    first, *rest = read_items(text, state.words) or [Item("")]
    is_remark = r"^(?:i|we|it|they|that|he|she|my \w+) (?:am|are|is|have|will|love|looks?|lost)\b"
    is_remark += r"|(?:it|them) (?:for|by|to|before|soon)\b|(?:because|since|as)\b"
    return [first, *(each for each in rest if not re.match(is_remark, each.whole))]


def _meant(state: PlannerState, item: Item) -> Meant:
    if item.more:
        lines = [Seen.of(line) for line in state.call("view_cart").get("items", ())]
        held = meant(state, item, lines if name_in(item.name) else state.notes.added or lines)
        if held.products:
            return held
    if has(f"{CHEAPEST}|{DEAREST}", item.name):
        wanted = read_criteria(item.whole, state.words)
        listed = key(wanted.query) in key(state.notes.search.get("query", ""))
        if wanted.query and not listed:
            best = find_extreme(state, wanted, has(CHEAPEST, item.name))
            seen = [Seen.of(each) for each in best]
            is_sure = len(best) == 1 and "unsure" not in best[0]
            is_sure = is_sure and state.words.describes(wanted.query, seen[0].sku)
            return Meant(item, seen) if is_sure else Meant(item, [], seen)
    return meant(state, item)


def _add(state: PlannerState, found: list[Meant]) -> str:
    if any(each.item.quantity == 0 for each in found):
        state.unsettled = True
        return "I can only add a whole number of items, one or more. How many would you like?"
    found = _narrowed(state, [_with_near_names(state, each) for each in found])
    wishes = [
        w for each in found if each.products or each.candidates for w in wishes_for(state, each)
    ]
    told = [carry_out(state, wishes)] if wishes or state.inherited else []
    lost = [each.item for each in found if not (each.products or each.candidates)]
    state.unsettled |= bool(lost)
    if lost and not state.inherited:
        if not any(wish.among for wish in wishes):
            told.append(_look_for(state, lost.pop(0)))
        if names := harmless(state, ", ".join(content(each.name) for each in lost)):
            told.append(f"Still to choose after that: {names}.")
    return "\n\n".join(told)


def _narrowed(state: PlannerState, found: list[Meant]) -> list[Meant]:
    """In `the Moonjar, the solar one` the second item only says which is meant by the first."""
    kept = found[:1]
    for each in found[1:]:
        among = kept[-1].candidates
        is_aside = among and re.search(r"\S ones?$", each.item.whole)
        picked = meant(state, Item(each.item.whole), among).products if is_aside else []
        kept[-1:] = [Meant(kept[-1].item, picked)] if picked else [kept[-1], each]
    return kept


def _with_near_names(state: PlannerState, found: Meant) -> Meant:
    """`the Glowworm` has two products, and `the Glowworm 500` is near to both."""
    name = name_in(found.item.name)
    if found.products or found.candidates or not name or has(r"an?|some|any", found.item.name):
        return found
    match = state.words.resolve(name)
    near = [match.product] if match.product else match.suggestions
    leads = [each for each in near if key(each.name).split()[:1] == key(name).split()[:1]]
    fitting = [each for each in leads if state.words.describes(name, each.sku)] or leads
    return replace(found, candidates=[Seen(sku=each.sku, name=each.name) for each in fitting])


def _look_for(state: PlannerState, item: Item) -> str:
    wanted = read_criteria(name_in(item.name), state.words)
    if not wanted.query and not wanted.brand:
        return "Which product shall I add? Give me its name, or tell me what to look for."
    waiting = state.notes.open
    told = search(state, wanted, "Which one shall I add?")
    wish = Wish(among=state.notes.focus, quantity=item.quantity, size=item.size, option=item.option)
    state.notes.open = waiting + [wish] * bool(wish.among)
    return told


def _leave_out(state: PlannerState, found: list[Meant], text: str) -> bool:
    found[:] = [_with_near_names(state, each) for each in found]
    pool = [product for each in found for product in each.products or each.candidates]
    for item in read_items(without(r"not|the one|skip|leave out", text), state.words):
        unwanted = {each.sku for each in meant(state, item, pool).products if name_in(item.name)}
        if not unwanted and (len(pool) > 1 or not has("not", state.message.lower())):
            return False
        for at, each in enumerate(found):
            products = [p for p in each.products if p.sku not in unwanted]
            left = [p for p in each.candidates if p.sku not in unwanted]
            is_settled = len(left) == 1 < len(each.candidates)
            found[at] = Meant(each.item, left) if is_settled else Meant(each.item, products, left)
    return True


def _is_definite(state: PlannerState, found: Meant) -> bool:
    item = found.item
    if not found.products:
        return bool(found.candidates and has("it|that|this|the", item.name))
    if found.pointed:
        if has("one", item.name) and len(state.notes.shown) == 2:
            return True  # `cheaper one please`, of two that were compared
        return not name_in(item.name) or has(r"the|that|this|those|these|number|#?\d+", item.name)
    first_word = key(found.products[0].name).split()[:1]
    is_named = bool(first_word) and first_word[0] in key(item.name).split()
    return is_named or bool(item.quantity) or item.more or item.name.startswith("the ")
