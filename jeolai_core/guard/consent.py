"""What a message says about checking out.

Words decide only whether to order or to ask first. Which lines are ordered is decided on records,
in `shop/shown.py`. A wrong "unclear" costs one question and a wrong "request" places an
order, so a request is a listed phrase with nothing but small talk around it.
"""

import re
import unicodedata
from functools import cache
from typing import Literal

Consent = Literal["request", "unclear", "decline", "unrelated"]
"""`unclear` asks for a checkout, but can be read two ways or asks for more besides."""

LONGEST_MESSAGE = 600
"""Characters. A request at the end of a pasted page is not clearly the shopper's own."""

# Accents are kept: without them Vietnamese "đúng" (right) and "đừng" (don't) are one word.
_CLEAR_YES = (
    r"y|(?:hell |heck )?(?:yes+|yeah?)|yep|yup|aye|sure(?: thing)?|absolutely"
    r"|definitely|certainly|of course|(?:all )?correct"
    r"|affirmative|(?:i )?confirm(?:ed| it| that)?|go ahead|go for it|(?:let'?s )?do it|let'?s go"
    r"|please do|proceed|(?:place|buy|order|send|submit) (?:it|them)|that'?s (?:right|correct)"
    r"|i(?:'?m| am) sure|i do|put it through"
    r"|s[ií]|claro|confirmo|confirmar|adelante|de acuerdo|por supuesto|hazlo|sim|pode|sì|confermo"
    r"|oui|vas y|je confirme|d'accord|ja|bestätigen|có|vâng|ừ|đồng ý|dong y|xác nhận|xac nhan|đúng"
    r"|haan|हाँ|हां|да|はい|네|예|是的?|确认|確認"
)
_MILD_YES = (
    r"o?k|okay|alright|all right|(?:sounds|looks|all|that'?s) (?:good|great|right|fine|perfect)"
    r"|(?:that )?works(?: for me)?|vale|dale|được|oke|好的?"
)
_THANKS = (
    r"thanks?(?: you)?(?: (?:so|very) much| a (?:lot|ton)| for (?:all )?(?:the|your) help)?"
    r"|thx|ty|cheers|gracias|merci|danke|c[ảá]m ơn"
)
_POLITE = (
    r"ple+a+se+|pls|plz|kindly|(?:right )?now|rn|right away|asap|then|and|just|for me|again"
    r"|por favor|ahora|ya|agora|s'il (?:vous|te) pla[iî]t|s[tv]p|maintenant|bitte|jetzt|per favore"
    r"|dạ|ạ|nhé(?: shop)?|nha|đi|luôn|ngay|thôi|bây giờ|gi[úù][pm](?: tôi| mình| em)?"
    r"|cho (?:tôi|mình|em)"
)
_DONE = (
    r"(?:no |nope )?(?:that'?s|that is|that'll be|that will be) (?:all|it|everything)"
    r"(?: i need(?:ed)?)?(?: for (?:now|today))?|(?:no |nope )?nothing (?:else|more)"
    r"|i don'?t (?:need|want) anything (?:else|more)|no more questions|done shopping"
    r"|(?:i'?m|i am|we'?re|we are|all) (?:all )?(?:done|set|finished|ready|good)(?: shopping)?"
    r"|wrap (?:it|this) up|that'll do|done|eso es todo|listo|(?:xong|được)(?: rồi)?"
)
_PLEASED = r"great|perfect|cool|nice|good|awesome|excellent|fine|lovely|sweet"
_AGREEING = f"{_DONE}|{_CLEAR_YES}|{_MILD_YES}|{_THANKS}|{_POLITE}|{_PLEASED}"
_SMALL_TALK = f"{_AGREEING}|no thanks|no thank you|hi|hello|hey|yo|so|well|actually|i think"

