"""The edited files load again, and applying them changes the room for good."""

import pytest

from jeolai_core import INSTRUCTOR, Caller
from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import shipped
from tests.support import inside
from tests.support.scripted import FakeClock
from tests.support.shop import room_audit

pytestmark = pytest.mark.engine("sqlite", "postgres")

CHANGES = {
    "budget_cap": 0.00005,
    "tiers": {"gated": {"from_percent": 80.5, "search_results": 1}},
    "models": {"economy": "local: 8b"},
    "guard": {"strictness": "off", "always_pass": ["no", "on sale"], "reject": {"on": ["yes"]}},
    "prices": {"local: 8b": {"input": 0, "output": 0}, "gemini-3.8-flash": {"output": 9}},
}


@pytest.mark.parametrize("own", [None, "", "# Ours.\nbudgets: {room: $5}\n"])
def test_the_download_loads_again(make_app, own):
    first = make_app(files={} if own is None else {"policy.yaml": own}, clock=FakeClock())
    texts = first.lab.files(INSTRUCTOR, CHANGES)
    first.close()
    app = make_app(files=texts)
    policy, prices = app.policy, inside.config(app).pricing.models
    assert (float(policy.budgets.session), policy.budgets.room) == (0.00005, 5 if own else 20)
    assert (policy.tiers.gated.from_percent, policy.models.economy) == (80.5, "local: 8b")
    assert (policy.guard.strictness, policy.guard.always_pass) == ("off", ("no", "on sale"))
    assert policy.guard.reject["on"] == ("yes",)
    flash = prices["gemini-3.8-flash"]
    assert [(float(p.input), p.output) for p in flash] == [(0.75, 9), (1.5, 7.5)]


def test_comments_survive(app):
    text = app.lab.files(INSTRUCTOR, {"budget_cap": 0.1})["policy.yaml"]
    original = shipped("policy.yaml").read_text(encoding="utf-8")
    comments = [line.partition("# ")[2] for line in original.splitlines() if "# " in line]
    assert "session: 0.1\n" in text and all(comment in text for comment in comments)


def test_only_the_instructor_downloads_the_mcp_section(make_app):
    app = make_app(policy={"mcp": {"allowed_hosts": ["parcels.test"]}})
    assert "parcels.test" in app.lab.files(INSTRUCTOR, {})["policy.yaml"]
    texts = app.lab.files(Caller("attendee", "ann"), {"budget_cap": 1})
    assert "parcels.test" not in texts["policy.yaml"]
    assert make_app(files=texts).policy.budgets.session == 1


def test_applying_is_audited_and_outlives_a_restart(make_app):
    app = make_app()
    assert app.lab.apply(INSTRUCTOR, {"budget_cap": 2}) == ["policy.yaml"]
    entry = room_audit(app)[-1]
    assert (entry.who, entry.after["budgets"]["session"]) == ("instructor", "2")
    assert app.policy.budgets.session == 2
    app.close()
    assert make_app().policy.budgets.session == 2


def test_what_the_room_refuses_leaves_the_files_as_they_were(make_app, tmp_path):
    app = make_app(files={"policy.yaml": "# Ours.\n"})
    with pytest.raises(SetupError, match="is not a tool"):
        app.lab.apply(INSTRUCTOR, CHANGES | {"tools": {"buyer": ["teleport"]}})
    assert (tmp_path / "policy.yaml").read_text() == "# Ours.\n"
    assert not (tmp_path / "pricing.yaml").exists()
    assert app.policy.guard.strictness == "balanced"


def test_a_cap_that_is_switched_off_is_written_so_that_it_loads(make_app):
    with make_app() as app:
        app.lab.apply(INSTRUCTOR, {"budgets": {"room": "off"}, "models": {"thinking": None}})
    policy = make_app().policy
    assert (policy.budgets.room, policy.models.thinking) == (None, None)
