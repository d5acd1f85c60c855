"""What follows an addition: another size, colour, number or product, one more, or none at all.

People word these in endless ways, so this reads no grammar. It sets aside what they turn down, and
looks at the sizes, colours, figures and names that are left. With any it cannot place, it passes.
"""

import re
from dataclasses import dataclass, replace

from jeolai_core.models.planner.clauses import parts
from jeolai_core.models.planner.criteria import CHEAPER
from jeolai_core.models.planner.intents.cart import alter, held_now
from jeolai_core.models.planner.intents.wishes import carry_out, line_wish
from jeolai_core.models.planner.items import LETTER_SIZE, Item, read_item
from jeolai_core.models.planner.notes import Seen, Wish
from jeolai_core.models.planner.references import is_variant, meant, name_in
from jeolai_core.models.planner.state import PlannerState
from jeolai_core.models.planner.text import FILLER, NUMBER_WORD, has, key, plain, without
from jeolai_core.models.planner.wording import label

_REPLACES = (
    r"instead|meant?(?! to)|wrong|mistake|rather|switch|swap|changed?|replace|upgrade|downgrade"
    r"|(?:scratch|scrap|forget|cancel) that|make (?:it|that|them|those)|asked for"
)
_CORRECTS = (
    rf"{_REPLACES}|meant|my bad|second thoughts?|typo|should (?:be|have)|supposed to|i said|too \w+"
)
_HESITATES = (
    r"actually|no|nope|nah|not|sorry|oops|whoops|wait|better|prefer|wanted|hang on|over budget"
)
_MUSES = r"favou?rite|(?:looks?|seems?|is) (?:nice|good|great|cool|interesting)|i love"
_COUNTS = r"only|just|enough|plenty|need|will do|back to|down to|up to|total"
_AS_WELL = r"too(?= [,.?]| please|$)|also|as well|forgot"
_ONE_MORE = r"same again|the same (?:in|but|for)|for (?:my|our) \w+|^and|^plus|add|put|throw in"
_REGRETS = (
    r"never mind|(?:scratch|scrap|forget|cancel|undo|nix|strike) (?:that|it|those|them)"
    r"|changed my mind|by (?:mistake|accident)|(?:a|my) mistake|take (?:that|it) back|just kidding"
    r"|not (?:\w+ ){0,2}(?:need|needing|want|like|afford|buy|take)"
    r" (?:it|that|them|those|this|one|any)"
    r"(?=$| (?:[,.]|any ?more|one|after|now|actually|though|thanks|sorry|then))"
    r"|^cancel$|neither|without (?:it|them|that)|not what i|not (?:that|this) one$"
    r"|not for me|no longer|an accident|get rid$"
    r"|did not mean to|i will pass|already (?:have|own|got) (?:one|it|that|those|them|some)"
)
_COMMANDS = (
    r"(?:change|make|set|update|switch|swap|replace|exchange) (?:the|my) (?!size|color|quantity)\S+"
    r"|remove|delete|drop(?! (?:it |that )?(?:down )?to)|ditch|lose|rid|out|off|keep|by \S+"
    r"|another|more(?! [a-z])|(?:\d+|one|two|three|some) more|less|fewer|minus|subtract"
    r"|if|unless|later|or|both|all|each|double|return|for the \S+"
)
"""These say exactly what to do, or that nothing is to be done yet. The other intents read them."""
_NEXT = r"(?= (?:i|we|make|give|go|get|just|only|need|it should)\b|$)"
_TURNED_DOWN = (
    r"^.*? (?:is|are|was|be|looks?|runs?) (?:\w+ )?(?:too|not|wrong|a bit|a little|a mistake) ?\S*"
    rf"|(?:not(?: (?:want|need))?|instead of|rather than|hate|wrong|from)\b.*?{_NEXT}|too \S+"
    rf"|(?:am|are|there is|have|has) (?:\d+|{NUMBER_WORD})(?: of us| people| kids)"
)
_OUGHT = r"(?<=\S) (?:should|needs? to|has to|have to) be (?:(an? |in |(?!\d))|(?=\d))"
_VERDICT = (
    r" (?:would|will|is|are|should|might|sounds?|fits?|looks?|seems?|suits?|so|after all)\b.*"
)
_CHATTER = frozenset(
    "down back fit total enough plenty hers his version sorry oops wait definitely".split()  # noqa: SIM905
)
_STEP = r"(?:(?:half an?|a half|one|a) )?"
_SIZE_UP = rf"{_STEP}sizes? (?:up|bigger|larger)|up {_STEP}size|(?:bigger|larger) size"
_SIZE_DOWN = rf"{_STEP}sizes? (?:down|smaller)|down {_STEP}size|smaller size"
_BEFORE_A_COUNT = (
    r"to|just|only|needs?|wants?|it|make that|with|get|take|do|meant?|said|for|be|make"
)


