"""Changing a line of the cart: its quantity, its size or colour, or its product."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce

from jeolai_core.models.planner import draft
from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.intents.held import among, edit, held, not_held, undo
from jeolai_core.models.planner.items import Item
from jeolai_core.models.planner.notes import Line, skus_of
from jeolai_core.models.planner.references import Meant, meant, settled
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.vocabulary import Vocabulary
from jeolai_core.models.planner.wording import counted

_TURNS = ("to", "for", "with", "by")
"""The links between what there is and what it becomes."""
_STEPS = ("more", "fewer", "double", "half", "bigger", "smaller", "sized")


def change(state: State, ask: Ask) -> str:
    if not ask.has_values and undo(state, ask):
        return ""
    if not ask.has_values and ask.marked("only") and ask.says("suffices"):
        return ask.pass_to("remove")
    lines, before = draft.lines(state), state.draft
    touched: list[Line] = []
    for old, new in (_old_and_new(state.words, each) for each in _changes(state.words, ask)):
        if touched and new.has_variant and not (old.has_head or new.has_head):
            # The second half of `one medium and one large`.
            blank = touched[-1].changed(was=None, quantity=1)
            draft.put(state, [_altered(state.words, new, blank)])
            continue
        found, others = _line_and_replacement(state, old, new, lines)
        if not found.lines and state.draft is before:
            return _nothing_to_change(state, ask, new, lines)
        edit(state, ask, found, partial(_changed, state.words, new, others))
        touched += found.sure
    if state.draft or not (ask.is_command and touched and touched[0].was):
        return ""
    state.notes.look_at(touched)
    return f"Your cart has {counted(touched[0])}. Say “make it 2” or “size L” to change it."


def _changes(words: Vocabulary, ask: Ask) -> list[list[Item]]:
    """The items of each change: `the tee to L, and the mugs to 3` has two."""
    groups: list[list[Item]] = [[]]
    is_complete = False
    for item in (i for i in ask.items if i.is_thing(words) or i.has_values or i.marks):
        is_own = item.has_head or (item.quantity and item.has_variant)
        is_next = item.link in ("and", ",") or (not item.link and item.words and item.quantity)
        if is_complete and is_next and is_own:
            groups.append([])
            is_complete = False
        groups[-1].append(item)
        is_complete |= item.link != "not" and (item.has_values or item.link in _TURNS)
    return groups


def _old_and_new(words: Vocabulary, items: list[Item]) -> tuple[Item, Item]:
    """What a change is about, and what that becomes."""
    turns = (at for at, each in enumerate(items) if at and each.link in _TURNS)
    turn = next((at for at in turns if items[at].has_values or items[at].has_head), 0)
    starts_with_values = turn and items[0].has_values and not items[0].has_head
    if starts_with_values and items[0].article != "the" and items[turn].link == "for":
        turn = 0 if items[turn].words else turn  # `L for the tee`
    olds = [each for at, each in enumerate(items) if at < turn or each.link in ("not", "from")]
    old = _joined(words, olds)
    new = _joined(words, [each for each in items if each not in olds])
    new = replace(new, marks=new.marks | old.marks.intersection(_STEPS))
    if turn and items[turn].link == "by":
        new = replace(new, link="by", marks=new.marks if new.marked("fewer") else {"more"})
    elif new.has_values and any(each.link == "to" for each in items):
        new.marks -= {"more", "fewer"}
    if old.marked("some") or (old.quantity and old.words and new.has_variant):
        new = replace(new, quantity=new.quantity or old.quantity or 1, marks=new.marks | {"some"})
    is_name = old.may_be_model or old.words
    return replace(old, quantity=None, figure=old.figure if is_name else None), new


def _joined(words: Vocabulary, items: Sequence[Item]) -> Item:
    head = next((each for each in items if each.has_head and each.is_thing(words)), None)
    article = next((each.article for each in items if each.has_values), "")
    return reduce(Item.with_values_of, items, head or Item(article=article))


def _line_and_replacement(
    state: State, old: Item, new: Item, lines: list[Line]
) -> tuple[Meant, Meant | None]:
    """The line to change, and the product to put in its place if another is named."""
    found = held(state, old, lines)
    if new.marked("all", "both") and not (old.has_head or new.has_head or new.has_variant):
        return Meant(old, among(lines, state.notes.added) or lines), None  # `3 of each`
    is_counted_variant = new.article == "the" and new.quantity and new.has_variant
    if is_counted_variant and not old.has_variant and (same := held(state, new, lines)).sure:
        found = same  # `2 of the black`
    is_model = new.may_be_model or (new.article == "the" and new.marked("bigger", "smaller"))
    others = meant(state, new, found.sure) if new.has_head or is_model else Meant(new)
    if not new.has_head and not (others.item.has_head or skus_of(others.sure) - skus_of(lines)):
        fitting = [e for e in found.candidates if state.words.comes_in(e.sku, new.size, new.option)]
        is_clear = new.has_variant and (len(fitting) == 1 or new.marked("all", "both"))
        return Meant(old, fitting) if is_clear and not old.has_head else found, None
    named = held(state, others.item.without_variant(), lines)
    is_told_which = old.has_head or old.figure or old.has_variant
    if named.lines and skus_of(others.sure) <= skus_of(named.lines):  # `make the mugs 3`
        if not is_told_which:
            return named, None
        if skus_of(found.lines) <= skus_of(named.lines):
            return found, None
    kin = [e for e in lines if any(state.words.are_kin(e.sku, o.sku) for o in others.lines)]
    if is_told_which:  # `the pack` may be a daypack, if a daypack is to replace it.
        is_loosely_named = not found.lines and not old.is_named(state.words)
        return Meant.one_of(old, kin) if is_loosely_named else found, others
    at_hand = among(among(found.sure, state.notes.focus), [*state.notes.added, *state.draft])
    likely = [line for line in kin if line in found.sure] or kin or at_hand
    return Meant.one_of(old, likely), others


def _changed(words: Vocabulary, new: Item, others: Meant | None, line: Line) -> list[Line]:
    if others:
        swaps = [_swapped(words, others.item, line, e) for e in others.lines if e.sku != line.sku]
        return [line] if not swaps else swaps if others.sure else [Line(choices=swaps)]
    wish = _altered(words, new, line)
    if not (new.marked("some") and new.has_variant and wish.quantity < line.quantity):
        return [wish]
    if line.was:  # `make one of them L`
        return [wish.changed(was=line.was.changed(quantity=wish.quantity))]
    return [wish, line.changed(quantity=line.quantity - wish.quantity)]


def _altered(words: Vocabulary, new: Item, line: Line) -> Line:
    new, sizes = settled(words, new, line.sku), words.sizes_of(line.sku)
    size, count = new.size if sizes else None, new.quantity
    if new.marked("bigger", "smaller") and line.size in sizes and not size:
        place = sizes.index(line.size) + (1 if new.marked("bigger") else -1)
        size, count = sizes[place] if 0 <= place < len(sizes) else None, None
    elif new.marked("double", "half"):
        count = 2 * line.quantity if new.marked("double") else max(1, line.quantity // 2)
    elif (new.marked("more", "fewer") or (count and new.marked("off"))) and not new.has_variant:
        count = line.quantity + (count or 1) * (-1 if new.marked("fewer", "off") else 1)
    elif count is None and new.marked("one") and not (new.has_variant or new.has_head):
        count = 1
    option = new.option if words.option_name(line.sku) else None
    quantity = line.quantity if count is None or count < 0 else int(count)
    return line.changed(size=size or line.size, option=option or line.option, quantity=quantity)


def _swapped(words: Vocabulary, new: Item, line: Line, product: Line) -> Line:
    """It keeps the quantity, and the size and colour where the new product has them."""
    size = line.size if words.comes_in(product.sku, line.size) else None
    option = line.option if words.comes_in(product.sku, None, line.option) else None
    swap = line.changed(sku=product.sku, name=product.name, size=size, option=option, question="")
    return _altered(words, replace(new, marks=set()), swap)


def _nothing_to_change(state: State, ask: Ask, new: Item, lines: list[Line]) -> str:
    """`the Pro instead`, of something that was only looked at, replaces nothing."""
    if ask.is_command and (lines or not state.notes.search):
        return not_held(state, ask, lines)
    if (new.has_head or new.has_values) and meant(state, new).sure:
        ask.things = [item for item in ask.things if item.link != "not"]
        ask.is_command, ask.is_sure = False, ask.is_sure and new.has_head
        return ask.pass_to("add")
    return ask.pass_to("search" if new.words or new.has_variant or ask.prices.budget else "remark")
