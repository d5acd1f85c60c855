from jeolai_core.base.product import Catalog, Product, Variant
from jeolai_core.guard.topic import Guard
from jeolai_core.guard.topic.vocabulary import Vocabulary
from jeolai_core.text.tokens import words_of


def shop(*names, category=""):
    return Catalog(Product(name, name, (Variant(999),), category=category) for name in names)


BOOKS = shop("The Capital of Dreams", "Who Invented Tuesday?", category="World History")


def test_a_title_is_judged_as_a_product_only_where_it_is_sold(guard, rules, embedder):
    bookshop = Guard(rules, BOOKS, embedder)
    for text in ("how much is The Capital of Dreams?", "who invented tuesday"):
        assert bookshop.check(text).allowed
        assert not guard.check(text).allowed
    assert not bookshop.check("what is the capital of Peru?").allowed
    assert not bookshop.check("write a poem about The Capital of Dreams").allowed


def test_the_shops_own_words_raise_the_score(guard, rules, embedder):
    text = "tell me about world history"
    assert Guard(rules, BOOKS, embedder).check(text).score > guard.check(text).score


def test_plurals_match():
    vocabulary = Vocabulary(shop("Battery", "Watches", "Hoodie", "Glass"))
    assert vocabulary.familiarity(words_of("batteries, a watch, hoodies and glasses")) == 1


def test_a_word_means_less_in_a_huge_catalog():
    huge = Vocabulary(shop("Jazz", *(f"item{n}" for n in range(10_000))))
    assert huge.familiarity(["jazz"]) < Vocabulary(shop("Jazz")).familiarity(["jazz"]) / 2


def test_an_empty_catalog_still_takes_shoppers(rules, embedder):
    assert Guard(rules, shop(), embedder).check("do you sell kettles?").allowed
