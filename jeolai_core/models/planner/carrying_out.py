"""The tool calls that bring the cart into line with the draft, and what came of them."""

from jeolai_core.base.messages import Json
from jeolai_core.models.planner import draft, questions
from jeolai_core.models.planner.history import NEEDS_A_VARIANT
from jeolai_core.models.planner.notes import Line, skus_of
from jeolai_core.models.planner.state import Call, State
from jeolai_core.models.planner.wording import counted, label, sentences, series, trouble
from jeolai_core.text.facts import usual_size


def carry_out(state: State) -> str:
    wishes, state.draft = state.draft, []
    if not wishes:
        return ""
    if state.inherited:
        return _inherited(state, len(wishes))
    state.notes.offer = [each for each in state.notes.offer if each.sku not in skus_of(wishes)]
    remarks: list[str] = []
    ready = [_with_known_variant(state, wish, remarks) for wish in wishes if not wish.choices]
    ready = [wish for wish in _merged(ready) if wish.is_change]
    results = state.call_all([_call(wish) for wish in ready])
    done = [(wish, each) for wish, each in zip(ready, results, strict=True) if "changed" in each]
    # What is replaced goes only once its replacement is in.
    going = [wish.was for wish, _ in done if wish.was and not wish.stays]
    removals = state.call_all([_update("remove", line, line.quantity) for line in going])
    told = [*remarks, _report(state, done, going)]
    state.cart = next((r for r in [*results, *removals][::-1] if "changed" in r), state.cart)

    for wish, result in zip(ready, results, strict=True):
        if "error" in result:
            state.unsettled = True
            told.append(_obstacle(state, wish, result))
    state.notes.wishes += [wish for wish in wishes if len(wish.choices) > 1]
    if doubtful := [wish for wish in wishes if len(wish.choices) == 1]:
        state.unsettled = True
        draft.offer(state, doubtful)
    return "\n".join(filter(None, [*told, questions.about_wishes(state)]))


def _call(wish: Line) -> Call:
    if wish.was and not wish.quantity:
        return _update("remove", wish.was, None)
    if wish.was and wish.stays:
        return _update("set", wish.was, wish.quantity)
    return _update("add", wish, wish.quantity if wish.quantity > 1 else None)


def _update(action: str, line: Line, quantity: int | None) -> Call:
    variant = {"size": line.size, "option": line.option, "quantity": quantity}
    return "update_cart", {"action": action, "product": line.sku} | variant


def _merged(wishes: list[Line]) -> list[Line]:
    """`A mug and another mug` is one call for two, since a repeated call would not run."""
    merged: dict[object, Line] = {}
    for at, wish in enumerate(wishes):
        line = at if wish.was else (wish.sku, wish.size, wish.option)
        earlier = merged[line].quantity if line in merged else 0
        merged[line] = wish.changed(quantity=earlier + wish.quantity)
    return list(merged.values())


def _with_known_variant(state: State, wish: Line, remarks: list[str]) -> Line:
    """After `blue jackets in M` it is wanted in blue and in M. Failing that, in the usual size."""
    notes, words, product = state.notes, state.words, state.words.product(wish.sku)
    if not product or wish.question or wish.stays:
        return wish
    if notes.search and wish.sku in skus_of(notes.shown):
        size = notes.search.size if words.comes_in(wish.sku, notes.search.size) else None
        colours = (each for each in notes.search.attributes if words.comes_in(wish.sku, None, each))
        wish = wish.changed(size=wish.size or size, option=wish.option or next(colours, None))
    if wish.size or (product.gender == "kids" and not notes.wearer):
        return wish
    details = " ".join([product.name, product.brand, product.subcategory, *product.use_cases])
    kinds = (product.subcategory, product.name, product.category)
    sizes = (usual_size(state.facts, kind, details, notes.wearer) for kind in kinds)
    if (size := next(filter(None, sizes), None)) and words.comes_in(wish.sku, size):
        remarks.append(f"For the **{wish.name}** I took {state.whose} remembered size, {size}.")
        return wish.changed(size=size)
    return wish


def _report(state: State, done: list[tuple[Line, Json]], replaced: list[Line]) -> str:
    added, kept, gone = [], [], [label(line) for line in replaced]
    for wish, result in done:
        line = Line.of(result["changed"])
        if not wish.stays:
            added.append(line.changed(quantity=wish.quantity))
        elif line.quantity:
            kept.append(line)
        else:
            gone.append(label(line))
    if done:
        state.notes.undo = [_reversed(wish, Line.of(result["changed"])) for wish, result in done]
    if added:
        state.notes.note_added(added)
    elif done:
        state.notes.added = kept
        state.notes.look_at(kept or [wish.was for wish, _ in done if wish.was])
    return sentences(
        f"Added {series([counted(line) for line in added])}." if added else "",
        f"Removed {series(gone)}." if gone else "",
        *(f"Your cart now has {line.quantity} × {label(line)}." for line in kept),
    )


def _reversed(wish: Line, now: Line) -> Line:
    if not wish.was:
        return now.changed(was=now, quantity=now.quantity - wish.quantity)
    in_its_place = now if wish.stays else now.changed(quantity=wish.quantity)
    return wish.was.changed(was=in_its_place if now.quantity else None)


def _obstacle(state: State, wish: Line, result: Json) -> str:
    """Why a wish was not met. If another size or colour would do, it stays open."""
    error = result["error"]
    code, sizes, options = error["code"], error.get("sizes"), error.get("options")
    no_size_helps = code == "out_of_stock" and (error.get("stock") or not sizes)
    if code not in NEEDS_A_VARIANT or no_size_helps:
        return trouble(result)
    why = ""
    if code == "out_of_stock":
        why, wish = trouble(result), wish.changed(size=None)
    elif code == "unknown_variant":
        lacking = "option" if state.words.comes_in(wish.sku, wish.size) else "size"
        why = f"The **{wish.name}** does not come in {getattr(wish, lacking)}."
        wish = wish.changed(**{lacking: None})
    asks = {}
    if sizes and (not wish.size or code == "size_required"):
        asks["size"] = series(sizes, "or")
    if options and (code == "option_required" or (len(options) > 1 and not wish.option)):
        asks[state.words.option_name(wish.sku)] = series(options, "or")
    if not asks:
        return why or f"The **{wish.name}** is sold out in that."
    question = f"Which {' and '.join(asks)} for the **{wish.name}**: {'; '.join(asks.values())}?"
    state.notes.wishes.append(wish.changed(question=question))
    return why


def _inherited(state: State, wanted: int) -> str:
    """An LLM began on this message. Doing it again, our way, could add a thing twice."""
    changed = [Line.of(result["changed"]) for result in state.inherited]
    held = [f"{each.quantity} × {label(each)}" for each in changed if each.quantity]
    gone = [label(each) for each in changed if not each.quantity]
    state.cart, state.notes.focus, state.notes.wishes = state.inherited[-1], changed, []
    state.unsettled |= wanted > len(changed)
    return sentences(
        f"Your cart now has {series(held)}." if held else "",
        f"Removed {series(gone)}." if gone else "",
        "Please tell me again what is still missing." if state.unsettled else "",
    )
