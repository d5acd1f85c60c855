"""Carrying out changes to the cart, and asking about those that are not clear yet."""

from jeolai_core.base.messages import Json
from jeolai_core.models.planner.notes import NEEDS_A_VARIANT, Seen, Wish
from jeolai_core.models.planner.state import Call, PlannerState
from jeolai_core.models.planner.wording import choices, label, series, trouble


def carry_out(state: PlannerState, wishes: list[Wish]) -> str:
    if state.inherited:
        return _inherited(state, len(wishes))
    ready = [_in_usual_size(state, _as_searched(state, wish)) for wish in wishes if wish.product]
    ready = _merged(ready)
    results = state.call_all([_call(wish) for wish in ready])
    done = [(w, result) for w, result in zip(ready, results, strict=True) if "changed" in result]
    # What is replaced goes only once its replacement is in.
    outgoing = [(w.replaces, Seen.of(result["changed"])) for w, result in done if w.replaces]
    removals = [
        line_wish("remove", old, old.quantity) for old, new in outgoing if not same_line(old, new)
    ]
    removed = state.call_all([_call(wish) for wish in removals])
    done += [
        (w, result) for w, result in zip(removals, removed, strict=True) if "changed" in result
    ]

    notes = state.notes
    notes.open = []
    told = [_told(state, done)] if done else []
    for wish, result in zip(ready, results, strict=True):
        if "error" in result:
            state.unsettled = True
            told.append(_obstacle(state, wish, result))
    if unclear := [wish for wish in wishes if not wish.product]:
        state.unsettled = True
        notes.shown, notes.focus = unclear[0].among, unclear[0].among
        notes.listing = "products" if unclear[0].action == "add" else "cart"
        notes.open += unclear
        told.append(_which(unclear[0]))
    return "\n".join(told)


def line_wish(action: str, line: Seen, quantity: int | None = None) -> Wish:
    fields = {"product": line, "size": line.size, "option": line.option, "quantity": quantity}
    return Wish.model_validate(fields | {"action": action})


def same_line(one: Seen, other: Seen) -> bool:
    return (one.sku, one.size, one.option) == (other.sku, other.size, other.option)


def _merged(wishes: list[Wish]) -> list[Wish]:
    """`A mug and another mug` is one call for two, since a repeated call would not run."""
    merged: list[Wish] = []
    for wish in wishes:
        twin = next((each for each in merged if _is_same_addition(each, wish)), None)
        if twin:
            twin.quantity = (twin.quantity or 1) + (wish.quantity or 1)
        else:
            merged.append(wish.model_copy())
    return merged


def _is_same_addition(one: Wish, other: Wish) -> bool:
    lines = {(w.product and w.product.sku, w.size, w.option) for w in (one, other)}
    return len(lines) == 1 and all(w.action == "add" and not w.replaces for w in (one, other))


def _as_searched(state: PlannerState, wish: Wish) -> Wish:
    """After `blue jackets in M`, the first one is wanted in blue and in M."""
    notes, sku = state.notes, wish.product.sku if wish.product else ""
    if wish.action != "add" or notes.listing != "products":
        return wish
    if sku not in {each.sku for each in notes.shown}:
        return wish
    size, colour = notes.search.get("size"), notes.search.get("colour")
    size = size if state.words.comes_in(sku, size) else None
    colour = colour if state.words.comes_in(sku, None, colour) else None
    return wish.model_copy(update={"size": wish.size or size, "option": wish.option or colour})


def _in_usual_size(state: PlannerState, wish: Wish) -> Wish:
    """Never for a wish that was left open: they were asked, perhaps as this size is sold out."""
    product = wish.product and state.words.product(wish.product.sku)
    asked = {w.product.sku for w in state.notes.open if w.product and not w.offered}
    if not product or wish.action != "add" or wish.size or product.sku in asked:
        return wish
    if not (size := state.usual_size(product)):
        return wish
    state.remarks.append(
        f"For the **{product.name}** I took {state.whose} remembered size, {size}."
    )
    return wish.model_copy(update={"size": size})


