from types import SimpleNamespace

import pytest

from jeolai_core.models.planner.classifier import WEIGHTS, intents_of, load_classifier
from tests.support import loaded_embedder
from training.intent_examples import FOLDER, words_of

PLAIN = {
    "please add two item to my cart": "add",
    "remove the item from my basket": "remove",
    "change the quantity of the item to 4": "change",
    "empty my cart please": "empty",
    "show me my cart": "cart",
    "I want to check out": "checkout",
    "do you have any teapots under $30?": "search",
    "how much does the item cost?": "product",
    "what is your policy on returns?": "terms",
    "thanks so much for the help": "thanks",
    "my brother bought two of those last year": "remark",
    "I might buy the item next month": "remark",
}


@pytest.fixture(params=["words alone", "with the embedding"])
def embedder(request):
    return None if request.param == "words alone" else loaded_embedder()


def test_the_weights_have_the_intents_of_the_examples():
    assert set(load_classifier().intents) == {file.stem for file in FOLDER.glob("*.txt")}
    assert WEIGHTS.stat().st_size < 1_000_000


@pytest.mark.parametrize(("clause", "intent"), PLAIN.items())
def test_a_plain_clause_gets_its_intent(embedder, clause, intent):
    assert intents_of(words_of(clause), embedder)[intent] > 0.7


@pytest.mark.parametrize("name", ["item", "the item", "item?"])
def test_a_bare_name_asks_about_the_product(embedder, name):
    assert next(iter(intents_of(words_of(name), embedder))) == "product"


@pytest.mark.parametrize("words", [(), ("?",), ("帐篷",), ("x" * 50_000,), ("tent",) * 50_000])
def test_any_words_get_probabilities_highest_first(embedder, words):
    chances = list(intents_of(words, embedder).values())
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) == pytest.approx(1)


def test_an_embedder_that_is_loading_or_is_another_model_is_not_used():
    words = words_of("chuck one in")
    loading = SimpleNamespace(ready=False, name=load_classifier().embedding_model)
    another = SimpleNamespace(ready=True, name="another/model")
    assert intents_of(words, loading) == intents_of(words, another) == intents_of(words, None)