@dataclass(frozen=True, slots=True)
class Tone:
    """How surely a message goes back on the last one. Each of the first three implies the next."""

    replaces: bool
    corrects: bool
    hesitates: bool
    adds: bool

    @classmethod
    def of(cls, message: str) -> "Tone":
        corrects = has(_CORRECTS, message)
        adds = has(_AS_WELL, message) or (has(_ONE_MORE, message) and not corrects)
        return cls(has(_REPLACES, message), corrects, corrects or has(_HESITATES, message), adds)


def reconsider(state: PlannerState, said: str) -> str | None:
    notes = state.notes
    if not notes.added or state.inherited or any(not wish.offered for wish in notes.open):
        return None
    new = None if has(_COMMANDS, without(_REGRETS, said)) else _wanted(state, said)
    if new == Item("") and state.follows_add and _regrets_all(state, said):
        return _taken_back(state, *notes.added)
    line = new and _line_meant(state, new)
    if not new or not line:
        return None
    tone = Tone.of(plain(state.message))
    if has(_MUSES, said) and not tone.corrects:
        return None
    if new.name and state.words.comes_in(line.sku, new.name):
        new = replace(new, name="", size=new.name)
    if other := _other_product(state, new, line):
        is_swap = tone.hesitates and _is_alike(state, other, line)
        is_swap |= tone.replaces and state.follows_add
        new = replace(new, name=other.sku.lower(), whole=other.sku.lower())
        return _altered(state, line, new, said) if is_swap and not tone.adds else None
    if new == Item("") and notes.open and has("swap|switch|instead", said):
        return _take_offer(state, line, notes.open[0])
    is_in_hand = line.sku in {each.sku for each in notes.focus}
    is_about_it = state.words.describes(new.name, line.sku) if new.name else is_in_hand
    return _same_product(state, line, new, said, tone) if is_about_it else None


def _same_product(state: PlannerState, line: Seen, new: Item, said: str, tone: Tone) -> str | None:
    if new.name and re.fullmatch(rf"no {re.escape(new.name)}s?", said):
        return _taken_back(state, line)
    new = replace(new, name="", size=new.size or _next_size(state, line, said))
    if tone.adds:
        return _one_more(state, line, new) if new.has_variant or new.quantity else None
    if new.has_variant and not is_variant(line, new):
        return _altered(state, line, new, said) if tone.hesitates or state.follows_add else None
    if new.quantity:
        # A bare figure after a numbered list is a place in it.
        is_no_place = state.follows_add and line.sku not in {each.sku for each in state.notes.shown}
        is_count = tone.hesitates or is_no_place or has(_COUNTS, said)
        return _altered(state, line, new, said) if is_count else None
    return None if new.has_variant else _nothing_named(state, line, said)


def _take_offer(state: PlannerState, line: Seen, offer: Wish) -> str | None:
    """`Do you have it in white?`, and then `yes, swap it`."""
    if not offer.product or not _is_alike(state, offer.product, line):
        return None
    name = "" if offer.product.sku == line.sku else offer.product.sku.lower()
    return _altered(state, line, Item(name, name, None, offer.size, offer.option), "")


def _nothing_named(state: PlannerState, line: Seen, said: str) -> str | None:
    if not state.follows_add or has(CHEAPER, said) or not has(_CORRECTS, said):
        return None
    state.unsettled = state.notes.just_added = True
    return f"What shall I change about the {label(line)}? Tell me what you want, or “remove it”."


def _regrets_all(state: PlannerState, said: str) -> bool:
    """`I don't need it`, where `I don't need that stove` is about one thing of several."""
    rest = without(_REGRETS, said).split()
    return has(_REGRETS, said) and not any(_is_telling(state, rest, at) for at in range(len(rest)))


def _taken_back(state: PlannerState, *lines: Seen) -> str:
    return carry_out(state, [line_wish("remove", line, line.quantity) for line in lines])


