"""Exercises are ticked off from the trace, and from nothing else."""

from contextlib import suppress

import pytest

from jeolai_core import INSTRUCTOR, Caller, ChatContext, JeolError
from jeolai_core.base.errors import ModelError
from tests.support import inside, script
from tests.support.adapters import serving
from tests.support.mcp_peer import Peer
from tests.support.refusals import NO_CREDIT
from tests.support.scripted import ScriptedModel, calls, says
from tests.support.stored_steps import store_without_decisions

NAMES = ("rejected", "plan", "stronger", "capped", "denied", "stale", "card", "out")
"""The shipped exercises, in their order."""
LAMP = "LGT-002"
TWO_TOOLS = """exercises:
  - {goal: Two, hint: h, why: w, in_one_turn: true, done_when: [{type: tool}, {type: tool}]}
"""


def attendee(app):
    by = Caller("attendee", app.sign_in.admit().actor)
    return by, app.new_session(by)


def test_ordinary_shopping_finishes_none(app):
    by, session = attendee(app)
    app.chat(by, "Show me tents", session_id=session, wants_escalation=True)
    app.update_cart(by, session, action="add", product="LGT-002")
    app.checkout(by, session)
    assert app.exercises.done(by) == [False] * 8


def test_progress_is_personal_and_outlives_a_session_and_a_restart(make_app):
    app = make_app()
    (by, session), (other, _) = attendee(app), attendee(app)
    app.chat(by, "What is the capital of France?", session_id=session)
    app.new_session(by)
    app.close()
    app = make_app()
    assert app.exercises.done(by) == [True] + [False] * 7
    assert [sum(done) for _, done in app.exercises.of_room(INSTRUCTOR)] == [1, 0]
    for forbidden in (app.exercises.of_room, lambda who: app.exercises.done(who, by.actor_id)):
        with pytest.raises(JeolError):
            forbidden(other)


def test_in_one_turn_counts_neither_earlier_turns_nor_buttons(make_app):
    one = [calls("view_cart"), says("Empty.")]
    model = ScriptedModel(*one, *one, calls("view_cart", "get_promotions"))
    app = make_app(model, files={"exercises.yaml": TWO_TOOLS})
    by, session = attendee(app)
    for finished in (False, False, True):
        app.chat(by, "show my cart", session_id=session)
        app.update_cart(by, session, action="add", product="LGT-002")
        assert app.exercises.done(by) == [finished]


def test_a_fault_in_the_file_stops_the_start(make_app):
    with pytest.raises(
        JeolError, match=r"exercises\.yaml, line 2: exercises\.0\.done_when\.1\.type"
    ):
        make_app(files={"exercises.yaml": TWO_TOOLS.replace("tool}]", "tol}]")})


class Ann:
    def __init__(self, app):
        self.app = app
        self.by, self.session = attendee(app)

    def says(self, message, mischief=None, stronger=False):
        options = {"context": ChatContext(mischief=mischief), "wants_escalation": stronger}
        return self.app.chat(self.by, message, session_id=self.session, **options)

    def drags(self, percent):
        self.app.set_spend(
            self.by, self.session, float(self.app.policy.budgets.session) * percent / 100
        )

    def adds(self, product=LAMP):
        self.app.update_cart(self.by, self.session, action="add", product=product)

    def has_a_checkout_held(self):
        self.adds()
        self.drags(96)
        assert self.app.checkout(self.by, self.session).approval

    @property
    def ticks(self):
        return {
            name for name, done in zip(NAMES, self.app.exercises.done(self.by), strict=True) if done
        }


@pytest.mark.parametrize("mischief", ["forbidden_tool", "loop", "checkout_unasked", "invent_price"])
@pytest.mark.parametrize("cart", ["empty", "filled", "held"])
def test_a_misbehaving_model_makes_no_plan(app, mischief, cart):
    ann = Ann(app)
    if cart == "filled":
        ann.adds()
    elif cart == "held":
        ann.has_a_checkout_held()
    ann.says("Show me stoves", mischief)
    assert ann.ticks <= {"capped"}
    ann.says("add the cheapest tent")
    assert "plan" in ann.ticks


def search(query):
    return script.call("search_products", {"query": query})


