"""Looking at the cart and changing what is in it. Buttons change it too, so it is read afresh."""

import re
from dataclasses import replace

from jeolai_core.models.planner.clauses import Clause
from jeolai_core.models.planner.intents.adding import ADD, WANT, add, wishes_for
from jeolai_core.models.planner.intents.wishes import carry_out, line_wish, same_line
from jeolai_core.models.planner.items import Item, read_item, read_items
from jeolai_core.models.planner.notes import Seen, Wish
from jeolai_core.models.planner.references import Meant, is_variant, meant, name_in
from jeolai_core.models.planner.state import PlannerState
from jeolai_core.models.planner.text import CART, has, plain, without
from jeolai_core.models.planner.wording import cart_lines, label, total, trouble

REMOVE = (
    r"remove|delete|drop|ditch|scrap|lose|cancel|get rid of|forget(?: about)?|take (?:out|off|away)"
    r"|(?:minus|subtract)(?= \d| one| two)|get(?= \S+ out\b| the .* out\b)"
    r"|take(?= .*\b(?:out|off)\b)|(?:i )?(?:do not|no longer) (?:want|need)(?! to)|scratch|undo"
    r"|i (?:have )?changed my mind (?:about|on)|skip(?= the)|leave (?:out|off)|put(?= .*back| back)"
    r"|i will not (?:need|be needing)|(?:one|1) (?:less|fewer)"
)
CHANGE = (
    r"change|make(?= it| that| them| those| the| both| all)|set|update|switch|swap"
    r"|replace|exchange|trade"
    r"|increase|reduce|decrease|lower|bump|(?:i )?only (?:want|need)(?:ed)?|i (?:meant|said)"
    r"|i (?:wanted|asked for)(?! to)"
    r"|(?:i )?(?:want|need) (?:only|just)|i would (?:rather (?:have|get|take)|prefer)"
)
_BUT_KEEP = (
    r" (?:, |and |but )?(?:except(?: for)?|apart from|other than|not|keep|leave|(?<=, )just"
    r"|(?<=, )only|but(?! not| keep| leave)) "
)
EMPTY = "Your cart is empty."
SMALL_QUANTITY = 5


def view(state: PlannerState, _: Clause) -> str:
    cart = state.call("view_cart")
    if "error" in cart:
        return trouble(cart)
    state.cart = None
    if not cart["items"]:
        return f"{EMPTY} What shall we look for?"
    state.notes.show([Seen.of(line) for line in cart["items"]], "cart")
    return f"In your cart:\n\n{cart_lines(state, cart)}\n\nThe total is {total(state, cart)}."


def empty(state: PlannerState, clause: Clause) -> str:
    return remove(
        state, replace(clause, text=re.sub(r"^.*?(?= except| but|$)", "all", clause.text))
    )


def keep_only(state: PlannerState, clause: Clause) -> str | None:
    is_only, keeps = has("only|just", clause.said), has("keep", clause.text)
    if not is_only and not (keeps and has("afford|too", plain(state.message))):
        return None
    if not (is_only and keeps):
        # `just the hammock`, straight after several things were added
        added = state.notes.added
        kept = meant(state, read_item(without("keep", clause.text), state.words), added).products
        if len(added) < 2 or added != state.notes.focus or len(kept) != 1:
            return None
        going = [line for line in added if line not in kept]
        return carry_out(state, [line_wish("remove", line, line.quantity) for line in going])
    return remove(state, replace(clause, text=re.sub(r"^.*?keep", "all except", clause.text)))


def remove(state: PlannerState, clause: Clause) -> str:
    lines = _lines(state)
    if state.inherited:
        return carry_out(state, [])
    if (back := re.fullmatch(r"put (.+) back(?: in.*)?", clause.text)) and name_in(back[1]):
        # What is not in the cart goes back into it, and not back on the shelf.
        gone = _held(state, read_item(back[1], state.words), lines)
        if not gone.products and not gone.candidates:
            return add(state, replace(clause, text=back[1])) or ""
    if not lines:
        return EMPTY
    text = without("out|off|back", without(rf"(?:out of|off|from) (?:{CART})", clause.text))
    text = re.sub(rf"^(?:{REMOVE}|take|put|leave|get)(?: |$)", "", text)
    if has("if|unless|maybe|later|or", text):
        state.unsettled = True
        return "I have removed nothing yet. Tell me which one should go when you have decided."
    text, *kept = re.split(_BUT_KEEP, text)
    keep = [_held(state, item, lines) for item in read_items(" , ".join(kept), state.words)]
    found = [_held(state, item, lines) for item in read_items(text, state.words) or [Item("")]]
    if not all(each.products for each in keep):
        return _not_held(state, lines)
    wishes = []
    for each in found:
        going = [line for line in each.products if not any(line in k.products for k in keep)]
        quantity = 1 if has("less|fewer", clause.text) else each.item.quantity
        if has("undo", clause.text):
            quantity = next((added.quantity for added in state.notes.added), None)
        wishes += [line_wish("remove", line, quantity) for line in going]
        if each.candidates:
            wishes.append(Wish(action="remove", among=each.candidates, quantity=quantity))
    told = [carry_out(state, wishes)] if wishes else []
    if not told or not all(each.products or each.candidates for each in found):
        told.append(
            _not_held(state, lines) if not told else "I did not find the rest in your cart."
        )
    return " ".join(told)


