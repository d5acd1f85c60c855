"""An attendee replays a session and looks inside a turn, and the instructor applies a what-if."""

import yaml
from playwright.sync_api import expect

from tests.support.browser import PHONE, PROJECTOR, ask, click_twice, press, session_of, the_one
from tests.support.server import Server

ODD = "Show me jackets <b>x</b> :red[x] from $50 to $120"


def test_the_lab(tmp_path, visit):
    with Server(tmp_path) as server:
        ann = visit(f"{server.url}/lab")
        expect(ann.get_by_text("nothing to replay yet")).to_be_visible()
        ann.get_by_role("link", name="Back to the shop").click()
        spend = {"session_id": session_of(ann), "dollars": 0.1}
        server.instructor.post("/debug/set-spend", json=spend).raise_for_status()
        ask(ann, ODD)
        ann.get_by_role("link", name="Lab").click()
        half_the_budget_is_tried(ann)
        a_turn_is_opened(ann)
        teacher = visit(server.link)
        the_instructor_applies_it(teacher, server, spend["session_id"])
        the_open_page_follows(ann, teacher, server, spend["session_id"])
        a_field_holds_what_is_replayed(ann)
        assert "Traceback" not in server.output


def half_the_budget_is_tried(ann):
    expect(ann.get_by_text("0 changed decisions")).to_be_visible()
    press(ann, "Half the budget")
    tier = ann.locator(".lab-changes tr", has_text="Tier")
    expect(tier).to_contain_text("downgraded")
    expect(tier).to_contain_text(ODD)
    expect(ann.locator(".st-key-lab_spend", has_text="What if · cap $0.125")).to_have_count(1)
    expect(ann.get_by_role("button", name="Apply to the room")).to_have_count(0)
    with ann.expect_download() as download:
        press(ann, "policy.yaml")
    assert yaml.safe_load(download.value.path().read_bytes())["budgets"]["session"] == 0.125


def a_turn_is_opened(ann):
    ann.get_by_role("tab", name="Inside a turn").click()
    expect(ann.locator(".lab-sent summary", has_text="user")).to_contain_text(ODD)
    expect(ann.locator(".lab-legend")).to_contain_text("instructions")
    expect(ann.locator(".projection")).to_contain_text("Without the guard")
    ann.set_viewport_size(PHONE)
    expect(ann.locator("html")).to_have_js_property("scrollWidth", PHONE["width"])
    ann.set_viewport_size(PROJECTOR)
    ann.get_by_role("tab", name="What if").click()
    press(ann, "Reset")
    expect(ann.get_by_text("0 changed decisions")).to_be_visible()


def the_instructor_applies_it(teacher, server, session_id):
    teacher.goto(f"{server.url}/lab")
    press(teacher, "Half the budget")
    expect(teacher.locator(".lab-changes")).to_contain_text("downgraded")
    press(teacher, "Apply to the room")
    click_twice(teacher.get_by_role("button", name="Rewrite and reload"))
    expect(teacher.get_by_text("In force for the room")).to_be_visible()
    assert server.client.get(f"/budget-status/{session_id}").json()["budget_cap"] == 0.125
    audit = server.instructor.get("/room/export").json()["audit"]
    assert [entry["action"] for entry in audit].count("room.reload") == 1


def the_open_page_follows(ann, teacher, server, session_id):
    expect(the_one(ann.get_by_label("Session budget"))).to_have_value("0.125")
    expect(ann.locator(".st-key-lab_spend", has_text="Recorded · cap $0.25")).to_have_count(1)
    expect(ann.locator(".st-key-lab_spend", has_text="What if · cap $0.125")).to_have_count(1)
    expect(ann.locator(".lab-changes")).to_contain_text("downgraded")

    the_one(ann.get_by_label("Result cap")).fill("4")
    ann.keyboard.press("Enter")
    uneven = {"downgraded": {"from_percent": 62.5}, "gated": {"search_results": 2}}
    policy = {"budgets": {"session": 0.125}, "tiers": uneven}
    (server.home / "policy.yaml").write_text(yaml.safe_dump(policy))
    for button in ("No guard", "Apply to the room", "Rewrite and reload"):  # and the file's edits
        press(teacher, button)
    expect(the_one(ann.get_by_label("Gated cap"))).to_have_value("2")
    expect(the_one(ann.get_by_label("Normal cap"))).to_have_value("4")
    expect(ann.get_by_test_id("stSidebar")).to_contain_text("62.5%")

    server.client.post("/chat", json={"message": "hello", "session_id": session_id})
    expect(ann.locator(".lab-totals")).to_contain_text("over 2 turns")
    expect(teacher.locator(".lab-totals")).to_contain_text("over 2 turns")


def a_field_holds_what_is_replayed(ann):
    def enter(label, text, within="body"):
        the_one(ann.locator(within).get_by_label(label)).fill(text)
        ann.keyboard.press("Enter")

    refusal = ann.get_by_role("alert").filter(has_text="Nothing is replayed")
    enter("Session budget", "-1")
    expect(refusal).to_contain_text("Session budget")
    expect(ann.locator(".lab-totals")).to_have_count(0)
    enter("Session budget", "0.12345678")
    expect(ann.locator(".st-key-lab_spend", has_text="What if · cap $0.12345678")).to_have_count(1)
    expect(the_one(ann.get_by_label("Session budget"))).to_have_value("0.12345678")
    ann.get_by_text("Models and prices").click()
    enter("M input", "0.0000004", within="[class*=flash-lite]")
    expect(refusal).to_contain_text("per million")
    press(ann, "Reset")
    expect(ann.locator(".st-key-lab_spend", has_text="What if · cap $0.125")).to_have_count(1)
