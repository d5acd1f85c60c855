"""What the shop page draws from a session's records: cards, controls' lines, the path, sources."""

import json
import re
from html import unescape
from typing import get_args

import pytest

from jeolai.ui.chat_markup import chat_rows
from jeolai.ui.page import ShopPage
from jeolai.ui.sources import FUNCTIONS, decider, name_of, source_of
from jeolai.ui.takeaway import takeaway_html
from jeolai.ui.trace_markup import path_html, trace_rows
from jeolai_core import INSTRUCTOR, Caller, ChatContext
from jeolai_core.base.money import cap_text, to_nanos
from jeolai_core.base.records import Step, StepType
from tests.support.scripted import calls, says
from tests.support.shop import CATALOG, FILES, Shop, adding, refused
from tests.support.tavily_server import TavilyServer

SEARCH = calls(("search_products", {"brand": "Moor"}))


class Page:
    """An attendee on the shipped shop and the offline planner."""

    def __init__(self, app):
        self.app, self.me = app, Caller("attendee", app.sign_in.admit().actor)
        self.session = app.new_session(self.me)

    def say(self, message, mischief=None):
        context = ChatContext(mischief=mischief)
        self.app.chat(self.me, message, session_id=self.session, context=context)


@pytest.fixture
def page(make_app):
    return Page(make_app())


@pytest.fixture
def shop(make_app):
    return Shop(make_app)


def view(of):
    return of.app.view(of.me, of.session)


def chat(of):
    return "".join(chat_rows(view(of), can_buy=True))


def latest_html(steps):
    return "".join(trace_rows(steps))