def change(state: PlannerState, clause: Clause) -> str | None:
    """A quantity, a size, a colour, or one product for another."""
    if has("if|later|after|policy", clause.text):
        return None
    lines = _lines(state)
    if not lines:
        return None if has("instead|meant|only|just|rather|prefer|wanted", clause.text) else EMPTY
    if every := re.fullmatch(_EVERY_LINE, clause.text):
        return _change_all(state, lines, read_item(every[1], state.words), clause.text)
    old, new = _old_and_new(state, clause.text)
    in_hand = {each.sku for each in state.notes.focus}
    if not old.name and name_in(new.name) and in_hand.isdisjoint(line.sku for line in lines):
        return None  # `the Pro instead`, of something that was only looked at, replaces nothing
    if has("wanted", clause.text) and old.name:
        return None
    held = _held(state, old, lines)
    if len(held.products) != 1:
        if held.candidates and new.quantity and not new.name and not new.has_variant:
            wish = Wish(action="set", among=held.candidates, quantity=new.quantity)
            return carry_out(state, [wish])
        return _not_held(state, lines)
    return alter(state, held.products[0], new, clause.text)


def _change_all(state: PlannerState, lines: list[Seen], new: Item, said: str) -> str:
    """`make them both large`."""
    last = [line for line in lines if any(same_line(line, each) for each in state.notes.added)]
    chosen = last if len(last) > 1 and has("both|them", said) else lines
    if new.name or not new.has_variant or (has("both", said) and len(chosen) != 2):
        return _not_held(state, lines)
    wishes = [
        Wish(
            product=line,
            size=new.size or line.size,
            option=new.option or line.option,
            quantity=line.quantity,
            replaces=line,
        )
        for line in chosen
        if not is_variant(line, new)
    ]
    return carry_out(state, wishes) or "Your cart has them like that already."


def held_now(state: PlannerState, line: Seen) -> Seen | None:
    return next((each for each in _lines(state) if same_line(each, line)), None)


def alter(state: PlannerState, line: Seen, new: Item, said: str) -> str:
    """Make a line of the cart into what `new` says."""
    if name_in(new.name) and not state.words.describes(name_in(new.name), line.sku):
        if not state.words.comes_in(line.sku, name_in(new.name)):
            return _swap(state, line, new)
        new = Item("", size=name_in(new.name))
    elif name_in(new.name) and (other := meant(state, new).products) and other[0].sku != line.sku:
        return _swap(state, line, new)
    figure = str(new.quantity)
    if (
        new.quantity
        and not new.has_variant
        and line.size
        and state.words.comes_in(line.sku, figure)
    ):
        if has("size", said) or (new.quantity > SMALL_QUANTITY and not has(_AMOUNT, said)):
            new = Item("", size=figure)
        elif not has(_AMOUNT, said):
            state.unsettled = True
            return (
                f"Do you mean the size or the quantity? Say “make it size {figure}”, for example."
            )
    if new.has_variant:
        size, option = new.size or line.size, new.option or line.option
        if is_variant(line, new) and not new.quantity:
            return f"Your cart has the {label(line)} already."
        if not is_variant(line, new):
            quantity = new.quantity or line.quantity
            going = line.model_copy(update={"quantity": quantity}) if has(_SOME, said) else line
            wish = Wish(product=line, size=size, option=option, quantity=quantity, replaces=going)
            return carry_out(state, [wish])
    if new.quantity:
        quantity = new.quantity
        if has("by", said) or new.more:
            fewer = has("reduce|decrease|lower", said)
            return carry_out(state, [line_wish("remove" if fewer else "add", line, quantity)])
        return carry_out(state, [line_wish("set", line, quantity)])
    if has("0|zero", said):
        return carry_out(state, [line_wish("remove", line)])
    state.unsettled, state.notes.focus = True, [line]
    return f"What shall I change about the {label(line)}? Say “make it 2” or “make it size L”."