_WILL_YOU = r"(?:can|could|would|will) (?:you|u)"
_MAY_I = r"(?:can|could|may|shall) (?:i|we)|puedo|podemos"
_WANTING = (
    r"(?:i |we )?(?:want to|wanna|need to|wish to|would like to)|(?:i|we)'?d (?:like|love) to"
    r"|(?:i |we )?(?:want|would like) you to|i'?d like you to|(?:i|we)'ll|(?:i|we) will"
    r"|(?:(?:i'?m|i am|we'?re|we are) (?:now )?)?ready (?:to|for)|let'?s|let (?:me|us)|help me"
    r"|(?:it'?s )?time to|(?:you|we) can|(?:proceed|continue|go|head|move on|take me) to"
    r"|try(?: to)?|cho (?:tôi|mình|em)"
    r"|(?:proceed|continue|go ahead) with|quiero|quisiera|me gustar[ií]a|vamos a|ir a|para|quero"
    r"|je (?:veux|voudrais)|ich möchte|voglio|(?:tôi |toi |mình |em )?(?:muốn|muon)|hãy"
)
_GOODS = r"(?:my|the|this|that|our) (?:order|purchase)"
_CART = r"(?:(?:everything|what'?s|what is|the items) in )?(?:my|the) (?:cart|basket)"
_OPENING = f"{_WANTING}|{_WILL_YOU}|{_MAY_I}|{_SMALL_TALK}"
_CHECKOUT = (
    rf"(?:check?|chek|chck|cehck) ?(?:out|otu)(?: (?:with )?(?:{_CART}|my order"
    r"|what i have))?|check me out"
    r"|ring (?:me|it|this) up|(?:buy|order) everything(?! in)|(?:buy|order) now"
    r"|(?<=ready to )(?:buy|order)|(?<=to )payment"
    r"|(?:(?:start|begin|do|run|complete|finish|confirm) )?(?:the |my )?checkout"
    rf"|(?:place|submit|complete|confirm|finali[sz]e|finish|process|send)"
    rf" (?:{_GOODS}|order|purchase)"
    rf"|(?:go ahead|proceed) with {_GOODS}"
    rf"|make the purchase|(?:put|send) {_GOODS} (?:through|in)|(?:put|lock) in {_GOODS}"
    rf"|(?:buy|purchase|order|pay for) {_CART}"
    rf"|(?<!you )pay(?: for (?:{_GOODS}|it|th(?:is|ese|em)|everything))?"
    r"|pagar|(?:finalizar?|confirmar?|completar?|realizar?|hacer|haz|tramitar?|fechar)"
    r" (?:(?:el|la|mi|o|a|meu|minha) )?(?:pedido|compra)"
    r"|payer|(?:passe|valide|confirme|finalise)[rz]? (?:(?:la|ma) )?commande"
    r"|zur kasse(?: gehen)?|bezahlen|(?:die )?bestellung (?:abschliessen|abschicken|aufgeben)"
    r"|pagare|conferma l'ordine"
    r"|thanh to[aá]n(?: đơn hàng| giỏ hàng)?|ch[oố]t [đd][oơ]n|đặt hàng|dat hang"
    r"|оформить заказ|(?:我要)?(?:结账|結帳|下单)|注文を確定(?:して)?|결제(?:해 ?주세요|할게요)"
)
# These may as well ask whether one can order, or to look at an order or the cart.
_TWO_WAYS = (
    rf"{_MAY_I}|(?:confirm(?:ar?|e[rz]?)?|conferma) (?:\w+ |l')?"
    r"(?:order|purchase|checkout|pedido|compra|commande|ordine)"
    rf"|check out (?:{_CART}|my order|what i have)"
)
_PRAISE = (
    rf"(?:\S+ ){{0,3}}(?:looks?|sounds?|is|are|\w+'s) (?:{_PLEASED}|right)"
    rf"|looks? right|(?:{_PLEASED}) \w+|(?:i (?:love|like)|(?:i'?m|i am) happy with)"
    r" (?:it|them|everything|(?:th(?:e|is|at|ese|ose)|my)(?: \w+)?)"
)
_ORDERING = rf"{_CHECKOUT}|(?:check|order|buy|pay|purchas|charg|plac|submit|proceed|confirm)\w*"
_REFUSING = (
    r"no|not|nope|nah|never|\w+n't|dont|cant|wont|cannot|stop|cancel|abort|undo|wait|hold|hang on"
    r"|pause|skip|forget|refuse|pass|leave it|rather|changed? my mind|let me think|thinking"
    r"|(?:just|still|keep|continue) (?:browsing|looking|shopping|deciding)"
    r"|nvm|nevermind|refrain|ignore|disregard|scratch|scrap|(?:take|back) (?:\w+ )?(?:back|out)"
    r"|nowhere near|(?:some|any)where else|elsewhere|second thoughts?|rain ?check|i'?m out"
    r"|too (?:pricey|expensive|much|dear)|(?:to|me|ll|gotta) think|sleep on|think (?:it over|about)"
    r"|(?:ask|check with|talk to|consult|run (?:it|this) (?:by|past)) (?:my|our|the|him|her)"
    r"|only (?:\w+ ){0,3}when|get back to you"
    r"|pensar\w*|laisse|réfléchir|attend\w*|wart\w+|überleg\w+"
    r"|nunca|espera|todavía|não|non|pas|nein|nicht|kein\w*|không|khong|ko|đừng|chưa|chua|khoan"
    r"|не|нет|नहीं|मत|\w*(?:不|别|別|ない|ません|いいえ|まだ|아니|않|아직)\w*|하지"
)
_DELAYING = (
    r"later|tomorrow|tonight|soon|yet|next|after|before|until|till|once|eventually"
    r"|(?:an)?other time|(?:mon|tues|wednes|thurs|fri|satur|sun|pay|some)day|weekend|week|month"
    r"|minutes?|hours?"
    r"|luego|despu[eé]s|mañana|antes|demain|plus tard|morgen|später|mai|sau|lát|나중에"
)
_FILLER = f"{_SMALL_TALK}|oh|on|off|it|that|i|i'll|do|maybe|but|in|a|sorry|mind|really|today"
_NO_REFUSAL = rf"{_DONE}|no (?:problem|worries)|why not|can'?t wait|don'?t forget"
# Marks that quote, strike out or joke, and so change what the words mean.
_ASIDE = r"(?<!\d)\"|[“”„«»`~<>🙄😂🤣]|(?<!\w)['‘]|:\s*\w"
_QUALIFYING = r" (?:with|using|via|for|as|if) "
_BETWEEN_CLAUSES = r"[!?。\n,;–—&+]|\.(?!\d)| - |\b(?:and|then|so|after that|y|e|et|und|và)\b"


