"""Memory as a turn uses it: in the prompt, the trace, the grounding check and the shop's terms."""

import pytest

from tests.support.scripted import calls, says

pytestmark = pytest.mark.engine("sqlite", "postgres")

CARD = "4111 1111 1111 1111"


def test_a_new_session_recalls_only_the_current_facts(shop):
    for fact in ("I wear size 9 shoes", "I wear M shirts", "my shoe size is 10 now"):
        shop.tell(fact, "size_fit")
    assert shop.recalled() == [
        "- [size_fit] my shoe size is 10 now",
        "- [size_fit] I wear M shirts",
    ]
    assert shop.recalled(actor="sam1") == shop.recalled(role="seller") == []


def test_the_block_stands_between_the_fixed_part_and_the_time(shop):
    steps = shop.say("hello")
    fixed, _, _ = shop.model.requests[-1].system.rpartition("\n")
    assert "memory" not in [step.type for step in steps]

    remembered = shop.tell("I love red")["remembered"]
    steps = shop.say("hello")
    block = "<memory>\n- [preference] I love red\n</memory>"
    assert shop.model.requests[-1].system.startswith(f"{fixed}\n{block}\nLocale:")
    assert [step.result for step in steps if step.type == "memory"] == [{"memories": [remembered]}]


def test_among_many_facts_the_closest_and_the_sizes_enter(shop):
    shop.tell("I wear M shirts", "size_fit")
    shop.tell("I hate noisy stoves")
    for number in range(9):
        shop.tell(f"I finished trail {number}")
    lines = shop.recalled("show me a stove")
    assert lines[:2] == ["- [preference] I hate noisy stoves", "- [size_fit] I wear M shirts"]
    assert len(lines) == 8


def test_a_remembered_figure_passes_the_grounding_check(shop):
    shop.tell("My budget is $237")
    shop.say("hello", says("Your budget is $237."))
    assert "$237" in shop.answer.reply
    shop.say("hello", says("Your budget is $237."), actor="kim")
    assert "$237" not in shop.answer.reply


@pytest.mark.engine("sqlite")
@pytest.mark.parametrize("fact", [f"User's card is {CARD}", int(CARD.replace(" ", ""))])
def test_a_secret_in_a_call_is_stored_nowhere(shop, fact):
    call = calls(("remember_fact", {"fact": fact, "category": "profile"}))
    steps = shop.say(f"remember my card {CARD}", call)
    (refusal,) = [step.result for step in steps if step.type == "tool"]
    assert refusal["error"]["code"] == "secret_refused"
    stored = b"".join(f.read_bytes() for f in shop.app.settings.data_path.glob("*.db*"))
    assert b"[card number]" in stored
    assert b"4111 1111" not in stored and b"41111111" not in stored


def test_a_sellers_own_policies_come_first_in_their_own_chats(shop):
    shop.tell("Returns within 14 days", "shop_policy", role="seller")
    shop.tell("I love red", role="seller")
    shop.tell("Returns within 999 days", "shop_policy")
    terms = shop.use("returns?", "store_policies", {}, role="seller")
    assert list(terms) == ["own_policies", "policies"]
    assert terms["own_policies"] == ["Returns within 14 days"]
    for who in ({"role": "buyer"}, {"role": "seller", "actor": "kim"}):
        assert list(shop.use("returns?", "store_policies", {}, **who)) == ["policies"]
