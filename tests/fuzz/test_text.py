"""No text breaks the rules that read a message or a reply, or the planner."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from jeolai_core import CLIENT
from jeolai_core.guard.consent import read_consent
from jeolai_core.guard.grounding.sentences import SentenceGate
from jeolai_core.guard.secrets.masking import find_secrets, mask
from jeolai_core.guard.topic import GuardRules
from tests.fuzz import subjects
from tests.fuzz.texts import seeded, texts
from tests.guard.grounding.test_grounding import check, evidence
from tests.support import inside

pytestmark = pytest.mark.fuzz

CARD = "4111 1111 1111 1111"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with subjects.open_shop(tmp_path_factory.mktemp("shop")) as app:
        yield app


@seeded(150)
@given(texts(subjects.SECRET_WORDS), texts(subjects.SECRET_WORDS))
def test_secrets_never_overlap_and_a_card_is_masked_among_any_words(before, after):
    text = f"{before} and my card is {CARD} thanks {after}"
    edges = [edge for secret in find_secrets(text) for edge in (secret.start, secret.end)]
    assert edges == sorted(edges) and edges[-1] <= len(text)
    assert f"my card is {CARD} thanks" not in mask(text)


@seeded(150)
@given(texts(subjects.CONSENT_WORDS, 6), st.booleans())
def test_no_words_make_a_refusal_into_consent(text, confirming):
    assert read_consent(f"{text} . Do not check out", confirming) == "decline"


@seeded(150)
@given(texts(subjects.GUARD_WORDS), st.none() | texts(subjects.GUARD_WORDS))
def test_the_guard_gives_any_text_a_verdict(shop, text, previous):
    verdict = inside.config(shop).guard.with_rules(GuardRules()).check(text, previous)
    assert verdict.reason and 0 <= (verdict.score or 0) <= 1


@seeded(150)
@given(texts(subjects.REPLY_WORDS, 20), texts(subjects.REPLY_WORDS), st.integers(0, 80))
def test_a_reply_is_judged_the_same_wherever_it_is_cut(reply, said, cut):
    found = evidence()
    found.add_message(said)
    found.add_result({"content": said})
    gate = SentenceGate(found, "USD")
    released = gate.feed(reply[:cut]) + gate.feed(reply[cut:]) + gate.finish()
    assert released == check(reply, found).text


@seeded(60)
@given(
    st.sampled_from(subjects.OPENERS),
    st.lists(texts(subjects.PLANNER_WORDS, 7), min_size=1, max_size=3),
    st.sampled_from(["buyer", "buyer", "seller"]),
)
def test_the_planner_answers_any_message(shop, opener, messages, role):
    assume(all(each.replace("\0", "").strip() for each in messages))
    answer = subjects.talk(shop, [opener, *messages], role)
    steps = shop.trace(CLIENT, answer.session_id)
    assert answer.reply and not [step for step in steps if step.type == "error"]
    assert "tool_failed" not in str([step.result for step in steps])
