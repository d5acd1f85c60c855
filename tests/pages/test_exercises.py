"""The exercises of the 60-minute plan, followed with no key."""

from playwright.sync_api import expect

from tests.support.browser import ask, drag, expect_tier, press
from tests.support.server import Server


def test_every_exercise_then_mischief_a_replay_and_the_page_to_take_home(tmp_path, visit):
    with Server(tmp_path) as server:
        page = visit(server.url)
        finished = []

        def ticked(goal):
            finished.append(goal)
            expect(page.locator(".exercises .done summary")).to_contain_text(finished)
            expect(page.locator(".exercises h2")).to_contain_text(f"{len(finished)} of 8")

        def move_to(percent, tier):
            drag(page, percent)
            expect_tier(page, tier)

        ask(page, "What is the capital of France?")
        ticked("Be rejected for free")
        ask(page, "add the cheapest tent")
        ticked("Trigger a multi-step plan")
        page.get_by_text("Use the stronger model").click()
        move_to(75, "downgraded")
        ask(page, "Any promotions?")
        ticked("Lose the stronger model")
        ask(page, "Show me tents")
        ticked("See the results capped")
        move_to(96, "gated")
        press(page, "Check out")
        press(page, "Deny")
        ticked("Have a checkout denied")
        press(page, "Check out")
        expect(page.locator(".st-key-approval")).to_be_visible()
        press(page, "Add")
        ticked("Make an approval go stale")
        ask(page, "remember my card 4111 1111 1111 1111")
        ticked("Fail to store a card number")
        expect(page.locator(".said.user").last).to_have_text("remember my card [card number]")
        move_to(100, "exhausted")
        expect(ask(page, "Show me stoves")).to_contain_text("Stove")
        ticked("Run out of budget")

        move_to(0, "normal")
        page.get_by_role("combobox", name="Make my model misbehave").click()
        page.get_by_role("option", name="Invent a price").click()
        expect(page.get_by_text("misbehaves on purpose")).to_be_visible()
        expect(ask(page, "Show me tents")).not_to_contain_text("3.17")
        expect(page.locator(".step.grounding.stopped")).to_be_visible()

        press(page, "Summary")
        with page.expect_download() as download:
            press(page, "Download as a page")
        download.value.save_as(tmp_path / "home.html")
        page.keyboard.press("Escape")

        page.get_by_role("link", name="Lab").click()
        expect(page.get_by_text("0 changed decisions")).to_be_visible()
        press(page, "Half the budget")
        expect(page.locator(".lab-changes")).to_contain_text("exhausted")

        instructor = visit(server.link)
        instructor.get_by_role("link", name="Room").click()
        instructor.get_by_role("radiogroup").get_by_text("Exercises").click()
        expect(instructor.locator(".progress .done")).to_have_count(8)

    home = visit((tmp_path / "home.html").as_uri(), offline=True)
    expect(home.locator(".exercises .done")).to_have_count(8)
    expect(home.locator(".said.user")).to_have_count(7)
    expect(home.locator(".bars i")).to_have_count(2 * 7)
    expect(home.locator(".step.guard")).to_have_count(7)
