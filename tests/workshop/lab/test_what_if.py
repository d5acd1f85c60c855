"""What each override changes, and what is said to be exact."""

import pytest

from jeolai_core import INSTRUCTOR, Caller
from jeolai_core.base.errors import BadRequest, Forbidden, NotFound
from jeolai_core.base.messages import Usage
from jeolai_core.guard.topic.scoring import THRESHOLDS
from jeolai_core.models.protocol import Fault, Reply
from jeolai_core.workshop.lab import estimates
from jeolai_core.workshop.lab.tight_budget import tight_budget
from tests.support import inside
from tests.support.scripted import FakeClock, ScriptedModel, calls, says
from tests.support.tavily_server import TavilyServer

pytestmark = pytest.mark.engine("sqlite", "postgres")

CATALOG = "sku,name,category,price\n" + "".join(f"M{n},Mug {n},Mugs,1{n}\n" for n in range(10))
ECONOMY, CAPABLE = "gemini-3.5-flash-lite", "gemini-3.8-flash"
CALL = 550_000
"""1,000 tokens in at $0.30 a million, and 100 out at $2.50."""
SEARCH = ("search_products", {"query": "mug"})
OFF_TOPIC = "explain how the tides and the moon work"


class Recording:
    def __init__(self, make_app, *replies, **policy):
        self.model, self.clock = ScriptedModel(*replies), FakeClock()
        files = {"catalog.csv": CATALOG}
        self.app = make_app(self.model, policy=policy, files=files, clock=self.clock)
        self.id = self.app.new_session(INSTRUCTOR, "ann")

    def say(self, *messages, **options):
        for message in messages:
            self.app.chat(INSTRUCTOR, message, session_id=self.id, **options)
        return self

    def replay(self, **changes):
        return self.app.lab.replay(INSTRUCTOR, self.id, changes)


@pytest.fixture
def record(make_app):
    return lambda *replies, **policy: Recording(make_app, *replies, **policy)


def changed(replay, decision):
    return [(c.turn, c.recorded, c.what_if) for c in replay.changes if c.decision == decision]


@pytest.mark.engine("sqlite")
def test_a_replay_calls_no_model_and_writes_nothing(record):
    recording = record(calls(SEARCH)).say("Show me mugs", OFF_TOPIC)
    writer = inside.store(recording.app).db._writer
    before = writer.total_changes, len(recording.model.requests)
    recording.replay(budget_cap=0.001, guard={"strictness": "off"})
    recording.app.lab.projection(INSTRUCTOR, recording.id)
    recording.app.lab.inside(INSTRUCTOR, recording.id, 1)
    assert (writer.total_changes, len(recording.model.requests)) == before


def test_new_prices_on_recorded_tokens_are_exact(record):
    recording = record(says("Hi.", Usage(1000, 400, 100))).say("hello")
    replay = recording.replay(prices={ECONOMY: {"output": 5}})
    assert (replay.recorded_cost, replay.cost) == (442_000, 692_000)
    assert replay.cost_exact and not replay.changes


def test_each_call_is_priced_on_its_own_day(record):
    recording = record().say("hello", wants_escalation=True)
    recording.clock.set("2027-01-01T00:00")
    replay = recording.say("hello", wants_escalation=True).replay()
    assert [turn.cost for turn in replay.turns] == [1_125_000, 2_250_000]


def test_a_smaller_budget_gives_what_a_live_run_under_it_gives(make_app, tmp_path):
    def run(cap):
        app = make_app(policy={"budgets": {"session": cap}}, data_dir=tmp_path / str(cap))
        session = app.new_session(INSTRUCTOR)
        live = [
            app.chat(INSTRUCTOR, "hello", session_id=session, wants_escalation=True)
            for _ in range(14)
        ]
        return app, session, [(each.model_used, each.usage.cost) for each in live]

    app, session, _ = run(0.25)
    replay = app.lab.replay(INSTRUCTOR, session, {"budget_cap": 0.011})
    *_, live = run(0.011)
    assert len({model for model, _ in live}) == 3
    assert [turn.model for turn in replay.turns] == [model for model, _ in live]
    assert replay.cost == pytest.approx(sum(cost for _, cost in live), rel=0.02)