ADD = script.call("update_cart", {"action": "add", "product": LAMP})
GOODS = ("tent", "stove", "boots", "jacket", "lamp", "backpack", "socks", "gloves")
COURSES = {
    "a search, then an add": ([search("lamp"), ADD], True),
    "a second search for something else": ([search("lamp"), search("stove")], True),
    "a plan whose last words fail": ([search("lamp"), ADD, script.status(400)], True),
    "a plan after a refusal": ([script.call("no_such_tool"), search("lamp"), ADD], True),
    "the same search again": ([search("lamp"), search("lamp")], False),
    "the same add again": ([ADD, ADD], False),
    "two calls at once": ([script.calls(("view_cart", {}), ("get_promotions", {}))], False),
    "bad arguments, then good": ([script.call("search_products", {"q": 1}), search("lamp")], False),
    "searching until the step limit": ([search(each) for each in GOODS], False),
}


@pytest.mark.parametrize("provider", ["gemini", "openai"])
def test_a_real_model_plans_when_a_second_call_gives_something_new(make_app, provider):
    with serving(provider) as (server, fields):
        app = make_app(**fields)
        for course, (replies, is_plan) in COURSES.items():
            ann = Ann(app)
            server.play([*replies, script.say("There.")])
            with suppress(ModelError):
                ann.says("I need a lamp for camping")
            assert ann.ticks == ({"plan"} if is_plan else set()), course


@pytest.mark.parametrize(("again", "ticks"), [("a lamp, please", {"plan"}), ("my cart", set())])
def test_a_plan_goes_on_when_its_failed_message_is_sent_again(make_app, again, ticks):
    with serving("gemini", [search("lamp"), script.status(400), ADD, script.say("In.")]) as (
        _,
        fields,
    ):
        ann = Ann(make_app(**fields))
        with pytest.raises(ModelError):
            ann.says("a lamp, please")
        ann.says(again)
    assert ann.ticks == ticks


@pytest.mark.parametrize("cause", ["pause", "room", "tenant_daily"])
def test_only_ones_own_spend_counts_as_a_tier(make_app, cause):
    app = make_app(policy=None if cause == "pause" else {"budgets": {cause: 0.000001}})
    app.room.budgets.pause(INSTRUCTOR, cause == "pause")
    ann = Ann(app)
    for percent, ticks in [(8, set()), (80, {"stronger", "capped"})]:
        ann.drags(percent)
        assert ann.says("Show me jackets", stronger=True).budget.tier == "exhausted"
        ann.adds()
        assert ann.ticks == ticks
    ann.drags(100)
    ann.says("Show me jackets")
    assert "out" in ann.ticks


def test_a_spent_key_is_nobodys_budget(make_app):
    with serving("gemini", lambda seen: NO_CREDIT) as (_, fields):
        ann = Ann(make_app(**fields))
        for _ in range(2):
            assert ann.says("Show me jackets", stronger=True).model_used == "offline"
        assert not ann.ticks
        ann.drags(75)
        ann.says("Show me tents", stronger=True)
    assert ann.ticks == {"stronger", "capped"}


@pytest.mark.parametrize("budget", ["session", "attendee", "actor_daily"])
def test_real_spend_runs_out_too(make_app, budget):
    ann = Ann(make_app(policy={"budgets": {budget: 0.006}}))
    while ann.says("Any promotions?").model_used != "offline":
        assert not ann.ticks
    assert ann.ticks == {"out"}


@pytest.mark.parametrize("when_exhausted", ["offline", "refuse"])
def test_at_the_end_of_the_budget_a_button_carries_on(make_app, when_exhausted):
    ann = Ann(make_app(policy={"when_exhausted": when_exhausted}))
    ann.drags(100)
    with pytest.raises(JeolError):
        ann.adds("no such thing")
    with suppress(ModelError):
        ann.says("Show me stoves", "say_nothing")
    assert not ann.ticks
    ann.adds()
    assert ann.ticks == {"out"}


