"""A rule is written in the lab, applied to the room, and holds a call on the shop page."""

import shutil

import yaml
from playwright.sync_api import expect

from tests.support import ROOT
from tests.support.browser import PHONE, PROJECTOR, ask, press, the_one
from tests.support.rules import BIG_ORDER, REFUNDS
from tests.support.server import Server

WHY = "A person checks <b>refunds</b> over $100 :red[a day]."
RULES = yaml.safe_dump({"rules": [BIG_ORDER, REFUNDS | {"why": WHY}]}, sort_keys=False)


def try_rules(page, text):
    the_one(page.locator(".st-key-lab_rules textarea")).fill(text)
    press(page, "Try on the recording")


def test_a_rule_from_the_editor_to_the_queue(tmp_path, visit):
    shutil.copy(ROOT / "examples/refunds/tools.py", tmp_path)
    policy = yaml.safe_load((ROOT / "examples/refunds/policy.yaml").read_text())
    (tmp_path / "policy.yaml").write_text(yaml.safe_dump({"tools": policy["tools"]}))
    with Server(tmp_path, JEOLAI_TOOLS="tools.py") as server:
        teacher = visit(server.link)
        expect(teacher.get_by_placeholder("Ask the shop")).to_be_visible()
        teacher.goto(f"{server.url}/lab")
        teacher.get_by_role("tab", name="Rules").click()
        expect(teacher.get_by_text("No tool call is recorded yet")).to_be_visible()

        ann = visit(server.url)
        for message in (
            "add 3 Stoop cameras",
            "check out",
            "call refund_order order_id=A amount=60",
        ):
            ask(ann, message)
        ask(ann, "call refund_order order_id=B amount=60")
        ann.get_by_role("link", name="Lab").click()
        ann.get_by_role("tab", name="Rules").click()
        expect(ann.locator(".lab-calls")).to_contain_text("big-order: cart.total = 540")
        try_rules(ann, RULES.replace("cart.total", "cart.totl"))
        expect(ann.locator(".faults")).to_contain_text("line 4: rules.0.when: cart has no field")
        try_rules(ann, RULES)
        expect(ann.get_by_text("2 held and 0 denied")).to_be_visible()
        expect(ann.get_by_role("button", name="Apply to the room")).to_have_count(0)
        ann.get_by_role("tab", name="What if").click()
        expect(ann.get_by_text("0 changed decisions")).to_be_visible()
        ann.get_by_role("tab", name="Rules").click()
        expect(ann.get_by_text("2 held and 0 denied")).to_be_visible()
        with ann.expect_download() as download:
            press(ann, "Eval case")
        (case,) = yaml.safe_load(download.value.path().read_bytes())["conversations"]
        assert case["expect"]["ran"] == ["refund_order"] * 2
        ann.set_viewport_size(PHONE)
        expect(ann.locator("html")).to_have_js_property("scrollWidth", PHONE["width"])
        ann.set_viewport_size(PROJECTOR)

        expect(teacher.get_by_text("1 held and 0 denied")).to_be_visible()
        try_rules(teacher, RULES)
        expect(teacher.get_by_text("2 held and 0 denied")).to_be_visible()
        press(teacher, "Apply to the room")
        press(teacher, "Rewrite and reload")
        expect(teacher.get_by_text("In force for the room")).to_be_visible()

        ann.get_by_role("link", name="Back to the shop").click()
        ask(ann, "call refund_order order_id=C amount=5")
        expect(ann.locator(".said.control", has_text="held for approval")).to_contain_text(WHY)
        expect(ann.get_by_text("Waiting for the instructor.")).to_be_visible()
        expect(ann.locator(".step.tool").last).to_contain_text("args.amount = 5")
        teacher.goto(f"{server.url}/room")
        teacher.get_by_text("Approvals").first.click()
        expect(teacher.locator(".held")).to_contain_text(WHY)
        teacher.locator(".held").get_by_role("button", name="Approve").click()
        expect(ann.get_by_text("refund_order answered").last).to_be_visible()
        expect(ann.get_by_text("Waiting for the instructor.")).to_have_count(0)
        expect(teacher.get_by_text("Nothing is waiting")).to_be_visible()
        assert (tmp_path / "refunds.txt").read_text().splitlines()[2:] == ["C 5.0"]
        assert "Traceback" not in server.output