def test_an_earlier_downgrade_changes_model_and_results(record):
    recording = record(says("Hi."), calls(SEARCH)).say("hello", "mugs", wants_escalation=True)
    replay = recording.replay(tiers={"downgraded": {"from_percent": 0.1}})
    assert changed(replay, "model") == [(2, CAPABLE, ECONOMY)]
    assert changed(replay, "results") == [(2, "at most 8", "at most 3")]
    assert [turn.cost_exact for turn in replay.turns] == [True, False]
    assert CALL < replay.turns[1].cost < 2 * CALL  # the second call reads five results fewer
    assert {estimates.OTHER_MODEL, estimates.OTHER_INPUT} <= set(replay.estimates)


def test_out_of_money_the_call_is_unpaid_or_refused(record):
    recording = record().say("hello")
    offline = recording.replay(budget_cap=0.0001)
    assert (offline.cost, offline.cost_exact, offline.turns[0].model) == (0, True, "offline")
    refused = recording.replay(budget_cap=0.0001, when_exhausted="refuse")
    assert changed(refused, "call") == [(1, "paid", "refused")]
    assert (refused.turns[0].tier, refused.turns[0].model) == ("exhausted", None)


def test_a_refused_turn_that_would_now_run_is_an_estimate(record):
    recording = record(budgets={"session": 0.0001}, when_exhausted="refuse").say("hello")
    replay = recording.replay(budget_cap=1)
    assert changed(replay, "call") == [(1, "refused", "paid")]
    assert replay.cost > 0 and replay.estimates == [estimates.NEW_CALL]


def test_a_slider_move_keeps_its_dollars_or_its_share(record):
    recording = record()
    recording.app.set_spend(INSTRUCTOR, recording.id, 0.24)
    recording.app.update_cart(INSTRUCTOR, recording.id, action="add", product="M1")
    recording.app.checkout(INSTRUCTOR, recording.id)
    dollars = recording.say("hello").replay(budget_cap=1)
    assert changed(dollars, "tier") == [(1, "gated", "normal")]
    assert changed(dollars, "checkout") == [(0, "held", "direct")]
    assert not recording.replay(budget_cap=1, sliders="share").changes


def test_a_lost_call_is_billed_at_the_new_reservation(record):
    recording = record(Reply(None, fault=Fault("timeout", "Timed out.", retry=True))).say("hello")
    replay = recording.replay(models={"max_output_tokens": 1048})
    assert replay.recorded_cost - replay.cost == 1000 * 2500
    assert replay.cost_exact


@pytest.mark.parametrize("later", [[], ["hi again"]], ids=["last", "before another"])
def test_a_call_that_a_crash_left_open_is_replayed(record, make_app, monkeypatch, later):
    recording = record()

    def die(*_):
        raise OSError

    with monkeypatch.context() as patch:
        patch.setattr(type(inside.store(recording.app).ledger), "settle", die)
        with pytest.raises(Exception, match="went wrong"):
            recording.say("hello")
    recording.say(*later).app.close()
    app = make_app(ScriptedModel(), clock=recording.clock)
    replay = app.lab.replay(INSTRUCTOR, recording.id)
    assert replay.cost == app.budget(INSTRUCTOR, recording.id).real_spent > CALL
    assert replay.cost_exact
    shorter = app.lab.replay(INSTRUCTOR, recording.id, {"models": {"max_output_tokens": 1048}})
    assert (replay.cost - shorter.cost, shorter.cost_exact) == (1000 * 2500, True)


def test_a_long_reply_stops_at_a_lower_output_cap(record):
    replay = (
        record(says("Hi.", Usage(0, 0, 900))).say("hello").replay(models={"maxOutputTokens": 300})
    )
    assert (replay.cost, replay.estimates) == (300 * 2500, [estimates.CUT_REPLY])


def test_a_web_search_follows_the_tier(make_app):
    search = calls(("web_search", {"query": "mugs"}))
    with TavilyServer() as server:
        app = make_app(ScriptedModel(search, says("Done."), search), **server.settings)
        session = app.new_session(INSTRUCTOR)
        for dollars in (0.1, 0.2):
            app.set_spend(INSTRUCTOR, session, dollars)
            app.chat(INSTRUCTOR, "Show me jackets", session_id=session)
    same, less, more = (
        app.lab.replay(INSTRUCTOR, session, {"budget_cap": c}) for c in (0.25, 0.14, 1)
    )
    assert (same.changes, same.cost) == ([], 4 * CALL + 8_000_000)
    assert (1, "web_search: paid", "web_search: refused") in changed(less, "call")
    assert changed(more, "call") == [(2, "web_search: refused", "web_search: paid")]
    assert (more.cost, more.cost_exact) == (same.cost + 8_000_000, False)