def read_consent(message: str, answering: bool) -> Consent:
    """`answering` means that code's own question was the last thing said, so a yes counts."""
    is_whole = len(message) <= LONGEST_MESSAGE
    text = unicodedata.normalize("NFKC", message[-LONGEST_MESSAGE:]).casefold().replace("’", "'")
    text = re.sub("[❌🚫⛔👎]", ", no, ", text)
    is_plain = is_whole and not re.search(_ASIDE, text)
    if answering and is_plain and _is_plain_yes(text):
        return "request"
    clauses = [words for each in re.split(_BETWEEN_CLAUSES, text) if (words := _words(each))]
    requests = [at for at, clause in enumerate(clauses) if _is_request(clause)]
    if not requests:
        refuses = answering and _has(_REFUSING, _words(text))
        if refuses or _declines(_words(text)):
            return "decline"
        return "unclear" if "?" not in text and any(map(_is_qualified, clauses)) else "unrelated"
    before, after = clauses[: requests[-1]], clauses[requests[-1] + 1 :]
    if any(_is_only(_DELAYING, each) for each in before) or any(map(_takes_back, after)):
        return "decline"
    if not is_plain or ("?" in text and (text.count("?") > 1 or not _has(_WILL_YOU, _words(text)))):
        return "unclear"
    if any(_has(_TWO_WAYS, clauses[at]) for at in requests) and ("?" in text or not answering):
        return "unclear"
    rest = [each for at, each in enumerate(clauses) if at not in requests and not _is_praise(each)]
    return "unclear" if _without(_SMALL_TALK, " ".join(rest)) else "request"


def _is_plain_yes(text: str) -> bool:
    """A bare "ok" agrees. "Ok, thanks" may only acknowledge, and "yes?" asks."""
    words = _words(text.replace("👍", " yes "))
    if "?" in text or _without(_AGREEING, words) or _has("no|nope", words):
        return False
    is_bare_ok = _has(_MILD_YES, words) and not _has(f"{_THANKS}|{_DONE}", words)
    return is_bare_ok or _has(_CLEAR_YES, words)


def _is_request(clause: str) -> bool:
    """Whether the clause asks for a checkout and says nothing more."""
    if not (request := _phrases(_CHECKOUT).search(clause)):
        return False
    before, after = clause[: request.start()], clause[request.end() :]
    if re.search(rf"\b(?:{_PLEASED}|done|finished|có) $", before):  # "Nice checkout" is a remark.
        return False
    return not (_without(_OPENING, before) or _without(f"{_POLITE}|{_THANKS}", after))


def _is_qualified(clause: str) -> bool:
    """A request with more to it, such as "check out with my voucher"."""
    return any(_is_request(clause[: at.start()]) for at in re.finditer(_QUALIFYING, clause))


def _is_praise(clause: str) -> bool:
    is_hedged = _declines(clause) or _has("if|unless|when|whether|sure", clause)
    return not is_hedged and _phrases(_PRAISE).fullmatch(clause) is not None


def _declines(words: str) -> bool:
    return _has(f"{_REFUSING}|{_DELAYING}", _without(_NO_REFUSAL, words))


def _takes_back(clause: str) -> bool:
    """After a request, "wait" and "don't order yet" withdraw it. "No gift wrap" does not."""
    is_about_it = _has(_ORDERING, clause) or _is_only(f"{_REFUSING}|{_DELAYING}", clause)
    return is_about_it and _declines(clause)


def _is_only(phrases: str, words: str) -> bool:
    return _has(phrases, words) and not _without(_FILLER, _without(phrases, words))


def _words(text: str) -> str:
    return " ".join(re.findall(r"[\w'\u0900-\u097f]+", text))


def _has(phrases: str, words: str) -> bool:
    return _phrases(phrases).search(words) is not None


def _without(phrases: str, words: str) -> str:
    return " ".join(_phrases(phrases).sub("", words).split())


@cache
def _phrases(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{alternatives})(?!\S)")