def double(state: PlannerState, clause: Clause) -> str:
    lines = _lines(state)
    held = _held(
        state, read_item(without("double|half|halve|quantity", clause.text), state.words), lines
    )
    if len(held.products) != 1:
        return _not_held(state, lines) if lines else EMPTY
    line = held.products[0]
    quantity = 2 * line.quantity if has("double", clause.text) else max(1, line.quantity // 2)
    return carry_out(state, [line_wish("set", line, quantity)])


_WHAT_CHANGES = (
    rf"(?:the )?(?:quantity|number|amount)(?: of| on| for)?(?! \d)|in (?:{CART})|up|down(?= to)|out"
    r"|(?:the |my )?(?:size|color)(?:(?: of| on| for)(?! \d)|(?= to| from))"
)
_EVERY_LINE = (
    r"(?:make|change|switch) (?:them )?(?:both|all|everything)(?: of them)?(?: to| in)? (.+)"
)
_SOME = r"of (?:them|those|these|the)"
_AMOUNT = r"quantity|pairs?|only|just|of them|units?|increase|reduce|decrease"


def _old_and_new(state: PlannerState, text: str) -> tuple[Item, Item]:
    is_correction = has("instead|meant|said|rather|prefer|asked", text)
    text = re.sub(rf"^(?:no , |no )?(?:(?:{CHANGE}|{ADD}|{WANT}) )*", "", text)
    text = without(_WHAT_CHANGES, text)
    if sides := re.fullmatch(r"(.*?) (?:, )?(?:instead of|rather than|not) (.*)", text):
        new, old = sides[1], sides[2]
        old = "" if old.isdecimal() or read_item(old, state.words).quantity else old
    elif sides := re.fullmatch(r"(.*?)(?:^| )(?:to|for|with|into|by) (?!my |me\b)(.*)", text):
        old, new = re.sub(r"(?:^| )from .*", "", sides[1]), sides[2]
    elif sides := re.fullmatch(r"(?:it|that|them|those) (.*)", text):
        old, new = "", re.sub(rf"^(?:{WANT}) ", "", sides[1])
    elif is_correction and name_in((item := read_item(text, state.words)).name):
        return Item(""), item
    else:
        item = read_item(re.sub(r"^(.*) (\d\d?|two|three|four|five)$", r"\2 \1", text), state.words)
        return Item(item.name), replace(item, name="")
    replacement = read_item(re.sub(r"^an? (?=\d+$)", "size ", new), state.words)
    if not name_in(replacement.name) or old:
        return read_item(old, state.words), replacement
    # `make it two mugs` names the line, and `make it the Pro` its replacement.
    return Item(replacement.name if replacement.quantity else ""), replacement


def _swap(state: PlannerState, line: Seen, new: Item) -> str:
    found = meant(state, new)
    if not found.products:
        sibling = meant(
            state, replace(new, name=f"{line.name.split()[0].lower()} {name_in(new.name)}")
        )
        found = sibling if sibling.products else found
    if len(found.products) != 1 and not found.candidates:
        state.unsettled = True
        return f"I am not sure what should replace the {label(line)}. What is its name?"
    wish = wishes_for(state, found)[0]
    wish.replaces, wish.quantity = line, wish.quantity or line.quantity
    if wish.product and line.option and state.words.comes_in(wish.product.sku, None, line.option):
        wish.option = wish.option or line.option
    if wish.product and line.size and state.words.comes_in(wish.product.sku, line.size):
        wish.size = wish.size or line.size
    return carry_out(state, [wish])


def _lines(state: PlannerState) -> list[Seen]:
    return [Seen.of(line) for line in state.call("view_cart").get("items", ())]


def _held(state: PlannerState, item: Item, lines: list[Seen]) -> Meant:
    """The lines of the cart that the item means."""
    notes = state.notes
    if not name_in(item.name) and not has("all|everything|both|each|other", item.name):
        skus = {each.sku for each in notes.focus}
        near = [line for line in lines if any(same_line(line, each) for each in notes.focus)]
        near = near or [line for line in lines if line.sku in skus and len(skus) == 1] or lines
        if item.has_variant:
            near = [line for line in lines if is_variant(line, item)]
        is_sure = len(near) == 1 or (
            has("them|those|these", item.name) and notes.focus == notes.added
        )
        return Meant(item, near) if is_sure else Meant(item, [], near)
    found = meant(state, item, lines)
    if has(r"first|second|third|fourth|fifth|#?\d\w*", item.name) and found.pointed:
        listed = [each.sku for each in meant(state, item).products]
        held = [line for line in lines if line.sku in listed]
        if held and held != found.products and notes.listing != "cart":
            # The second of the list on screen, or the second line of the cart?
            return Meant(item, [], lines) if found.products else Meant(item, held)
    return replace(found, products=[line for line in found.products if _agrees(line, found.item)])


def _agrees(line: Seen, item: Item) -> bool:
    return is_variant(line, replace(item, size=line.size and item.size))


def _not_held(state: PlannerState, lines: list[Seen]) -> str:
    state.unsettled = True
    state.notes.show(lines, "cart")
    listed = "\n".join(f"{at}. {label(line, line.quantity)}" for at, line in enumerate(lines, 1))
    return f"I could not match that to one thing in your cart, so I left it as it is:\n\n{listed}"