def test_the_room_shares_its_budget(record):
    recording = record().say("hello")
    recording.app.chat(INSTRUCTOR, "hello", actor_id="bob")
    smallest = inside.smallest_call(recording.app)
    changes = {"budgets": {"room": (smallest + CALL // 2) / 1e9}}
    replay = recording.app.lab.replay(INSTRUCTOR, None, changes)
    assert [turn.tier for turn in replay.turns] == ["normal", "exhausted"]


def test_with_no_guard_a_rejected_message_runs(record):
    replay = record().say("Who invented the radio?", "hello").replay(guard={"strictness": "off"})
    assert changed(replay, "guard") == [(1, "rejected", "passed")]
    first = replay.turns[0]
    assert (first.recorded.cost, first.model, first.cost_exact) == (0, ECONOMY, False)
    assert first.cost > 0


def test_strictness_is_applied_to_the_recorded_score(record, monkeypatch):
    recording = record().say(OFF_TOPIC, "something for my sister maybe", "hello")
    steps = [s for s in recording.app.trace(INSTRUCTOR, recording.id) if s.type == "guard"]
    assert [step.name for step in steps[:2]] == ["word_classifier"] * 2
    # Whatever the classifier would say by now, it is not asked.
    monkeypatch.delattr(type(inside.config(recording.app).guard), "check")
    for strictness, threshold in THRESHOLDS.items():
        turns = recording.replay(guard={"strictness": strictness}).turns
        expected = [step.result["score"] >= threshold for step in steps[:2]]
        assert [turn.allowed for turn in turns] == [*expected, True]


def test_a_guard_that_was_off_is_asked_now(record):
    recording = record(guard={"strictness": "off"}).say(OFF_TOPIC, "hello")
    replay = recording.replay(guard={"strictness": "strict"})
    assert changed(replay, "guard") == [(1, "passed", "rejected")]
    assert replay.turns[0].cost == 0 and estimates.NEW_SCORE in replay.estimates


def test_a_new_phrase_rejects_and_its_turn_leaves_the_history(record):
    recording = record(calls(SEARCH)).say("Show me mugs", "hello")
    replay = recording.replay(guard={"reject": {"crockery": ["show me"]}})
    assert changed(replay, "guard") == [(1, "passed", "rejected")]
    assert 0 < replay.cost < CALL


def test_a_whole_unchanged_policy_changes_nothing(record):
    recording = record(calls(SEARCH)).say("Show me mugs", OFF_TOPIC, "Who won the cup?")
    replay = recording.replay(**recording.app.policy.model_dump(mode="json"))
    assert (replay.changes, replay.not_replayed, replay.cost) == ([], [], 2 * CALL)
    assert recording.replay(limits={"steps": 1}).not_replayed == ["limits.steps"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"budget_cap": 0}, "budgets.session"),
        ({"budget_cap": True}, "budgets.session"),
        ({"budget_cap": float("nan")}, "finite"),
        ({"budget_cap": 1e99}, "budgets.session"),
        ({"budget_cup": 1}, "did you mean budget_cap"),
        ({"budgets": 3}, "budgets"),
        ({"tiers": {"gated": {"from_percent": 10}}}, "must not fall"),
        ({"models": {"economy": "nobody"}}, "nobody has no price"),
        ({"prices": {ECONOMY: {"input": 0.0000003}}}, "per million"),
        ({"prices": {ECONOMY: []}}, "has no price"),
        ({"prices": [1]}, "prices"),
        ({"guard": {"strictness": "harsh"}}, "guard.strictness"),
        ({"sliders": []}, "dollars or share"),
    ],
)
def test_overrides_are_checked_like_the_files(record, changes, cause):
    with pytest.raises(BadRequest, match=cause):
        record().replay(**changes)


def test_attendees_replay_only_their_own(record):
    recording = record().say("hello")
    lab, ann, bob = recording.app.lab, Caller("attendee", "ann"), Caller("attendee", "bob")
    assert lab.replay(ann, recording.id).cost == CALL
    assert ([each.session_id for each in lab.sessions(ann)], lab.sessions(bob)) == (
        [recording.id],
        [],
    )
    for look in (lab.replay, lab.projection, lambda by, session: lab.inside(by, session, 1)):
        with pytest.raises(NotFound):
            look(bob, recording.id)
    for act in (lambda: lab.replay(ann, None), lambda: lab.apply(ann, {"budget_cap": 9})):
        with pytest.raises(Forbidden):
            act()


