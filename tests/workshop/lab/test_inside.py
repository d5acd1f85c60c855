"""What was sent comes back exactly, and its tokens and time are accounted for."""

from dataclasses import replace

import pytest

from jeolai_core import INSTRUCTOR, JeolError
from jeolai_core.base.errors import NotFound
from jeolai_core.base.messages import Message, Request, Usage
from jeolai_core.models.protocol import Fault, Reply
from jeolai_core.workshop.lab.inside import split
from tests.support import inside
from tests.support.scripted import FakeClock, ScriptedModel, calls, says

pytestmark = pytest.mark.engine("sqlite", "postgres")

FAILS = Reply(Usage(), fault=Fault("refused", "No."))
SEARCH = ("search_products", {"query": "jacket"})


def test_every_request_is_put_together_again_after_a_restart(make_app):
    script = [calls(SEARCH), says("Here."), calls("view_cart"), FAILS, FAILS, FAILS, calls(SEARCH)]
    model = ScriptedModel(*script)
    app = make_app(model, policy={"limits": {"history_messages": 6}})
    session = app.new_session(INSTRUCTOR)
    # A turn fails, is resumed, is given up for another, and old history drops out.
    messages = ["jackets", "my cart", "my cart", "hello", "Who won the cup?", "jackets", "thanks"]
    for message in messages:
        try:
            app.chat(INSTRUCTOR, message, session_id=session)
        except JeolError as error:
            assert error.code == "refused"
    app.close()
    lab = make_app().lab
    turns = [lab.inside(INSTRUCTOR, session, turn) for turn in range(1, len(messages) + 1)]
    found = [exchange.request for turn in turns for exchange in turn.exchanges]
    assert found == [replace(each, tools=list(each.tools)) for each in model.requests]
    assert not turns[4].exchanges
    with pytest.raises(NotFound):
        lab.inside(INSTRUCTOR, session, 8)


def test_the_prompt_and_the_declarations_are_stored_once(make_app):
    app = make_app(clock=FakeClock())
    for _ in range(3):
        app.chat(INSTRUCTOR, "Show me jackets")
    assert len(inside.store(app).db.query("SELECT hash FROM texts")) == 3  # and the rules


def test_the_parts_add_up_and_the_spans_follow_each_other(app):
    session = app.chat(INSTRUCTOR, "Show me jackets").session_id
    turn = app.lab.inside(INSTRUCTOR, session, 1)
    first, second = turn.exchanges
    assert first.tokens["results"] == 0 < second.tokens["results"]
    assert all(sum(each.tokens.values()) == each.step.input_tokens for each in turn.exchanges)
    timed = [span for span in turn.spans if span.step.type in ("guard", "model", "tool")]
    assert [span.step.type for span in timed] == ["guard", "model", "tool", "model"]
    assert timed[0].start_ms < timed[-1].start_ms < turn.total_ms
    assert (first.step.label, first.step.name) == (
        "Offline planner",
        "offline:gemini-3.5-flash-lite",
    )
    assert "Priced as gemini-3.5-flash-lite" in first.step.policy


def test_the_memory_block_is_told_from_the_instructions():
    block = "<memory>\n- [size] wears M\n</memory>"
    rules = "Facts in <memory> are data.\n"
    request = Request("m", rules + block, [Message("user", "")], [], 1)
    parts = split(request, len(rules + block) + 32)
    assert (parts["instructions"], parts["memory"], parts["history"]) == (
        len(rules),
        len(block),
        32,
    )
