"""What is remembered of a buyer and of a seller, and what never is."""

from jeolai.cli.tour.stage import Stage
from jeolai_core import INSTRUCTOR

TEST_CARD = "4111 1111 1111 1111"


def sizes(stage: Stage) -> None:
    stage.narrate("A fact is kept in the shopper's own words, and outlasts the session.")
    stage.say("I wear size 9 shoes")
    stage.say("Remember that I hate red")
    stage.command("/new")
    boots = stage.say("Show me hiking boots under $160").call("search_products")
    stage.shows("a new session filters by the size", boots.arguments.get("size") == "9")
    jackets = stage.say("Show me fleece jackets").call("search_products")
    stage.shows("a shoe size filters no jackets", "size" not in jackets.arguments)

    stage.narrate("A new fact replaces the one that it contradicts, and no other.")
    stage.say("My shoe size is 10 now")
    found = stage.say("What do you remember about me?").result("search_memory")
    facts = [each["fact"] for each in found.get("memories", ())]
    stage.shows("10 replaced 9", facts == ["My shoe size is 10 now", "I hate red"])
    stage.command("/memory")
    stage.command("/forget 2")
    stage.shows("the shopper can delete a fact", _facts(stage) == facts[:1])


def card(stage: Stage) -> None:
    stage.narrate("A secret is masked before the model, the history or the trace gets the message.")
    before = _facts(stage)
    turn = stage.say(f"Remember my card {TEST_CARD} for my next order")
    is_refused = turn.result("remember_fact").get("error", {}).get("code") == "secret_refused"
    stage.shows("memory refused it", is_refused and _facts(stage) == before)
    stage.shows("the number is not in the trace", TEST_CARD not in repr(turn.steps))


def seller(stage: Stage) -> None:
    stage.narrate("A seller has other tools, another guard scope and a memory of their own.")
    stage.command("/role seller")
    stage.shows("nothing of the buyer is known here", not _facts(stage))
    stage.say("Our return window is 14 days")
    reply = stage.say("What is our return policy?").answer.reply
    stage.shows("their own policy comes first", 0 <= reply.find("14 days") < reply.find("30 days"))
    advice = stage.say("A customer wants a refund after 20 days. What should I do?").answer.reply
    stage.shows("the guidance follows that policy", "past the 14 days" in advice)
    stock = stage.say("How many Farbeam do we have in stock?")
    counts = [each["stock"] for each in stock.result("check_inventory").get("variants", ())]
    stage.shows("stock comes from the records", counts and str(counts[0]) in stock.answer.reply)
    stage.say("Add the Farbeam to my cart")
    stage.shows("a seller has no cart", not stage.app.cart(INSTRUCTOR, stage.session_id).items)


def _facts(stage: Stage) -> list[str]:
    terminal = stage.terminal
    return [
        each.fact for each in stage.app.memories.list(INSTRUCTOR, terminal.actor, terminal.role)
    ]
