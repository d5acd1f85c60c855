"""Keeping what people say of themselves, and telling them what is kept."""

from collections.abc import Sequence
from dataclasses import replace

from jeolai_core.base.terms import Category
from jeolai_core.guard.secrets.kinds import LABELS
from jeolai_core.models.planner import draft
from jeolai_core.models.planner.asks import Ask
from jeolai_core.models.planner.intents.held import held
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.vocabulary import FILLER, WORDS
from jeolai_core.models.planner.wording import quoted, sentences, trouble
from jeolai_core.text import Clause, read
from jeolai_core.text.facts import category_of
from jeolai_core.text.words import stem

MOST_FACTS = 6


def note_fact(state: State, ask: Ask) -> None:
    """If the clause tells a lasting fact, that is its intent."""
    clause, core = ask.clause, ask.clause.core
    order = 0 if WORDS["not_to_remember"].at(core) else WORDS["remember"].at(core)
    is_told = not clause.conditional and (clause.polite or not clause.question)
    if not (order or (is_told and "remember_fact" in state.tools)):
        return
    fact = _corrected(state, ask) or _typed_from(clause, len(clause.lead_in) + order)
    category = category_of(fact, state.is_seller) or (_unknown(state, fact) if order else None)
    is_unwanted = WORDS["unwilling"].found_in(read(state.message).words)
    if category and not is_unwanted and (order or not _is_about_the_cart(state, ask)):
        ask.intent, ask.fact = "fact", (fact, category)


def keep(state: State, asks: Sequence[Ask]) -> str:
    facts = dict(ask.fact for ask in asks if ask.fact)
    if len(facts) > MOST_FACTS:
        return f"I have remembered none of that. Tell me at most {MOST_FACTS} things at once."
    if facts:
        state.gists.append("remember that")
    calls = [("remember_fact", {"fact": fact, "category": kind}) for fact, kind in facts.items()]
    results = state.call_all(calls)
    kept = [result["remembered"]["fact"] for result in results if "remembered" in result]
    gone = [old["fact"] for result in results for old in result.get("superseded", ())]
    state.facts = [*kept[::-1], *(each for each in state.facts if each not in gone)]
    state.notes.size_fact = next((each for each in kept if facts.get(each) == "size_fit"), "")
    refusals = (f"I have not saved that. {trouble(each)}" for each in results if "error" in each)
    return sentences(
        f"I will remember {quoted(kept)}." if kept else "",
        f"That replaces {quoted(gone)}." if gone else "",
        *dict.fromkeys(refusals),
    )


def recall(state: State, ask: Ask) -> str:
    """Asked for a shoe size, it does not tell the shirt size."""
    said = WORDS["asks_memory"].without(ask.clause.core)
    is_size, about = "size" in map(stem, said), [word for word in said if word not in FILLER]
    result = state.call("search_memory", query=" ".join([*about, "size"] if is_size else about))
    if "error" in result:
        return trouble(result)
    facts = [e["fact"] for e in result["memories"] if not is_size or e["category"] == "size_fit"]
    fitting = [fact for fact in facts if {*map(stem, about)} & {*map(stem, read(fact).words)}]
    if not facts:
        subject = "that" if about or is_size else "you"
        return f"I remember nothing about {subject} yet. Tell me, and I will."
    return "You told me:\n\n" + "\n".join(f"“{fact}”" for fact in fitting or facts)


def forget(_state: State, _ask: Ask) -> str:
    return (
        "I can't delete a fact myself. You can, in the list of what is remembered. "
        "Or tell me what is true now, and that replaces it."
    )


def _corrected(state: State, ask: Ask) -> str:
    """`Sorry, 9`, straight after `my shoe size is 8`, is `my shoe size is 9`."""
    old = [each for each in read(state.size_fact).spans if each.kind in ("size", "number")]
    new = [each for each in ask.clause.spans if each.kind in ("size", "number")]
    is_correction = WORDS["correcting"].found_in(ask.clause.lead_in) and not ask.has_words
    if not (is_correction and len(old) == len(new) == 1) or ask.clause.whom:
        return ""
    size = state.message[new[0].start : new[0].end]
    return state.size_fact[: old[0].start] + size + state.size_fact[old[0].end :]


def _unknown(state: State, fact: str) -> Category | None:
    """They said to remember it. A secret goes to the tool too, which refuses it and says why."""
    if any(label in fact for label in LABELS.values()):
        return "profile"
    has_content = not FILLER.issuperset(read(fact).words)
    return None if not has_content else "shop_policy" if state.is_seller else "profile"


def _is_about_the_cart(state: State, ask: Ask) -> bool:
    """`Change my jacket size to L` is, if there is a jacket in it."""
    if not state.has_cart or not ask.is_sure:
        return False
    if ask.intent == "change" and ask.things and not ask.clause.whom:
        subject = replace(ask.things[0], size=None, figure=None)
        return bool(held(state, subject, draft.lines(state)).lines)
    return ask.intent in ("add", "remove") and any(i.is_named(state.words) for i in ask.things)


def _typed_from(clause: Clause, first: int) -> str:
    """The clause as it was typed, from this word on and without a closing `by the way`."""
    tokens = [each for each in clause.tokens if each.is_word]
    tokens = tokens[first : len(tokens) - WORDS["closing"].before(clause.words, len(tokens))]
    if not tokens:
        return ""
    start, end = tokens[0].start - clause.start, tokens[-1].end - clause.start
    # A mask keeps its brackets.
    start -= clause.text[:start].endswith("[")
    end += clause.text[end:].startswith(("]", "%"))
    return clause.text[start:end]