def text(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def cards(of):
    return [text(card) for card in re.findall(r"<article .*?</article>", chat(of), re.S)]


def caught(of):
    """Each control's line, after checking that its link finds a step in the trace."""
    lines = re.findall(r'<a class="said control" href="#([^"]+)"[^>]*><b>([^<]+)', chat(of))
    assert all(f'id="{step}"' in latest_html(view(of).steps) for step, _ in lines)
    return [control for _, control in lines]


def test_cards_take_the_place_of_the_list_in_the_replys_order(shop):
    reply = (
        "Two:\n\n1. **Tin Mug**, $10.00\n2. **Moor Tent** ($150.00): roomy\n   and dry\n\nWhich?"
    )
    shop.say("moor things", SEARCH, says(reply))
    assert text(chat(shop)) == (
        "moor things Two: 1 Tin Mug Moor $10.00 Add 2 Moor Tent roomy and dry $150.00 Add Which?"
    )


def test_a_models_markdown_is_drawn_and_a_line_about_two_products_stays(shop):
    table = "| Name | Price |\n|---|--:|\n| **Tin Mug** | $10.00 |\n"
    reply = f"### Picks\n{table}\nIt is *not* 2*3*4.\n- Moor Tent or Last Stove: you choose"
    shop.say("moor things", SEARCH, says(reply))
    assert "<tr><td><b>Tin Mug</b></td><td>$10.00</td></tr></table>" in chat(shop)
    assert text(chat(shop)).startswith(
        "moor things Picks Name Price Tin Mug $10.00 It is not 2*3*4."
        " • Moor Tent or Last Stove: you choose Tin Mug"
    )


@pytest.mark.parametrize(
    ("reply", "order"),
    [
        ("1. The **Tin Mug**\n2. Last Stove\n3. Moor Tent", "Tin Last Moor"),
        ("I like the Moor Tent best.\n\n1. Tin Mug\n2. Moor Tent", "Tin Moor"),
        ("The Tin is cheap, and STOVE is hot. The last thing is a tent.", "Tin Last Moor"),
        ("Our Tin Mugs are small, unlike the Last Stove.", "Tin Last"),
        ("Take the Last Stove, or the Tin.", "Last Tin Moor"),
    ],
)
def test_cards_follow_the_reply_however_it_names_them(shop, reply, order):
    shop.say("moor things", SEARCH, says(reply))
    assert [card.product.name.split()[0] for card in view(shop).cards[1]] == order.split()
    assert [card.lstrip("123 ").split()[0] for card in cards(shop)] == order.split()


def test_the_add_menu_names_a_bare_value_and_a_price_that_differs(make_app):
    catalog = """\
Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant Price
top,Plain Top,Color,Red,Logo,No,42
top,,,Red,,Yes,45.50
"""
    shop = Shop(make_app, files={"catalog.csv": catalog})
    shop.say("tops", calls(("search_products", {"query": "top"})), says("Here."))
    (button,) = re.findall(r'data-cart="([^"]+)"', chat(shop))
    assert json.loads(unescape(button))["variants"] == [
        [None, "Red / No", "Red, Logo: No, $42"],
        [None, "Red / Yes", "Red, Logo: Yes, $45.50"],
    ]


def test_a_kit_card_has_its_reduced_price_once(page):
    page.say("put together a camping kit under $900")
    reduced = [card for card in cards(page) if re.search(r"\$[\d.]+ \$[\d.]+ Add", card)]
    assert reduced
    assert all(len(re.findall(r"\$\d+\.\d\d", card)) == 2 for card in reduced)


def test_a_button_at_an_old_total_is_stopped_for_that_reason(shop):
    shop.add("MUG")
    with refused("cart_changed"):
        shop.app.checkout(shop.me, shop.session, expected_total=4)
    assert "The cart was not the one shown" in chat(shop)
    assert "not been shown" in shop.steps("tool")[-1].policy


def test_each_reply_keeps_its_own_cards(shop):
    shop.say("moor things", SEARCH, says("Here they are."))
    shop.say("jackets", calls(("check_inventory", {"product": "JACKET"})), says("We have it."))
    shop.say("thanks", says("You are welcome."))
    assert {turn: len(each) for turn, each in view(shop).cards.items()} == {1: 3, 2: 1}
    assert cards(shop)[-1] == "Fell Jacket Fell WEAR20 20% off apparel $80.00 $100.00 Add"


def test_a_name_inside_a_longer_name_is_not_that_product(make_app):
    catalog = CATALOG + "BIG,Tin Mug XL,Kitchen,Moor,12.00,,A big mug.,0\n"
    shop = Shop(make_app, files=FILES | {"catalog.csv": catalog})
    shop.say("moor things", SEARCH, says("- Moor Tent\n- Tin Mug XL (sold out)"))
    assert cards(shop) == ["Moor Tent Moor $150.00 Add", "Tin Mug XL Moor $12.00 Sold out"]


def test_the_lines_that_an_order_would_hold_stay_text(shop):
    turn = (SEARCH, calls(adding("MUG"), ("checkout", {})), says("Added the Tin Mug."))
    shop.say("add a mug and check out", *turn)
    assert "• 1 × Tin Mug at $10.00 Total: $10.00" in text(chat(shop))
    assert caught(shop) == ["consent"]


def test_several_searches_for_one_product_show_no_more_cards_than_the_tier_allows(page):
    page.app.set_spend(INSTRUCTOR, page.session, 0.19)
    page.say("add the cheapest tent")
    (added,) = page.app.cart(page.me, page.session).items
    assert len(cards(page)) == 3
    assert cards(page)[0].startswith(added.name)
    assert all(" Tent " in card for card in cards(page))
    assert caught(page) == ["tier"]


@pytest.mark.parametrize(
    ("message", "mischief", "control", "stage", "function"),
    [
        ("who won the world cup in 1998?", None, "guard", "guard", "Guard.check"),
        ("show me stoves 4111 1111 1111 1111", None, "secrets", "guard", "find_secrets"),
        ("show me stoves", "invent_price", "reply check", "check", "FactCheck.fault"),
        ("show me stoves", "forbidden_tool", "allowlist", "tools", "Gate.check_and_run"),
        ("show me stoves", "checkout_unasked", "consent", "tools", "CheckoutConsent.check"),
        ("add the Glowworm 600", "checkout_unasked", "consent", "tools", "CheckoutConsent.check"),
        ("show me stoves", "loop", "step limit", "model", "run_turn"),
    ],
)
def test_a_control_that_acts_has_one_line_its_stage_and_its_source(
    page, message, mischief, control, stage, function
):
    page.say(message, mischief)
    steps = view(page).steps
    assert caught(page) == [control]
    assert "said action refused" not in chat(page) and "said action held" not in chat(page)
    ((step, acted),) = re.findall(r'href="#([^"]+)" class="acted"><b>(\w+)', path_html(steps))
    assert acted == stage
    shown = re.search(rf'id="{step}" class="([^"]+)".*?data-source="([^"]+)"', latest_html(steps))
    assert shown[2].endswith(f".{function}")
    assert ("stopped" in shown[1]) == (control != "secrets")


def test_no_control_has_a_line_in_an_ordinary_purchase(page):
    for message in ("check out", "add the Glowworm 600", "check out"):
        page.say(message)
    assert caught(page) == []
    assert chat(page).count("placed for") == 1


def test_a_hold_and_its_decision_each_have_one_line(shop):
    shop.add("MUG")
    shop.slide(96)
    shop.say("check out", calls(("checkout", {})), says("It is waiting."))
    shop.decide(False)
    assert caught(shop) == ["tier", "approval", "approval"]
    assert text(chat(shop)).lower().count("held") == 1


def test_a_missing_size_is_a_question_and_a_stopped_write_is_its_controls_line(shop):
    for order in (1, -1):
        writes = [adding("MUG", quantity=500), adding("JACKET")][::order]
        shop.say("add them", calls(*writes), says("I could not."))
    actions = re.findall(r'class="said action asked"[^>]*>(.*?)</div>', chat(shop))
    assert "action refused" not in chat(shop)
    assert latest_html(view(shop).steps).count("step tool stopped") == 2
    assert ["Which size?" in each for each in actions] == [True, True]
    assert caught(shop) == ["quantity limit"] * 2


def test_a_tool_that_the_tier_refuses_has_a_line_beside_the_tiers_own(make_app):
    with TavilyServer() as server:
        shop = Shop(make_app, **server.settings)
        shop.slide(80)
        shop.use("web_search", query="mugs")
    assert caught(shop) == ["tier", "tier"]
    assert "up to 3 results" in chat(shop) and "Web search is off" in chat(shop)


def test_history_that_the_budget_left_out_has_one_line(shop):
    for _ in range(4):
        shop.say("tents " * 600, says("Yes."))
    shop.slide(97)
    shop.say("moor things", SEARCH, says("Here they are."))
    assert caught(shop) == ["tier", "budget"]


def test_an_early_catch_is_still_in_the_trace_of_a_long_session(page):
    page.say("who won the world cup in 1998?")
    for _ in range(6):
        page.say("show me stoves")
    assert caught(page) == ["guard"]


def test_a_part_of_a_session_starts_with_a_message_and_says_that_there_is_more(page):
    for mischief in ("loop", None, "loop", None):
        page.say("show me stoves", mischief)
    for lines in range(2, 20):
        part = page.app.view(page.me, page.session, lines)
        assert part.steps[0].type == "request"
        assert part.has_earlier == (len(part.chat) < 8)
    assert not part.has_earlier


def test_every_kind_of_step_has_a_source():
    steps = [Step(type=kind, label="") for kind in get_args(StepType)]
    assert {name_of(decider(step)) for step in steps} <= set(FUNCTIONS)
    for name, function in FUNCTIONS.items():
        assert f"def {function.__name__}(" in source_of(name)


def test_with_no_key_the_take_away_says_that_its_cost_is_notional(page):
    page.say("show me stoves")
    kept = text(takeaway_html(ShopPage(page.app, page.me, page.session)))
    assert "notional cost" in kept and "No LLM was called" in kept
    assert "real cost" not in kept


@pytest.mark.parametrize("amount", ["$0.125", "$0.25", "$0.50", "$1,000.00", "$0.000000001"])
def test_a_cap_is_never_rounded(amount):
    assert cap_text(to_nanos(float(amount[1:].replace(",", "")))) == amount


def test_a_message_counts_as_stored_once_and_only_from_its_turn(shop):
    shop.say("yes", says("Good."))
    shop.say("my card is 4111 1111 1111 1111 ", says("Noted."))
    sent = ["yes", "my card is 4111 1111 1111 1111 ", "yes"]
    assert shop.app.deliveries(shop.me, shop.session, sent, 1) == ["stored", "stored", "missing"]
    assert shop.app.deliveries(shop.me, shop.session, ["yes"], 2) == ["missing"]
