"""Keeping what people say of themselves, and telling them what is kept."""

from collections.abc import Sequence

from jeolai_core.base.messages import Json
from jeolai_core.models.planner.clauses import Clause, bare
from jeolai_core.models.planner.person import NOBODY, sizes_said, wearer_in
from jeolai_core.models.planner.state import PlannerState
from jeolai_core.models.planner.statements import Piece
from jeolai_core.models.planner.text import content, has, key, plain, without
from jeolai_core.models.planner.wording import series, trouble
from jeolai_core.text.facts.sizes import FAMILY, garment_of
from jeolai_core.text.facts.wording import words_of

MOST_FACTS = 6
_DETAIL = (
    r"sizes?|name|address|city|email|phone(?: number)?|birthday|age|height|preferences?|profile"
    r"|favou?rite(?: \w+)?"
)
RECALL = (
    r"^(?:what (?:else )?)?(?:do|did) you (?:still )?(?:remember|recall)|know about me"
    r"|what (?:have|did) you (?:got )?(?:saved?|stored?|remembered|noted?)"
    r"|^(?:remember|remind me(?: of)?) (?:my|what)"
    r"|what (?:did|have) i (?:say|said|tell|told)|(?:my|your) memor(?:y|ies)(?! card| foam)"
    rf"|^(?:what (?:is|are|was)|do you know|tell me|show(?: me)?) my (?:\w+ ){{0,2}}(?:{_DETAIL})"
    r"|^what (?:\w+ )?size (?:\w+ )?(?:am i|do i (?:wear|take|have))|^where do i live|^who am i$"
    r"|^(?:what|which) (?:\w+ )?do i (?:like|love|hate|prefer|dislike)"
)
FORGET = (
    rf"^(?:forget|delete|erase) (?:that i|what (?:i|you)|everything (?:about|you|i)|about me"
    rf"|my (?:\w+ )?(?:{_DETAIL}|memory|memories))"
)
_ASKING = (
    r"remember|remembered|recall|remind|saved?|stored?|noted?|say|said|told|memory|memories|far"
)


def keep(state: PlannerState, pieces: Sequence[Piece]) -> str:
    facts = list({each.fact: each for each in pieces if each.category}.values())
    if "remember_fact" not in state.tools:
        return "Sorry, I am not allowed to remember things here."
    if len(facts) > MOST_FACTS:
        return (
            f"I have remembered none of that. Please tell me at most {MOST_FACTS} things at once."
        )
    calls = [("remember_fact", {"fact": each.fact, "category": each.category}) for each in facts]
    results = state.call_all(calls)
    kept = [result["remembered"]["fact"] for result in results if "remembered" in result]
    gone = [old["fact"] for result in results for old in result.get("superseded", ())]
    state.person.facts[:] = [
        *kept[::-1],
        *(each for each in state.person.facts if each not in gone),
    ]
    told = [f"I will remember {_quoted(kept)}."] * bool(kept)
    told += [f"That replaces {_quoted(gone)}."] * bool(gone)
    told += [f"I have not saved that. {trouble(each)}" for each in results if "error" in each]
    return " ".join(dict.fromkeys(told))


def still_to_answer(state: PlannerState, pieces: Sequence[Piece]) -> str:
    """The message without its facts, except for those that also say what is wanted now."""
    asked = "".join(each.typed for each in pieces if not (each.category or each.asked_for))
    request = bare(plain(asked).strip(" ,.?"))
    kept = (_as_request(state, each, request) for each in pieces)
    rest = "".join(kept)
    return rest if bare(plain(rest).strip(" ,.?")) or has("yes|yeah|yep", plain(asked)) else ""


def recall(state: PlannerState, clause: Clause) -> str:
    query = content(without(_ASKING, clause.text))
    is_size = has("sizes?", clause.text)
    query = f"{query} size".strip() if is_size else query or _feeling(clause.text)
    result = state.call("search_memory", query=query)
    if "error" in result:
        return trouble(result)
    facts = [each["fact"] for each in result["memories"] if not is_size or _fits(each, query)]
    if not facts:
        return f"I remember nothing about {'that' if query else 'you'} yet. Tell me, and I will."
    return "You told me:\n\n" + "\n".join(f"“{fact}”" for fact in facts)


def forget(_desk: PlannerState, _: Clause) -> str:
    return (
        "I can't delete a fact myself. You can, in the list of what is remembered. "
        "Or tell me what is true now, and that replaces it."
    )


def _as_request(state: PlannerState, piece: Piece, request: str) -> str:
    """`I'm a 9` may answer a question, and `I love hiking` may be all that a search has."""
    if not piece.category:
        return "" if piece.asked_for else piece.typed
    notes, text, sizes = state.notes, plain(piece.fact), sizes_said(piece.fact)
    if piece.is_aversion:
        return ""
    if request and wearer_in(text) not in ("", NOBODY):
        return piece.typed  # it says whom the request is for
    if piece.category not in ("size_fit", "preference"):
        return ""
    is_asked = any(not wish.offered for wish in notes.open)
    if not sizes:
        names_goods = any(map(state.words.knows, content(without("prefer|enjoy", text)).split()))
        names_kind = state.words.kind_words & {*key(text).split()}
        is_wanted = not piece.asked_for and (request or is_asked or notes.search or names_kind)
        return piece.typed if names_goods and is_wanted else ""
    if not (sizes[0].topic or piece.asked_for):
        return piece.typed if request or notes.open or notes.focus or notes.search else ""
    if request:
        is_vague = has(r"have|got|any|anything|recommend|suggest|options", request)
        return piece.typed if is_vague and not content(request) else ""
    waiting = (state.words.product(wish.product.sku) for wish in notes.open if wish.product)
    size = next(filter(None, (state.usual_size(each) for each in waiting if each)), None)
    return f"size {size}. " if is_asked and size else ""


def _fits(memory: Json, query: str) -> bool:
    """Asked for a shoe size, it does not tell the shirt size."""
    asked, named = (
        {FAMILY[word] for word in map(garment_of, words_of(text)) if word}
        for text in (query, memory["fact"])
    )
    is_size = memory["category"] == "size_fit" or bool(sizes_said(memory["fact"]))
    return is_size and bool(not asked or not named or asked & named)


def _feeling(text: str) -> str:
    return "preference" if has("like|love|prefer", text) else ""


def _quoted(facts: Sequence[str]) -> str:
    return series([f"“{fact}”" for fact in facts])