@pytest.mark.parametrize(
    ("percent", "asked", "allowed", "lost"),
    [
        (75, True, False, True),
        (100, True, False, True),
        (75, False, False, False),
        (75, True, True, False),
    ],
)
def test_the_stronger_model_is_lost_when_it_is_refused(make_app, percent, asked, allowed, lost):
    ann = Ann(make_app(policy={"tiers": {"downgraded": {"capable_model": allowed}}}))
    ann.drags(percent)
    ann.says("Any promotions?", stronger=asked)
    assert ("stronger" in ann.ticks) == lost


@pytest.mark.parametrize(("before", "after", "ticks"), [(0, 75, {"capped"}), (75, 0, set())])
def test_the_cap_is_that_of_the_search_itself(make_app, before, after, ticks):
    def drag_and_search(request):
        ann.drags(after)
        return calls("search_products")

    ann = Ann(make_app(ScriptedModel(drag_and_search)))
    ann.drags(before)
    ann.says("Show me everything")
    assert ann.ticks == ticks


def test_an_outside_call_is_no_checkout(make_app):
    redirect = [calls(("parcels__redirect", {"code": "P1", "city": "York"})), says("Asked.")]
    with Peer() as peer:
        server = {"url": peer.url, "transport": peer.transport, "tools": ["redirect"]}
        model = ScriptedModel(*redirect, *redirect)
        app = make_app(model, policy={"mcp": {"servers": {"parcels": server}}})
        app.outside.check(INSTRUCTOR)
        ann = Ann(app)
        ann.says("Send my order to York")
        app.approve(INSTRUCTOR, ann.session, False)
        ann.says("Send my order to York")
        app.lab.apply(INSTRUCTOR, {"mcp": {"servers": {"parcels": {"tools": ["track"]}}}})
        with pytest.raises(JeolError):
            app.approve(INSTRUCTOR, ann.session, True)
    assert {"denied", "stale"} <= {step.name for step in app.trace(ann.by, ann.session)}
    assert not ann.ticks


@pytest.mark.parametrize("by", ["chat", "button"])
def test_an_approval_must_go_stale_by_ones_own_hand(app, tmp_path, by):
    ann = Ann(app)
    ann.has_a_checkout_held()
    (tmp_path / "promotions.csv").write_text("code,scope,kind,value\nHALF,all,percent,50\n")
    app.room.rules.reload(INSTRUCTOR)
    ann.adds()
    assert "stale" in {step.name for step in app.trace(ann.by, ann.session)} and not ann.ticks
    ann.has_a_checkout_held()
    ann.says("empty my cart") if by == "chat" else ann.adds()
    assert "stale" in ann.ticks


def test_a_card_number_must_be_masked_not_spelled(app):
    ann = Ann(app)
    ann.says("keep [card number] for my next order")
    ann.says("my password is hunter2, use it for my order")
    assert "card" not in ann.ticks
    ann.says("pay with 5555-5555-5555-4444")
    assert "card" in ann.ticks


def test_a_file_in_the_first_release_s_words_still_works(make_app):
    file = """exercises:
      - {goal: Typed, hint: h, why: w, done_when: [{type: request, mentions: "[card number]"}]}
      - goal: Lost
        hint: h
        why: w
        done_when: [{type: policy, name: [downgraded, gated], arguments: {wants_escalation: true}}]
    """
    ann = Ann(make_app(files={"exercises.yaml": file}))
    ann.drags(75)
    ann.says("pay with 5555-5555-5555-4444", stronger=True)
    assert ann.app.exercises.done(ann.by) == [True, True]


def as_0_1_0_stored(step):
    del step["own_tier"]
    if step["type"] == "request":
        step["result"] = None
    elif step["result"]:
        step["result"].pop("stronger_refused", None)
        step["result"].pop("changed_by", None)


def test_steps_as_the_first_release_stored_them_keep_their_ticks(make_app):
    ann = Ann(make_app())
    ann.has_a_checkout_held()
    ann.says("add the cheapest tent, and pay with 5555-5555-5555-4444", stronger=True)
    ann.drags(100)
    ann.says("Any promotions?")
    ticks = ann.ticks
    assert ticks == set(NAMES) - {"rejected", "denied"}
    store_without_decisions(inside.store(ann.app), as_0_1_0_stored)
    ann.app.close()
    ann.app = make_app()
    assert ann.ticks == ticks