def _wanted(state: PlannerState, said: str) -> Item | None:
    """All that is asked for, as one item. None if that takes two."""
    items = []
    for part in parts(said, state.words):
        part = re.sub(_OUGHT, lambda found: " x " if found[1] is None else " in ", part)
        kept = without(f"{_SIZE_UP}|{_SIZE_DOWN}|{_REGRETS}", without(_TURNED_DOWN, part)).split()
        start = next((at for at in range(len(kept)) if _is_telling(state, kept, at)), len(kept))
        text = without("sorry|oops", re.sub(_VERDICT, "", " ".join(kept[start:])))
        article = "the " * (kept[start - 1 : start] == ["the"] and text[:1].isdigit())
        item = read_item(article + text, state.words)
        name = " ".join(w for w in name_in(item.name).split() if w not in FILLER | _CHATTER)
        items.append(replace(item, name=name))
        if name and any(each.quantity or each.has_variant for each in items[:-1]):
            return None  # `make it 3 and add a stove`
    fields = {}
    for field in ("name", "quantity", "size", "option"):
        values = {value for each in items if (value := getattr(each, field))}
        if len(values) > 1:
            return None
        fields[field] = values.pop() if values else getattr(Item(""), field)
    return Item(**fields, whole=fields["name"])


def _is_telling(state: PlannerState, said: list[str], at: int) -> bool:
    """A word that may start a size, a colour, a count or a name. What comes before is talk."""
    word, words = said[at], state.words
    before = " ".join(said[max(0, at - 2) : at])
    if word == "one":
        return not before or has(rf"(?:{_BEFORE_A_COUNT})$", before)
    if has("(?:i|we|he|she|they)$", before):
        return False  # a verb, as in `I layer a lot`
    if word == "size" or has(rf"x?\d\S*|{NUMBER_WORD}|{LETTER_SIZE}|couple|extra", word):
        return True
    if said[at + 1 : at + 2] in (["one"], ["ones"], ["version"]) and word not in FILLER:
        return True
    is_listed = word in words.sizes or key(word) in words.colours or key(word) in words.name_words
    return is_listed and word not in FILLER | _CHATTER


def _line_meant(state: PlannerState, new: Item) -> Seen | None:
    """Of several lines that were added together, the only one that this can be about."""
    lines, words = state.notes.added, state.words
    if len(lines) > 1 and new.name:
        lines = [
            line
            for line in lines
            if words.describes(new.name, line.sku)
            or ((other := _other_product(state, new, line)) and _is_alike(state, other, line))
        ]
    elif len(lines) > 1 and new.has_variant:
        lines = [line for line in lines if words.comes_in(line.sku, new.size, new.option)]
    return lines[0] if len(lines) == 1 else None


def _other_product(state: PlannerState, new: Item, line: Seen) -> Seen | None:
    """`the Pro`, after a Stormline, is the Stormline Pro."""
    if not new.name:
        return None
    words, family = state.words, line.name.split()[0].lower()
    for name in (new.name, f"{family} {new.name}"):
        found = meant(state, replace(new, name=name, whole=name)).products
        if len(found) == 1 and not name.isdecimal():
            return found[0] if found[0].sku != line.sku else None
    fitting = [each for each in words.family(family) if words.describes(new.name, each.sku)]
    is_other = len(fitting) == 1 and fitting[0].sku != line.sku
    return Seen(sku=fitting[0].sku, name=fitting[0].name) if is_other else None


def _is_alike(state: PlannerState, one: Seen, other: Seen) -> bool:
    """On one shelf, or with a word of the name in common."""
    first, second = state.words.product(one.sku), state.words.product(other.sku)
    if first and second and first.subcategory and first.subcategory == second.subcategory:
        return True
    ours, theirs = key(one.name).split(), key(other.name).split()
    return ours[:1] == theirs[:1] or ours[-1:] == theirs[-1:]


def _next_size(state: PlannerState, line: Seen, said: str) -> str | None:
    step, product = has(_SIZE_UP, said) - has(_SIZE_DOWN, said), state.words.product(line.sku)
    sizes = list(dict.fromkeys(each.size for each in product.variants)) if product else []
    if line.size and re.fullmatch(r"\d+(?:\.5)?", line.size) and step:
        figure = f"{float(line.size) + step / (2 if has('half', said) else 1):g}"
        if figure in sizes:
            return figure
    at = sizes.index(line.size) + step if step and line.size in sizes else -1
    return sizes[at] if 0 <= at < len(sizes) else None


def _altered(state: PlannerState, line: Seen, new: Item, said: str) -> str | None:
    held = held_now(state, line)
    return alter(state, held, new, said) if held else None


def _one_more(state: PlannerState, line: Seen, new: Item) -> str | None:
    """Someone else's size is asked for, and not taken from the shopper's."""
    if new.quantity and line.size and state.words.comes_in(line.sku, str(new.quantity)):
        return None  # `and a 10` may be a size
    size = new.size or (None if state.notes.wearer else line.size)
    option = new.option or line.option
    return carry_out(state, [Wish(product=line, size=size, option=option, quantity=new.quantity)])
