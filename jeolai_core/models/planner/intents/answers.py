"""Replies to a question of the planner's: a size, a colour, a number, a name or a yes."""

import re

from jeolai_core.models.planner.clauses import YES, Clause, bare, parts
from jeolai_core.models.planner.intents.adding import ADD, DOUBT, WANT, wishes_for
from jeolai_core.models.planner.intents.wishes import carry_out
from jeolai_core.models.planner.items import Item, read_item
from jeolai_core.models.planner.notes import Wish
from jeolai_core.models.planner.references import meant, name_in
from jeolai_core.models.planner.state import PlannerState
from jeolai_core.models.planner.text import content, has, without

LARGEST_LIKELY_COUNT = 4
"""Above this, a bare figure in reply to "which size?" is a size even if there is none such."""
_VERB = (
    rf"^(?:no , |no )?(?:{ADD}|{WANT}|make (?:it|that|them)|try|do you have|do|i meant?"
    r"|(?:what|how) about)(?: |$)"
)
_BARE_SIZE = r"(?:both |all )?(?:an? |the )?(\S+(?: and a half| wide)?)(?: (?:for|in) (.*)| (\S+))?"


def answer(state: PlannerState, clause: Clause) -> str | None:
    wishes, text = [wish.model_copy() for wish in state.notes.open], re.sub(_VERB, "", clause.text)
    text = re.sub(r"^not (?:the )?\S+ , |(?: ,)? not (?:the )?\S+$", "", text)
    if not wishes or has(DOUBT, text):
        return None
    if wishes[0].offered and (clause.is_question or has("have|got|is|are|about|any", clause.text)):
        return None
    answered: list[Wish] = []
    to_all = has("both|all|each|everything", text)
    for part in filter(None, map(bare, parts(text, state.words))):
        item = read_item(part, state.words)
        waiting = [wish for wish in wishes if not any(wish is each for each in answered)]
        # `M, black` goes on about one product, and `M and 10` moves to the next.
        order = waiting + answered[::-1] if " and " in text else answered[::-1] + waiting
        settled = (wish for wish in order if _settles(state, wish, item, part, wish in answered))
        if taken := list(settled) if to_all else [each for each in [next(settled, None)] if each]:
            answered += [wish for wish in taken if wish not in answered]
        elif answered and (extra := _besides(state, item, answered[-1])):
            wishes.append(extra)
            answered.append(extra)
        elif any(map(state.words.knows, content(part).split())):
            return None
    return carry_out(state, wishes) if answered else None


def ask_again(state: PlannerState, clause: Clause) -> str | None:
    """A word or two that mean nothing here are a failed answer, and no new search."""
    said = content(clause.text).split()
    is_waiting = any(not wish.offered for wish in state.notes.open)
    if not is_waiting or not 0 < len(clause.text.split()) < 3 or any(map(state.words.knows, said)):
        return None
    return f"Sorry, I did not catch that. {carry_out(state, state.notes.open)}"


def agree(state: PlannerState, clause: Clause) -> str | None:
    wishes = state.notes.open
    only_ok = not has(YES, without("ok|k|alright", clause.said))
    if not wishes or not has(f"{YES}|please", clause.said) or clause.is_question:
        return None
    if only_ok and has("thanks?|cheers|great|cool|hm+", clause.said):
        return None
    for wish in wishes:
        wish.product = wish.product or (wish.among[0] if len(wish.among) == 1 else None)
    return carry_out(state, wishes)


def _besides(state: PlannerState, item: Item, last: Wish) -> Wish | None:
    """The second line in `one medium and one large`, or in `medium, and a mug too`."""
    if not name_in(item.name):
        changes = {"size": item.size or last.size, "option": item.option or last.option}
        is_second_line = item.has_variant and last.action == "add" and not last.replaces
        if is_second_line and (item.quantity or not last.quantity):
            return last.model_copy(update=changes | {"quantity": item.quantity})
        return None
    found = meant(state, item)
    is_new = len(found.products) == 1 and not found.pointed and last.action == "add"
    return wishes_for(state, found)[0] if is_new else None


def _settles(state: PlannerState, wish: Wish, item: Item, said: str, again: bool) -> bool:
    """Write the answer into the wish, if it is an answer to that one."""
    if wish.product:
        reply = _as_variant(state, wish, wish.product.sku, item, said)
        if not reply or (again and _clashes(wish, reply)):
            return False
    elif not (reply := _as_choice(state, wish, Item(said) if said.isdecimal() else item)):
        return False
    wish.size, wish.option = reply.size or wish.size, reply.option or wish.option
    wish.quantity = reply.quantity or wish.quantity
    return True


def _clashes(wish: Wish, reply: Item) -> bool:
    return bool((reply.size and wish.size) or (reply.option and wish.option))


def _as_choice(state: PlannerState, wish: Wish, item: Item) -> Item | None:
    if wish.among != state.notes.shown or has("an?|some", item.name):
        return None
    found = meant(state, item, wish.among)
    if len(found.products) != 1:
        return None
    wish.product = found.products[0]
    if wish.action != "add":
        wish.size, wish.option = wish.product.size, wish.product.option
    return found.item


def _as_variant(state: PlannerState, wish: Wish, sku: str, item: Item, said: str) -> Item | None:
    words = state.words
    is_sized = not words.comes_in(sku, "one size")
    bare_size = re.fullmatch(_BARE_SIZE, said)
    if bare_size and is_sized and not item.size and not (wish.size and wish.offered):
        figure, rest = bare_size[1], read_item(bare_size[2] or bare_size[3] or "", words)
        is_large = figure.isdecimal() and int(figure) > LARGEST_LIKELY_COUNT
        if not has("pairs?|of|more", said) and (words.comes_in(sku, figure) or is_large):
            item = Item(rest.name, size=figure, option=rest.option)
    name = content(name_in(item.name))
    if not wish.offered and item.has_variant and not any(map(words.knows, name.split())):
        # In `let us say blue` the answer comes last. In `a blue kayak` there is none.
        name = name if said.endswith(name) else ""
    if (name and not words.describes(name, sku)) or not (item.has_variant or item.quantity):
        return None
    if name and (named := meant(state, item).products) and named[0].sku != sku:
        return None
    if wish.offered and said.isdecimal() and not item.size and len(state.notes.shown) > 1:
        return None  # more likely another number of the list
    if item.size and not name and not words.comes_in(sku, item.size):
        others = (each.product.sku for each in state.notes.open if each.product)
        if not is_sized or any(words.comes_in(other, item.size) for other in others):
            return None
    return item
