"""What a message tells of its writer, apart from what it asks. A fact keeps their own spelling."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from jeolai_core.base.terms import Category
from jeolai_core.guard.secrets.kinds import LABELS
from jeolai_core.models.planner.clauses import bare
from jeolai_core.models.planner.person import sizes_said
from jeolai_core.models.planner.text import has, plain
from jeolai_core.text.clauses import RELATIONS
from jeolai_core.text.facts.parts import parts_of
from jeolai_core.text.facts.policies import SUBJECTS
from jeolai_core.text.facts.wording import words_of as fact_words
from jeolai_core.text.words import singular

_JOINT = re.compile(
    r"([.!?;]+(?:\s+|$)|\n+|,\s+(?:(?:and|but|so)\s)?|\s(?:and(?! a half)|but|so|[-–—])\s"
    r"|(?<!remember)\s(?=(?:what|show me|find me|(?:do|can|could) you|i need|i want)\b))",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"(?:(?:oh|ok|okay|also|and|actually|btw|by the way|fyi|just|please|hi|hello|hey|sorry"
    r"|(?:can|could|will|would) you|i(?: want| need| would like|['’]d like) you to)\W+)*+",
    re.IGNORECASE,
)
_KEEP_THIS = re.compile(
    r"(?:remember|note(?= that|:| my| down| i)(?: down)?|(?:keep|bear) in mind|make a note"
    r"|(?:do not|don['’]?t) forget|for future reference|(?:save|store)(?= my| our| that| this))"
    r"(?! (?:to|when|what|where|how|me|the|it)\b)(?: that| this)?(?:\W+|$)",
    re.IGNORECASE,
)
_UNWILLING = r"(?:do not|never|no need to) (?:remember|save|store|keep|note)"
_OF_ONESELF = r"^(?:i|we|my|our|call me|toi|minh|ten toi)"
_ASKS = (
    r"^(?:what|which|where|when|why|how|who|do|does|can|could|should|is|are|any|anything|got"
    r"|need|looking|recommend|suggest)|needs?|wants?|(?:i|we) (?:would|will)"
    r"|(?:am|is|are) (?:looking|after|shopping|buying|interested)"
)
_FEELS = (
    r"^(?:i|we|my \w+|toi) (?:(?:really|just|absolutely|also|now|usually|always|generally|only"
    r"|much|do|does|not|no longer|never|am|is|a|big|huge|rat|khong) )*"
    r"(?:(?:like|love|adore|enjoy|prefer|hate|dislike|detest|avoid)s?|can not stand|fan of"
    r"|allergic to|(?<=never )(?:wear|buy)|thich|ghet) "
    r"(?!(?:the|this|that|it|them|these|those|both|how|what|you|your|number|not)\b|#|\d"
    r"|to (?:see|add|buy|order|pay|check|know|get|have|wait|keep)\b)(?!.*\bones?\b)\S+"
    r"|^my (?:least )?favou?rite (?:\S+ ){1,2}(?:is|are) (?!the|this|that|number)\S+"
    r"|^(?:i am|we are) (?:an? )?(?:vegan|vegetarian)"
)
_AVERSE = r"hates?|dislikes?|detests?|avoids?|not|no longer|never|allergic|least|ghet|khong"
_FIT = (
    r"(?:wide|narrow|flat|big|small) (?:feet|foot|hands)|high arches|(?:long|short) (?:arms|legs)"
)
_WEARS = (
    r"wears?|mac|mang|(?:usually|always|normally) \w+|takes? .* in|sizes? (?:\S+ ){0,2}(?:is|are)"
    r"|(?:am|is|are) (?:now |actually |really )?(?:an? (?:\w+ )?)?(?:size|us|uk|eu|\d\S*|x*[sml]"
    r"|small|medium|large)"
)
_EMPTY = r"^for|^\S+$|^(?:my|our)(?: [a-z]+){1,2}(?: for .*)?$"
_BOUGHT = r"(?:i|we) (?:bought|ordered|got|returned|received)|my (?:last|previous) \w+"
_VERDICT = (
    r"too (?:tight|loose|small|big|large|narrow|wide|long|short|heavy)|(?:ran|runs?) (?:small|large"
    r"|big|narrow)|leak(?:ed|s)|broke|fell apart|ripped|(?:un)?comfortable|blisters|loved|hated"
    r"|(?:was|were|is|are|fit|fits) (?:great|perfect|perfectly|excellent|terrible|awful)"
)
_HOUSE_RULE = (
    r"^(?:our|my (?:shop|store|\w+ policy|policy)|we|from now on|(?:update|set) (?:our|my))"
)
_RULED = r"within|days?|weeks?|months?|years?|free|accepted|allowed|final|fee|costs?|only|\d+%"
_STATES = r"is|are|must|can|takes?|costs?|lasts?|^no|^free"


@dataclass(frozen=True, slots=True)
class Piece:
    typed: str
    """With the joint that follows it, so that the pieces add up to the message."""
    fact: str = ""
    category: Category | None = None
    """None for a piece that tells nothing to keep."""
    asked_for: bool = False
    """They said to remember it."""

    @property
    def is_aversion(self) -> bool:
        return self.category == "preference" and has(_AVERSE, plain(self.fact))


def read_pieces(message: str, is_seller: bool, opens: Callable[[str], bool]) -> list[Piece]:
    """`opens` knows the start of a request. Other words go on with the fact before them."""
    if has(_UNWILLING, plain(message)):
        return [Piece(message)]
    pieces: list[Piece] = []
    last_joint = "."
    for words, joint in _parted(message):
        last = pieces[-1] if pieces else Piece("")
        piece = _read(words, joint, is_seller, last.asked_for and not last.fact)
        text = bare(plain(words))
        is_request = has(_ASKS, text) or "?" in joint or not text
        # `Returns are free and shipping is not` names the shop's terms, and asks for none.
        is_request |= opens(text) and not (is_seller and {*words_of(text)} & SUBJECTS.keys())
        same_sentence = not re.match(r"[.!?;\n]", last_joint)
        if last.fact and same_sentence and not piece.category and not is_request:
            fact = last.fact + last_joint + words
            pieces[-1] = replace(last, typed=last.typed + piece.typed, fact=fact)
        else:
            pieces.append(piece)
        last_joint = joint
    return pieces


def _parted(message: str) -> Iterator[tuple[str, str]]:
    parts = _JOINT.split(message)
    return zip(parts[::2], [*parts[1::2], ""], strict=True)


def _read(words: str, joint: str, is_seller: bool, asked_for: bool) -> Piece:
    lead_in = _LEAD_IN.match(words)
    fact = words[lead_in.end() if lead_in else 0 :]
    if told := _KEEP_THIS.match(fact):
        fact, asked_for = fact[told.end() :], True
    fact = re.sub(r"\s(?:please|thanks|thank you)$", "", fact.strip(), flags=re.IGNORECASE)
    if not fact or ("?" in joint and not asked_for):
        return Piece(words + joint, asked_for=bool(told))
    category = _seller_s(fact) if is_seller else None
    category = category or _buyer_s(fact)
    # `Remember my size` and `save this for later` hold nothing to keep.
    if asked_for and not category and (_holds_secret(fact) or not has(_EMPTY, plain(fact))):
        category = "shop_policy" if is_seller and not _holds_secret(fact) else "profile"
    return Piece(words + joint, fact if category else "", category, asked_for and bool(category))


def _buyer_s(fact: str) -> Category | None:
    text = plain(fact)
    if has(_ASKS, text):
        return None
    if has(_BOUGHT, text) and has(_VERDICT, text):
        return "feedback"
    if not has(_OF_ONESELF, text):
        return None
    if _holds_secret(fact):
        return "profile"
    # `I'll take a 9` and `I like the boots in size 9` are orders for now, and no lasting size.
    is_lasting = has(_WEARS, text) and not has(r"the|it|this|that|\d (?:foot|ft)", text)
    if (is_lasting and sizes_said(fact)) or has(_FIT, text):
        return "size_fit"
    if has(_FEELS, text):
        return "preference"
    # A budget belongs to the search at hand, and `I have 200 dollars` counts no family.
    topics = {c.topic for each in parts_of(fact) for c in each.claims if c.kind == "detail"}
    counts = {each for each in topics if each.startswith("number of ")}
    is_family = any(each.split()[-1] in {*RELATIONS, "kid"} for each in counts)
    topics -= {"budget"} if has("^(?:i|we)|home ?town|que", text) else {"budget", "origin"}
    is_detail = topics - counts and not has("prefer|favou?rite|like", text)
    return "profile" if is_detail or is_family else None


def _seller_s(fact: str) -> Category | None:
    text, words = plain(fact), words_of(fact)
    if has(_ASKS, text) or has(r"(?:an?|the|this|one|our|my) (?:customer|buyer|client)s?", text):
        return None
    if has(_HOUSE_RULE, text):
        is_rule = {*words} & {*SUBJECTS, "policy"} or has("from now on|always|never", text)
        is_rule = is_rule and not has(r"got|received|had|\w+ (?:an?|the|it|this) order", text)
        return "shop_policy" if is_rule and len(words) > 3 else None
    is_terms = {*words[:4]} & SUBJECTS.keys() and has(_RULED, text) and has(_STATES, text)
    return "shop_policy" if is_terms and not has("^(?:show|tell|write|draft|i)", text) else None


def words_of(text: str) -> list[str]:
    return [singular(word) for word in fact_words(text)]


def _holds_secret(fact: str) -> bool:
    return any(label in fact for label in LABELS.values())
