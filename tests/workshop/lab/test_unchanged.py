"""Whatever happens in a workshop, a replay under the same rules finds what the trace shows."""

import random
import re
from collections import Counter
from contextlib import suppress

import pytest
import yaml

from jeolai_core import INSTRUCTOR, Arguments, JeolError, ToolContext, tool
from jeolai_core.base.errors import Conflict
from jeolai_core.base.messages import Usage
from jeolai_core.models.protocol import Fault, Reply
from tests.support.scripted import FakeClock, calls, says

pytestmark = pytest.mark.engine("sqlite", "postgres")

CATALOG = "sku,name,category,price\n" + "".join(f"M{n},Mug {n},Mugs,1{n}\n" for n in range(10))
TOOLS = {"buyer": ["search_products", "update_cart", "checkout", "look_up"]}
MESSAGES = [
    "Show me mugs",
    "check out",
    "check out",
    "Who invented the radio?",
    "explain tides to me",
]
ADD = {"action": "add", "product": "M1"}


@tool
def look_up(context: ToolContext, _: Arguments) -> dict:
    """A tool that costs money."""
    with context.budget.charge("look_up", 3_000_000) as charge:
        charge.cost = 1_234_567
    return {}


class Workshop:
    """Three sessions of two people, a model that does anything, and a restless instructor."""

    provider = "scripted"

    def __init__(self, make_app, folder, seed):
        self.dice, self.folder, self.clock = (
            random.Random(seed),
            folder,
            FakeClock("2026-12-31T23:50"),
        )
        self.in_call = False
        files = {"catalog.csv": CATALOG}
        self.app = make_app(
            self, policy=self.policy(), files=files, clock=self.clock, tools=[look_up]
        )
        self.sessions = [self.app.new_session(INSTRUCTOR, actor) for actor in ("ann", "ann", "bob")]

    def policy(self):
        pick = self.dice.choice
        return {
            "budgets": self.budgets(),
            "tiers": {
                "downgraded": {"from_percent": pick([20, 70]), "search_results": pick([2, 3])}
            },
            "when_exhausted": pick(["offline", "offline", "refuse"]),
            "models": {"economy": pick(["gemini-3.1-flash-lite", "gemini-3.5-flash-lite"])},
            "limits": {"messages_per_minute": 1000, "steps": 4},
            "guard": {"strictness": pick(["off", "lenient", "balanced", "strict"])},
            "tools": TOOLS,
        }

    def budgets(self):
        pick = self.dice.choice
        return {"session": pick([0.02, 0.05]), "attendee": 0.06, "room": pick([0.08, 1])}

    def generate(self, request, listen):
        dice = self.dice
        if dice.random() < 0.15 and not self.in_call:  # with this call's reservation still held
            self.in_call = True
            self.meddle()
            self.chat(dice.choice([each for each in self.sessions if each != self.talking]))
            self.in_call = False
        tokens = dice.randrange(200, 2000)
        usage = Usage(
            tokens, dice.choice([0, tokens // 3]), dice.randint(1, request.max_output_tokens) // 4
        )
        return dice.choice(
            [
                *[says("Done.", usage)] * 4,
                calls(("search_products", {"query": "mug"}), usage=usage),
                calls(("update_cart", ADD), "checkout", usage=usage),
                calls("look_up", ("search_products", {}), usage=usage),
                Reply(None, fault=Fault("timeout", "Timed out.", retry=dice.random() < 0.7)),
                Reply(Usage(), fault=Fault("busy", "Busy.", retry=True)),
            ]
        )

    def chat(self, session):
        if not self.in_call:  # a session that is in a call would wait for itself
            self.talking = session
        with suppress(JeolError):
            message, stronger = self.dice.choice(MESSAGES), self.dice.random() < 0.5
            self.app.chat(INSTRUCTOR, message, session_id=session, wants_escalation=stronger)

    def meddle(self):
        app, dice, session = self.app, self.dice, self.dice.choice(self.sessions)
        match dice.randrange(8):
            case 0 | 1:
                app.set_spend(INSTRUCTOR, session, dice.choice([0, 0.004, 0.015, 0.0191, 0.048]))
            case 2:
                app.room.budgets.set_spend(INSTRUCTOR, dice.choice([0, 0, 70, 96]))
            case 3:
                app.room.budgets.pause(INSTRUCTOR, dice.random() < 0.3)
            case 4:
                scope = dice.choice(["session", "attendee", "room"])
                app.room.budgets.raise_budget(INSTRUCTOR, scope, 0.01, session)
            case 5:
                self.clock.sleep(400)
            case 6:
                (self.folder / "policy.yaml").write_text(yaml.safe_dump(self.policy()))
                app.room.rules.reload(INSTRUCTOR)
            case 7:
                with suppress(JeolError):
                    app.update_cart(INSTRUCTOR, session, **ADD)
                    app.checkout(INSTRUCTOR, session)

    def play(self):
        for _ in range(45):
            if self.dice.random() < 0.6:
                self.chat(self.dice.choice(self.sessions))
            else:
                self.meddle()
        return self


class Store(Workshop):
    """Daily and monthly budgets that come and go, and days that end in the middle of a call."""

    def budgets(self):
        pick = self.dice.choice
        return {
            "session": 0.2,
            "attendee": pick([None, 0.2]),
            "room": None,
            "tenant_daily": pick([None, 0.012, 0.02]),
            "tenant_monthly": pick([None, 0.03]),
            "actor_daily": pick([None, 0.008]),
            "actor_monthly": pick([None, 0.02]),
        }

    def generate(self, request, listen):
        if self.dice.random() < 0.1:
            self.clock.sleep(24 * 3600)
        return super().generate(request, listen)

    def meddle(self):
        if self.dice.random() < 0.15:
            self.clock.sleep(self.dice.choice([1, 31]) * 24 * 3600)
        with suppress(Conflict):  # a budget that is off cannot be raised
            super().meddle()


def traced_turns(steps):
    """Read from the trace alone, which the replay's own readings have no part in."""
    for number in range(1, max(step.turn for step in steps) + 1):
        own = [step for step in steps if step.turn == number]
        last = {step.type: step for step in own if step.name != "step_limit"}
        reserved = [step.result["reserved_usd"] for step in own if step.type == "reserve"]
        yield (
            last["guard"].result["allowed"],
            last["policy"].name if "policy" in last else None,
            last["model"].name if "model" in last else None,
            sum(step.cost for step in own),
            sum(round(dollars * 1e9) for dollars in reserved),
        )


@pytest.mark.parametrize(
    ("kind", "seed"), [(Workshop, n) for n in range(12)] + [(Store, n) for n in range(8)]
)
@pytest.mark.fuzz
def test_a_replay_with_no_override_finds_the_trace(make_app, tmp_path, kind, seed):
    workshop = kind(make_app, tmp_path, seed).play()
    app = workshop.app
    room = app.lab.replay(INSTRUCTOR, None)
    for session in workshop.sessions:
        alone = app.lab.replay(INSTRUCTOR, session)
        assert alone.cost == alone.recorded_cost == app.budget(INSTRUCTOR, session).real_spent
        for replay in (alone, room):
            assert (replay.changes, replay.estimates, replay.cost_exact) == ([], [], True)
            found = [
                (t.allowed, t.tier if t.allowed else None, t.model, t.cost, t.reserved)
                for t in replay.turns
                if t.session_id == session
            ]
            assert found == list(traced_turns(app.trace(INSTRUCTOR, session)))
    assert room.cost == app.room.overview.summary(INSTRUCTOR).budget.real
    assert all(turn.spent == turn.recorded.spent for turn in room.turns)


@pytest.mark.parametrize("seed", range(4))
def test_every_result_cap_and_checkout_in_the_trace_is_decided_again(make_app, tmp_path, seed):
    workshop = Workshop(make_app, tmp_path, seed).play()
    tiers = ("normal", "downgraded", "gated", "exhausted")
    for session in workshop.sessions:
        steps = [s for s in workshop.app.trace(INSTRUCTOR, session) if s.type == "tool"]
        notes = {(step.turn, step.policy) for step in steps}
        caps = {(turn, m[0]) for turn, note in notes if (m := re.search(r"at most \d+", note))}
        direct = {(turn, "direct") for turn, note in notes if "checks out directly" in note}
        rules = {"search_results": 50, "needs_approval": True}
        # With a paid turn refused under the what-if, its tools would not run at all.
        changes = {"tiers": dict.fromkeys(tiers, rules), "when_exhausted": "offline"}
        replay = workshop.app.lab.replay(INSTRUCTOR, session, changes)
        found = {
            (c.turn, c.recorded) for c in replay.changes if c.decision in ("results", "checkout")
        }
        assert found == caps | direct


@pytest.mark.parametrize("seed", range(4))
def test_no_what_if_spends_more_than_its_budget(make_app, tmp_path, seed):
    workshop = Workshop(make_app, tmp_path, seed).play()
    replay = workshop.app.lab.replay(INSTRUCTOR, None, {"budget_cap": 0.008})
    assert replay.changes
    spent = Counter()
    for turn in replay.turns:
        spent[turn.session_id] += turn.cost
        assert spent[turn.session_id] <= turn.budget_cap
