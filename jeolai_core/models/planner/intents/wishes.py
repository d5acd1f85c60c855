"""From the products that an item means to the lines that are wished for."""

from jeolai_core.models.planner.items import Item
from jeolai_core.models.planner.notes import Line
from jeolai_core.models.planner.references import Meant, settled
from jeolai_core.models.planner.state import State

MOST_CHOICES = 8


def wishes_of(state: State, found: Meant) -> list[Line]:
    """One wish for each product that is sure, or one with the candidates as its choices."""
    wishes = [_wish(state, found.item, line) for line in found.lines]
    return wishes if found.sure or not wishes else [Line(choices=wishes[:MOST_CHOICES])]


def _wish(state: State, item: Item, line: Line) -> Line:
    """A line of the kit, or one that is pointed at, brings along what is known of it."""
    notes, words, item = state.notes, state.words, settled(state.words, item, line.sku)
    is_kit = notes.listing == "kit" and line in notes.shown
    known = line if is_kit or item.marked("more") or not item.words else Line()
    if item.marked("bigger", "smaller"):  # so not in the size that is known
        known = known.changed(size=None, option=known.option if known.size else None)
    size = item.size or (None if item.marked("for_another") else known.size)
    if item.marked("same_size") and not size:
        size = next((each.size for each in [*notes.added, *state.draft][::-1] if each.size), None)
    is_held = line in [*notes.added, *state.draft] or notes.listing == "cart"
    return Line(
        sku=line.sku,
        name=line.name,
        size=size if words.sizes_of(line.sku) else None,
        option=(item.option or known.option) if words.option_name(line.sku) else None,
        quantity=int(item.quantity or (1 if is_held or item.marked("more") else known.quantity)),
    )
