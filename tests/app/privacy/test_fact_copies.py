"""Deleting a fact also deletes what chats have copied of it."""

import pytest

from jeolai_core import CLIENT, INSTRUCTOR
from tests.support.rules import rule
from tests.support.scripted import calls, says
from tests.support.shop import Shop, assert_valid
from tests.support.traces import traces

pytestmark = pytest.mark.engine("sqlite", "postgres")


def remember(shop, fact, category="preference"):
    shop.say(fact, calls(("remember_fact", {"fact": fact, "category": category})))
    return shop.app.memories.list(shop.me)[0]


@pytest.mark.parametrize(
    "fact",
    ["I like quokkas", 'I like "quokkas" <très> \\ a lot', "I like quokkas" + " and tea" * 80],
    ids=["plain", "signs", "longer than a prompt's line"],
)
def test_no_copy_is_left_and_the_chat_goes_on(shop, fact):
    remember(shop, "I wear size M", "size_fit")
    memory = remember(shop, fact)
    shop.use("search_memory", query="me")
    shop.app.room.workshops.start_next(INSTRUCTOR)
    shop.session = shop.app.new_session(shop.me)
    shop.use("search_memory", query="me")
    shop.say("hello", says(f"You said: {fact}"))

    shop.app.memories.forget(shop.me, memory.id)

    assert traces(shop.app, "quokka") == {}
    sent = shop.app.lab.inside(shop.me, shop.session, 2).exchanges[0].request
    assert "- [preference] [deleted]\n- [size_fit] I wear size M" in sent.system
    shop.say("hello again")
    assert_valid(shop.model.requests[-1].history)
    assert shop.app.lab.replay(shop.me, shop.session).cost == shop.budget.real_spent


def test_with_the_planner_and_with_the_fact_that_it_replaced(app):
    for message in ("My name is Quokka", "My name is Walrus", "what do you remember about me?"):
        app.chat(CLIENT, message, session_id="s", actor_id="sam")
    (memory,), (older,) = app.memories.list(CLIENT, "sam"), app.memories.superseded(CLIENT, "sam")
    app.memories.forget(CLIENT, memory.id)
    assert traces(app, memory.fact, older.fact) == {}
    assert "Walrus" not in app.chat(CLIENT, "what do you remember about me?", session_id="s").reply


def test_a_fact_that_was_held_for_approval(make_app):
    shop = Shop(make_app, {"rules": [rule('args.fact != ""', "remember_fact")]})
    shop.use("remember_fact", "I like quokkas", fact="I like quokkas", category="preference")
    shop.decide(True)
    shop.app.memories.forget(shop.me, shop.app.memories.list(shop.me)[0].id)
    assert traces(shop.app, "quokka") == {}


def test_a_fact_of_one_word_spoils_no_record_and_nobody_elses(shop):
    memory = remember(shop, "profile", "profile")
    other = shop.app.chat(CLIENT, "profile").session_id
    shop.app.memories.forget(shop.me, memory.id)
    shop.say("hello")
    assert shop.model.requests[-1].history[0].text == "[deleted]"
    assert shop.steps("tool")[0].arguments == {"fact": "[deleted]", "category": "profile"}
    assert shop.app.summary(CLIENT, other).history[0].content == "profile"


def test_a_turn_that_had_recalled_it_leaves_no_copy_either(shop):
    memory = remember(shop, "I like quokkas")

    def deleted_meanwhile(request):
        shop.app.memories.forget(shop.me, memory.id)
        return calls("view_cart")

    shop.say("hello", deleted_meanwhile)
    assert traces(shop.app, "quokka")
    shop.app.tenants.keep_up()
    assert traces(shop.app, "quokka") == {}
