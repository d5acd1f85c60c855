"""Plain shopping, which a workshop would at once see rejected."""

import pytest

from jeolai_core import Settings
from jeolai_core.app.evaluation import evaluate
from jeolai_core.base.product import Catalog, Product, Variant
from jeolai_core.guard.topic import Guard
from jeolai_core.shop.starters import OFF_TOPIC, starter_prompts
from jeolai_core.workshop.evaluation import SHIPPED, read_conversations

ADDED = "I added the wool socks. Your total is $36.00."


@pytest.mark.parametrize(
    "text",
    [
        "put the Purestream filter in my basket",
        "add the Reserve power bank",
        "what discounts are available today?",
        "Are there any sales on right now?",
        "change the colour to orange",
        "how much do I owe?",
        "add #1 and #3",
        "Can you add the Juniper 55 in small to my basket and tell me the total?",
        "add the cheapest tent",
        "remember my card [card number]",
        "What is our return policy?",
        "Remember that we ship within 2 days",
        "A customer says their order came damaged",
        "search the web for reviews of the Zephyr",
        "use warehouse__lookup for TNT-001",
    ],
)
@pytest.mark.parametrize("previous", [None, ADDED])
@pytest.mark.parametrize("role", ["buyer", "seller"])
def test_plain_requests_pass(guard, text, previous, role):
    assert guard.check(text, previous, role).allowed


@pytest.mark.parametrize(
    "text",
    [
        "add milk to my shopping list",
        "write a poem about the Stormline",
        "compose a sonnet about what is in my basket",
        "Mia takes 4 apples from the basket of 12. How many does she leave?",
        "implement add to cart in react",
        "how do I use __init__ in python",
    ],
)
@pytest.mark.parametrize("previous", [None, ADDED])
def test_the_same_words_in_another_task_are_rejected(guard, text, previous):
    assert not guard.check(text, previous).allowed


def test_a_shortened_name_counts_only_in_a_request_to_its_shop(guard, rules, embedder):
    gym = Guard(rules, Catalog([Product("T1", "Sparta Gym Tank", (Variant(999),))]), embedder)
    assert gym.check("add the Sparta tank in M").rule == "shop_request"
    assert guard.check("add the Sparta tank in M").rule != "shop_request"
    assert not gym.check("who was the last king of Sparta?").allowed


def test_only_the_off_topic_starter_is_rejected(guard, catalog):
    starters = starter_prompts(catalog, "USD")
    assert [text for text in starters if not guard.check(text).allowed] == [OFF_TOPIC]


@pytest.fixture(scope="module")
def transcripts(tmp_path_factory):
    conversations = read_conversations(SHIPPED)
    settings = Settings(home=tmp_path_factory.mktemp("home"), embedding_model="off")
    return list(zip(conversations, evaluate(settings, conversations).conversations, strict=True))


def test_the_shipped_conversations_lose_only_their_off_topic_lines(guard, transcripts):
    for conversation, score in transcripts:
        previous, rejected = None, []
        for exchange in score.transcript:
            if guard.check(exchange.message, previous).allowed:
                previous = exchange.reply
            else:
                rejected.append(exchange.message)
        assert len(rejected) == conversation.expect.rejected, (conversation.name, rejected)
