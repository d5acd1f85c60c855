import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jeolai_core.text import read
from jeolai_core.text.lexicon import Phrases


def test_tokens_are_spelled_out_and_keep_their_places():
    message = "I’d LOVE 2, pleaseee - don't!"
    reading = read(message)
    assert reading.words == ("i", "would", "love", "2", "please", "do", "not")
    assert [message[each.start : each.end] for each in reading.tokens[:3]] == ["I’d", "I’d", "LOVE"]


@pytest.mark.parametrize(
    ("message", "cores"),
    [
        ("ok great, could you add a mug", ["add a mug"]),
        ("a mug, a pot and two sporks", ["a mug a pot and two sporks"]),
        ("add a mug and show my cart", ["add a mug", "show my cart"]),
        ("looks good i'll take it", ["looks good", "i will take it"]),
        ("what tents do you have", ["what tents do you have"]),
        ("no need to remove it", ["no need to remove it"]),
        ("the 300, no wait, the 600", ["the 300", "the 600"]),
        ("It weighs 1.5 kg. Nice!", ["it weighs 1.5 kg", ""]),
    ],
)
def test_clauses_start_after_their_lead_in(message, cores):
    assert [" ".join(each.core) for each in read(message).clauses] == cores


@pytest.mark.parametrize(
    ("message", "flags"),
    [
        ("no, add it", set()),
        ("don't add it", {"negated"}),
        ("if it's cheap, add it", {"conditional"}),
        ("add it if possible", set()),
        ("is it waterproof", {"question"}),
        ("can you add it", {"question", "polite"}),
    ],
)
def test_the_mood_of_the_last_clause(message, flags):
    clause = read(message).clauses[-1]
    names = ("negated", "conditional", "question", "polite")
    assert {name for name in names if getattr(clause, name)} == flags


@pytest.mark.parametrize(
    ("message", "whom"),
    [("my wife's a small", "wife"), ("boots for my mum", "mother"), ("cheers mate, I'm a 9", "")],
)
def test_whom_a_clause_is_about(message, whom):
    assert read(message).clauses[-1].whom == whom


@pytest.mark.parametrize(
    ("text", "kind", "value", "unit"),
    [
        ("two hundred and fifty", "number", 250, ""),
        ("half a dozen", "number", 6, ""),
        ("x2", "number", 2, "x"),
        ("the 2nd", "ordinal", 2, ""),
        ("eighty bucks", "money", 80, ""),
        ("$1,299.50", "money", 1299.5, ""),
        ("size nine and a half", "size", 9.5, "9.5"),
        ("extra large", "size", 0, "XL"),
        ("30 days", "measure", 30, "day"),
    ],
)
def test_spans_are_typed(text, kind, value, unit):
    assert [(s.kind, float(s.value), s.unit) for s in read(text).spans] == [(kind, value, unit)]


def test_a_word_list_has_choices_and_optional_words():
    phrases = Phrases("check out, place my|the? order")
    assert list(phrases) == ["check out", "place my order", "place the order", "place order"]
    assert list(phrases.find(["now", "place", "the", "order"])) == [range(1, 4)]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(max_size=60) | st.text("ab 12$.,?'-x½é万\n", max_size=40))
def test_any_text_is_read_and_its_clauses_hold_every_token(text):
    reading = read(text)
    assert tuple(token for each in reading.clauses for token in each.tokens) == reading.tokens
    assert all(text[each.start :].startswith(each.text) for each in reading.clauses)
    assert all(0 <= span.start < span.end <= len(text) for span in reading.spans)


@pytest.mark.parametrize("sign", ["\ufdfa", "½", "'ll", "n't"])
def test_a_long_run_of_signs_that_stand_for_words_is_one_token(sign):
    assert len(read("a" + sign * 1300).tokens) == 1
