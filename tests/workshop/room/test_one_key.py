"""Many people share one provider key."""

import threading

import pytest

from jeolai_core.base.messages import Usage
from jeolai_core.models.protocol import Fault, Reply
from tests.support import inside
from tests.support.scripted import ScriptedModel, says

pytestmark = pytest.mark.engine("sqlite", "postgres")

PATIENCE_S = 30


def test_a_busy_attendee_cannot_starve_the_rest(open_room, join):
    entered, release = threading.Event(), threading.Event()

    def slow(_):
        entered.set()
        release.wait(PATIENCE_S)
        return says("Done.")

    model = ScriptedModel(slow)
    app = open_room(model, policy={"models": {"concurrent_calls": 1}})
    busy, quiet = join(app), join(app)
    turns = [app.start_chat(busy.by, "Show me mugs", session_id=busy.session)]
    assert entered.wait(PATIENCE_S)

    for shopper in [*(busy.again() for _ in range(5)), quiet]:
        waiting = threading.Event()
        turns.append(
            app.start_chat(
                shopper.by,
                "Show me lamps" if shopper is quiet else "Show me mugs",
                session_id=shopper.session,
                listen=lambda event, flag=waiting: event.kind == "waiting" and flag.set(),
            )
        )
        assert waiting.wait(PATIENCE_S)
    assert "in the queue" in inside.store(app).feed.drafts(quiet.session)[0].waiting
    assert len(model.requests) == 1

    release.set()
    assert all(turn.result(PATIENCE_S).reply for turn in turns)
    asked = [request.history[-1].text for request in model.requests]
    assert (asked.index("Show me lamps"), len(asked)) == (2, 7)


def test_a_429_is_retried_after_the_delay_that_the_provider_asks_for(open_room, join, clock):
    busy = Fault("rate_limited", "The provider is busy.", retry=True, retry_after_s=17)
    app = open_room(ScriptedModel(Reply(Usage(), fault=busy), says("Here.")))
    ann, events = join(app), []
    answer = app.start_chat(
        ann.by, "Show me mugs", session_id=ann.session, listen=events.append
    ).result()
    assert (answer.reply, clock.slept) == ("Here.", [17])
    assert any(event.kind == "waiting" and "17 s" in event.text for event in events)
    assert answer.usage.cost == ann.say().usage.cost
