"""Tells a lasting fact, "I wear a 9", from a passing remark or request, "I'll take a 9"."""

from jeolai_core.base.terms import Category
from jeolai_core.text.clauses import GRAMMAR
from jeolai_core.text.facts.claim import Claim
from jeolai_core.text.facts.parts import Part, parts_of
from jeolai_core.text.facts.policies import SUBJECTS
from jeolai_core.text.facts.whose import relation_of
from jeolai_core.text.facts.wording import WORDS, words_of
from jeolai_core.text.words import singular

_PASSING = WORDS["passing"] | WORDS["pointers"]
_NO_RULE = WORDS["one_case"] | WORDS["purchases"]
_PRACTICES = {*SUBJECTS, *WORDS["policy_words"], "only"}
_SHORTEST_RULE = 3
"""Words. `Free shipping` is a question more often than a rule."""


def category_of(statement: str, is_seller: bool) -> Category | None:
    """The category under which to remember it. None if it is not worth remembering."""
    if is_seller and any(map(_is_house_rule, parts_of(statement, True))):
        return "shop_policy"
    parts = [part for part in parts_of(statement) if not part.is_question]
    words = [word for part in parts for word in words_of(part.text)]
    if WORDS["purchases"].found_in(words) and WORDS["verdicts"].found_in(words):
        return "feedback"
    is_for_me = words[:1] == ["no"] and words[-2:] == ["for", "me"]
    personal = (part for part in parts if is_for_me or _is_personal(part))
    return next(filter(None, map(_category, personal)), None)


def _is_personal(part: Part) -> bool:
    """`Size 9 boots` is a search, and `boots for my wife` too."""
    if part.whose:
        is_known = any(map(relation_of, part.whose.split()))
        return is_known and part.words[0] == "my" and "for" not in words_of(part.text)[:2]
    if WORDS["updates"].at(part.words):  # `Change my jacket to L` is about the cart.
        return part.has_subject and ("size" in part.words or not part.says("size"))
    is_own = WORDS["speaker"].found_in(part.words) or part.words[:2] == ("call", "me")
    return is_own and not GRAMMAR["imperatives"].at(part.words)


def _category(part: Part) -> Category | None:
    words = WORDS["not_passing"].without(part.words)
    if _PASSING.found_in(words) and not any(map(_is_profile, part.claims)):
        return None
    if part.says("size") or WORDS["fit"].found_in(words):
        return "size_fit"
    if "1" in words and part.says("liking"):  # I like the blue one.
        return None
    if part.says("liking") or WORDS["diets"].found_in(words):
        return "preference"
    if any(map(_is_profile, part.claims)) or WORDS["traits"].found_in(words):
        return "profile"
    return None


def _is_profile(claim: Claim) -> bool:
    """A budget belongs to the search at hand, and "my jacket is from Norrvik" to the jacket."""
    is_own = claim.kind == "detail" and claim.scope <= {*claim.value.split()}
    return is_own and claim.topic != "budget" and not claim.topic.startswith("favorite")


def _is_house_rule(part: Part) -> bool:
    """It sets a term, or says what `we` do. A single customer's case is no rule."""
    words = [singular(word) for word in part.words[WORDS["updates"].skip(part.words) :]]
    if part.is_question or len(words) < _SHORTEST_RULE or _NO_RULE.found_in(words):
        return False
    if GRAMMAR["imperatives"].at(words) or words[0] in ("i", "do"):
        return False
    sets_a_term = any(claim.measure and claim.value not in ("", "yes") for claim in part.claims)
    if words[0] not in ("we", "our", "my"):
        return sets_a_term and bool(SUBJECTS.keys() & {*words[: _SHORTEST_RULE + 1]})
    is_a_practice = bool(part.claims) and words[0] == "we" and words[1] in _PRACTICES
    is_named = WORDS["house_rules"].found_in(words) and len(words) > _SHORTEST_RULE
    return sets_a_term or is_a_practice or is_named
