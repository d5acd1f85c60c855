"""A message in one plain spelling, so that each pattern needs only one form of a word."""

import re
from functools import lru_cache

from jeolai_core.base.currencies import marks_of, name_of
from jeolai_core.text.words import fold, terms

NUMBERS = {
    word: number
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"  # noqa: SIM905
        " fifteen sixteen seventeen eighteen nineteen twenty".split()
    )
} | {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
NUMBER_WORD = "|".join(NUMBERS)
CART = r"(?:(?:my|the|our|your) )?(?:shopping )?(?:cart|basket|trolley)|(?:my|our) (?:bag|order)"

_SHORTHAND = """
    dont=do not, doesnt=does not, didnt=did not, cant=can not, cannot=can not, wont=will not,
    isnt=is not, im=i am, ive=i have, ill=i will, whats=what is, thats=that is, wheres=where is,
    hows=how is, theres=there is, lets=let us, wanna=want to, gonna=going to, gimme=give me,
    lemme=let me, u=you, ur=your, r=are, pls=please, plz=please, thx=thanks, ty=thanks, em=them,
    n=and, qty=quantity, sz=size, nvm=never mind, nevermind=never mind, colour=color, teh=the,
    colours=colors, versus=vs, okay=ok, ad=add, addd=add, remvoe=remove, remov=remove, rm=remove,
    chekout=checkout, checkot=checkout, chckout=checkout, crat=cart, shwo=show, smth=something,
    tshirt=t-shirt, tshirts=t-shirts, promos=promotions, info=information, abt=about,
    putt=put, chang=change
"""
SHORTHAND = dict(pair.strip().split("=") for pair in _SHORTHAND.split(","))
_REWRITES = (
    (r"\b(?:can't|won't)", "can not"),
    (r"n't\b", " not"),
    (r"'ll\b", " will"),
    (r"'d\b|(?<=\bi)d(?= (?:like|love|rather|prefer))", " would"),
    (r"'m\b", " am"),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"\b(what|that|it|where|there|how|here|he|she|which)'s\b", r"\1 is"),
    (r"'", ""),
    (r"(?<=\S) (?:uh+|umm+|erm|lol|haha|asap)\b", ""),
    (r"\bin place of\b", "instead of"),
    (r"👍", " yes "),
    (r"(?<=\d\d)s\b", ""),
    (r"[&+]|\b(?:along with|together with|as well as)\b", " and "),
    (r"(?<=\d) (?:and a half|1/2\b)", ".5"),
    (r"\b(?:would|do) you mind (add|remov|putt|chang)ing\b", r"\1"),
    (r"(?<=\d),(?=\d{3}\b|\d\d,\d{3}\b)", ""),
    (r"\b(vs|no|rs)\.(?= ?\d)|\b(vs)\.", r"\1\2 "),
    (r"<=?", " under "),
    (r">=?", " over "),
    (r"(?<=\d) ?[-–] ?(?=[$€£₹¥]\d)|(?<=\d) ?– ?(?=\d)", "-"),
    (r"\s[-–]\s|[—:]", ","),
    (r"[$€£₹¥₩₫]", "$"),
    (r"\n|(?<!\d)\.|\.(?!\d)|[!;]", " . "),
    (r"([,?])", r" \1 "),
    (r"[^\w\s.,?$#/%\u0900-\u0dff-]", " "),
)

_FILLER = """
    a an the and or of for with in on at to by from that this these those it its them they their
    i me my mine we us our you your he she his her am is are was be been being do does did have has
    had got get getting can could would will should may might must there here what which who how
    when where why please thanks thank hi hello hey ok yes yeah so well just also too then now but
    any some something anything everything thing things stuff item items product products one ones
    option options kind kinds sort sorts type types range selection model models version gear
    show see find search look looking browse list view need needs needed want wants wanted like
    love buy buying purchase shop shopping sell sells carry stock offer available recommend suggest
    recommendation recommendations suggestion suggestions good nice best great decent new really
    very quite pretty maybe perhaps actually about if as all only more other others else instead
    give let tell know help try trying going go planning plan after interested hoping wondering
    think thinking pair pairs store guys today tomorrow next week weekend month soon trip ideally
    preferably still again check out up use wear wearing suitable made much many price priced cost
    costs costing budget size sizes color colors brand hmm um oh not no sure gift present birthday
    make makes come comes than bit little lot even right currently rather prefer spend
    works fine doing thought able possible chance wondered curious sorry
"""
FILLER = frozenset(_FILLER.split())


def plain(message: str) -> str:
    """Lower case, with contractions spelled out and `.`, `,` and `?` as words of their own."""
    text = fold(message)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return " ".join(SHORTHAND.get(word, word) for word in text.split())


def with_dollar_signs(message: str, currency: str) -> str:
    """The patterns know one sign for money, so `KWD 15` and `1999 yen` become `$15` and `$1999`."""
    signs = "|".join(map(re.escape, sorted(marks_of(currency), key=len, reverse=True)))
    # A code such as TRY is also a word, so before a figure it counts only in capitals.
    mark = "|".join(filter(None, [currency, signs and f"(?i:{signs})"]))
    name = "" if name_of(currency) in ("pound", "real") else f"|{name_of(currency)}s?"
    message = re.sub(rf"(?<!\w)(?:{mark})\.? ?(?=\d)", "$", message)
    return re.sub(rf"(?i)(?<![\w.,$])(\d[\d.,]{{0,20}}k?) ?(?:{mark}{name})(?!\w)", r"$\1", message)


def has(pattern: str, text: str) -> bool:
    """Whether the text holds one of these alternatives as whole words."""
    return _whole(pattern).search(text) is not None


def cut(pattern: str, text: str) -> tuple[re.Match[str] | None, str]:
    """The first whole-word match, and the text without it."""
    found = _whole(pattern).search(text)
    rest = f"{text[: found.start()]} {text[found.end() :]}" if found else text
    return found, " ".join(rest.split())


def without(pattern: str, text: str) -> str:
    return " ".join(_whole(pattern).sub(" ", text).split())


def content(text: str) -> str:
    """The words that may say what is wanted."""
    return " ".join(word for word in text.split() if word not in FILLER and word not in ",.?")


@lru_cache(maxsize=4_096)
def key(text: str) -> str:
    """One form for `Rain Shells` and `rain shell`."""
    return " ".join(terms(text))


@lru_cache(maxsize=512)
def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")
