"""The shop page reports what code did, and orders only what it has shown."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import ask, press, session_of, the_one
from tests.support.server import Server
from tests.support.shop import CATALOG, FILES


@pytest.fixture
def server(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    with Server(tmp_path) as server:
        yield server


def orders(server, page):
    return server.client.get(f"/orders/{session_of(page)}").json()["orders"]


def test_a_confirmation_then_a_new_price_then_an_order(server, visit, tmp_path):
    page = visit(server.url)
    reply = ask(page, "add the Kite Camera and the Tin Mug and check out")
    expect(reply).to_contain_text("Total: $210.00")
    actions = page.locator(".said.action")
    expect(actions).to_contain_text(["done 1 × Kite Camera", "done 1 × Tin Mug"])
    expect(page.locator(".said.control")).to_have_text(
        "consent Nothing is ordered until you confirm."
    )
    expect(page.get_by_role("button", name="Confirm checkout")).to_be_visible()

    changed = CATALOG.replace("200.00", "900.00").replace("MUG,Tin Mug", "CUP,Tin Cup")
    (tmp_path / "catalog.csv").write_text(changed, encoding="utf-8")
    server.restart()
    page.reload()
    expect(page.locator(".changes")).to_contain_text("It was $200.00. Tin Mug is no longer sold")
    press(page, "Check out · $900.00")
    expect(the_one(page.locator(".refusal"))).to_contain_text("Nothing was ordered.")
    assert orders(server, page) == []
    press(page, "Check out · $900.00")
    expect(page.locator(".said.order")).to_contain_text("placed for $900.00")


def test_a_seller_has_no_cart_and_a_session_keeps_its_role(server, visit):
    page = visit(server.url)
    ask(page, "add the Tin Mug")
    cart, seller = page.locator(".st-key-cart"), page.get_by_role("radio", name="Seller")
    expect(cart).to_contain_text("Tin Mug")
    seller.click()
    expect(cart).to_be_hidden()
    page.reload()
    expect(seller).to_be_checked()
    expect(ask(page, "check out")).to_contain_text("seller")
    expect(page.locator(".said.action").last).to_contain_text("Nothing was ordered")
    expect(cart).to_be_hidden()

    first = session_of(page)
    page.locator(".st-key-profile button").first.click()
    press(page, "New session")
    expect(page.get_by_role("radio", name="Buyer")).to_be_checked()
    page.locator(".st-key-profile button").first.click()
    page.get_by_role("combobox", name="Session").click()
    page.get_by_role("option", name=first[:4]).click()
    expect(seller).to_be_checked()
    page.get_by_role("radio", name="Buyer").click()
    expect(cart).to_contain_text("Tin Mug")