def test_each_control_has_its_worth(record):
    recording = record(calls(SEARCH))
    recording.app.set_spend(INSTRUCTOR, recording.id, 0.2)
    recording.say("Show me mugs", "Who won the cup?", wants_escalation=True)
    base, *without, none = recording.app.lab.projection(INSTRUCTOR, recording.id)
    assert (base.cost, base.exact) == (2 * CALL * 1000, True)
    assert all(base.cost < each.cost < none.cost for each in without)


def test_the_projection_has_one_baseline_whatever_was_in_force(record):
    recording = record(calls(SEARCH)).say("Show me mugs")
    recording.app.lab.apply(INSTRUCTOR, {"tiers": {"normal": {"search_results": 5}}})
    costs = {each.cost for each in recording.app.lab.projection(INSTRUCTOR, recording.id)}
    assert len(costs) == 1 and costs.pop() < 2 * CALL * 1000


def test_without_budgets_a_slider_has_no_share_to_keep(record):
    recording = record()
    recording.app.set_spend(INSTRUCTOR, recording.id, 0.25)
    rows = recording.say("hello").app.lab.projection(INSTRUCTOR, recording.id, {"sliders": "share"})
    assert {each.scenario: each.cost for each in rows}["Without budgets"] > 0 == rows[0].cost


@pytest.mark.parametrize(
    "applied",
    [
        {"budget_cap": 0.125},
        {"budgets": {"attendee": 0.1}},
        {"budgets": {"room": None, "actor_daily": 0.0001}},
        {"tiers": {"downgraded": {"from_percent": 12.5}}},
        {"tiers": {"normal": {"search_results": 2}}},
        {"tiers": {tier: {"from_percent": 30} for tier in ("downgraded", "gated", "exhausted")}},
        {"budget_cap": 0.0001, "when_exhausted": "refuse"},
        {"guard": {"strictness": "off"}},
        {"guard": {"reject": {"crockery": ["show me"]}}},
        {"models": {"economy": CAPABLE}},
        {"prices": {ECONOMY: {"input": 3}}},
    ],
    ids=str,
)
def test_a_what_if_replays_the_same_once_it_is_todays_rule(record, applied):
    recording = record(
        calls(SEARCH), budgets={"attendee": 0.001} if "attendee" in str(applied) else {}
    )
    recording.app.set_spend(INSTRUCTOR, recording.id, 0.1)
    recording.say("Show me mugs", OFF_TOPIC)
    lab, tried = recording.app.lab, recording.replay(**applied)
    assert tried.changes or tried.cost != tried.recorded_cost
    lab.apply(INSTRUCTOR, applied)
    assert recording.replay(**lab.in_full({})) == tried
    assert not recording.replay().changes


def test_each_checkout_by_button_is_a_decision(record):
    recording = record().say("hello")
    recording.app.set_spend(INSTRUCTOR, recording.id, 0.2)
    for product in ("M1", "M2"):
        recording.app.update_cart(INSTRUCTOR, recording.id, action="add", product=product)
        recording.app.checkout(INSTRUCTOR, recording.id)
    replay = recording.replay(tiers={"gated": {"from_percent": 75}})
    assert changed(replay, "checkout") == [(0, "direct", "held")] * 2


@pytest.mark.parametrize("meddling", ["slider", "raise", "ran out"])
def test_a_tight_budget_bites(record, meddling):
    recording = record(budgets={"session": 0.008 if meddling == "ran out" else 0.25})
    if meddling == "raise":
        recording.app.room.budgets.raise_budget(INSTRUCTOR, "session", 0.004, recording.id)
    recording.say(*["hello"] * 12)
    if meddling == "slider":
        recording.app.set_spend(INSTRUCTOR, recording.id, 0.25)
        recording.say("hello")
    tight = recording.replay(budget_cap=tight_budget(recording.replay()) / 1e9)
    assert 0 < tight.cost < tight.recorded_cost


def test_no_budget_is_tight_for_a_recording_that_cost_nothing(record):
    assert tight_budget(record().say(OFF_TOPIC).replay()) is None