def _call(wish: Wish) -> Call:
    arguments = wish.model_dump(include={"action", "size", "option", "quantity"})
    return "update_cart", arguments | {"product": wish.product and wish.product.sku}


def _told(state: PlannerState, done: list[tuple[Wish, Json]]) -> str:
    added, removed, sentences = [], [], []
    for wish, result in done:
        line = Seen.of(result["changed"])
        if wish.action == "add":
            added.append(line.model_copy(update={"quantity": wish.quantity or 1}))
        elif line.quantity:
            sentences.append(f"Your cart now has {line.quantity} × {label(line)}.")
            state.notes.focus = [line]
        else:
            removed.append(label(line))
    if removed:
        sentences.insert(0, f"Removed {series(removed)}.")
        state.notes.added = []
    if added:
        sentences.insert(0, f"Added {series([label(each, each.quantity) for each in added])}.")
        state.notes.added, state.notes.focus, state.notes.just_added = added, added, True
        _keep_to_shelf(state, added[-1])
    state.cart = done[-1][1]
    return " ".join(sentences)


def _keep_to_shelf(state: PlannerState, line: Seen) -> None:
    """So that `is there a waterproof version?` looks among its kind."""
    product = state.words.product(line.sku)
    if product and line.sku not in {each.sku for each in state.notes.shown}:
        kind = product.subcategory or product.category
        state.notes.search = {"category": kind} if kind else {}


def _obstacle(state: PlannerState, wish: Wish, result: Json) -> str:
    error = result["error"]
    code, sizes, options = error["code"], error.get("sizes"), error.get("options")
    if code not in NEEDS_A_VARIANT or not wish.product:
        return trouble(result)
    sku, name, opening = wish.product.sku, f"**{wish.product.name}**", ""
    wish = wish.model_copy(update={"offered": False})
    if code == "out_of_stock":
        if error.get("stock") or not sizes:
            return trouble(result)
        opening, wish.size = f"{trouble(result)} ", None
    elif code == "unknown_variant":
        wrong_size = wish.size and not state.words.comes_in(sku, wish.size)
        lacking = wish.size if wrong_size else wish.option
        opening = f"The {name} does not come in {lacking}. "
        wish.size, wish.option = (None, wish.option) if wrong_size else (wish.size, None)
    state.notes.open.append(wish)
    state.notes.focus = [each.product for each in state.notes.open if each.product]
    asks = {}
    if sizes and (not wish.size or code == "size_required"):
        asks["size"] = series(sizes, "or")
    if options and len(options) > 1 and (not wish.option or code == "option_required"):
        asks[state.words.option_name(sku)] = series(options, "or")
    which = "would you like" if opening else f"for the {name}"
    return f"{opening}Which {' and '.join(asks) or 'one'} {which}: {'; '.join(asks.values())}?"


def _which(wish: Wish) -> str:
    if len(wish.among) == 1:
        return f"Do you mean the {label(wish.among[0])}?"
    verb = {"add": "add", "remove": "remove", "set": "change"}[wish.action]
    return f"Which one shall I {verb}?\n\n{choices(wish.among)}"


def _inherited(state: PlannerState, wanted: int) -> str:
    """An LLM began on this message. Doing it again, our way, could add a thing twice."""
    lines = [Seen.of(result["changed"]) for _, result in state.inherited]
    held = [f"{each.quantity} × {label(each)}" for each in lines if each.quantity]
    gone = [label(each) for each in lines if not each.quantity]
    state.cart, state.notes.focus, state.notes.open = state.inherited[-1][1], lines, []
    state.unsettled |= wanted > len(lines)
    told = [f"Your cart now has {series(held)}."] * bool(held)
    told += [f"Removed {series(gone)}."] * bool(gone)
    return " ".join(told + ["Please tell me again what is still missing."] * state.unsettled)
