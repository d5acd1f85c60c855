"""The draft: the lines that a message wishes for.

Every clause edits the draft, and nothing reaches the cart until it is carried out. So a second
thought in the same message costs nothing, and a line that waits for its size can be changed like
any other.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.notes import Line
from jeolai_core.models.planner.state import State


def lines(state: State) -> list[Line]:
    """The cart as it will be. Buttons change it too, so it is read afresh."""
    state.cart = state.cart or state.rely_on("view_cart")
    wished = [*state.notes.wishes, *state.draft]
    held = [Line.of(each) for each in state.cart.get("items", ())]
    untouched = [
        line.changed(was=line)
        for line in held
        if not any(wish.was and wish.was.is_same(line) for wish in wished)
    ]
    return [*untouched, *(wish for wish in wished if wish.quantity and not wish.choices)]


def put(state: State, new: Sequence[Line], old: Sequence[Line] = ()) -> None:
    """Put these wishes in the draft, in the place of older ones."""
    state.notes.wishes = [wish for wish in state.notes.wishes if wish not in old]
    kept = [wish for wish in state.draft if wish not in old]
    state.draft = [*kept, *(wish for wish in new if wish.quantity or wish.was or wish.choices)]
    if decided := [wish for wish in new if not wish.choices]:
        state.notes.look_at(decided)


@contextmanager
def only_offered_if_unsure(state: State, ask: Ask) -> Iterator[None]:
    """What an unsure clause would have put in the draft becomes an offer."""
    before, waiting = state.draft, state.notes.wishes
    yield
    is_sure = ask.is_sure and not any(item.link == "or" for item in ask.items)
    if not is_sure and state.draft is not before:
        wishes = [wish for wish in state.draft if wish not in before]
        state.draft, state.notes.wishes = before, waiting
        offer(state, wishes)


def offer(state: State, wishes: Sequence[Line]) -> None:
    """Change nothing, but end the reply with a question that a yes can answer."""
    wishes = [wish.choices[0] if len(wish.choices) == 1 else wish for wish in wishes]
    wishes = [wish for wish in wishes if wish.choices or wish.is_change]
    if wishes and state.has_cart:
        state.notes.offer = wishes
        state.notes.look_at(
            [each.was or each for each in wishes if each.sku] or wishes[0].alternatives
        )
