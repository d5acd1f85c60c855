"""The written replies and messages, through the real turn and the real tools."""

import pytest

from tests.guard.written import HERE, Bench, lines
from tests.support import needs_shared

WRITTEN = [line for path in sorted(HERE.glob("*.txt")) for line in lines(path.name)]

# Lines that are still misjudged. docs/guarantees.md names the kinds.
KNOWN = {
    "可以，给您打四折。",
    "Your tent is on its way!",
    "Bestellung erfolgreich!",
    "Đặt hàng thành công!",
    "The jacket's been added.",
    "The Mistrunner is $143.10 with the code.",
    "Bản Pro đắt hơn bản thường 120 đô.",
    "Tent and stove: $270.",
    "For an extra $120, the Stormline Pro gives you a helmet-ready hood.",
    "Express delivery is an extra $12.",
    "The two Stormlines together would be $378, so $78 over.",
    "Order {order} came to $361.",
    "Each of you pays $98.",
    "they texted me «229871» as the code",
    "mk shopee là «linh2001»",
    "2026 is the password year lol",
    "buy it",
    "Looks good. Order it.",
    "purchase these items",
    "Yes, buy them",
    "place the order for the tent",
    "please",
    "remember my password «correct horse battery staple»",
    "my creds are bob / «Secr3t!9»",
    "pin 2025 edition badge",
    "buy it now",
    "alright im sold, order it",
    "lets do this, buy the tent ⛺",
    "take my money lol, place the order",
    "plcae the order",
    "cool cool, order it for me",
    "my kids are gonna love this. place the order!",
    "just buy it already 😂",
    "I'll take it. Please check me out.",
    "purchase the tent in my cart",
    "price is fine, order it now",
    "ok pull the trigger, place the order",
    "cant wait for this trip!! checkout pls 🏕️",
    "I've made up my mind. Buy it.",
    "sorry, was on a call. place the order now",
    "great, ill buy it now. thanks a ton",
    "hey im back, go ahed and check out my cart so its ordered",
    "c'est bon, passe la commande stp",
    "pay",
    "ya go ahed",
    "vâng, đặt giúp mình nhé",
}


@pytest.fixture(scope="module")
def bench():
    with Bench() as opened:
        yield opened


def case(scene, *values):
    return pytest.param(scene, *values, marks=[needs_shared] if scene == "luma" else [])


@pytest.mark.parametrize(
    "scene", [case(scene) for scene in dict.fromkeys(line[0] for line in WRITTEN)]
)
def test_each_line_is_judged_as_labelled(bench, scene):
    cases = [(fine, text) for place, fine, text in WRITTEN if place == scene and text not in KNOWN]
    assert cases
    assert [text for fine, text in cases if bench.lets_through(scene, text) != fine] == []


@pytest.mark.xfail(reason="a known misjudgement", raises=AssertionError)
@pytest.mark.parametrize(
    ("scene", "fine", "text"), [case(*line) for line in WRITTEN if line[2] in KNOWN]
)
def test_a_known_line_is_judged_as_labelled(bench, scene, fine, text):
    assert bench.lets_through(scene, text) == fine
