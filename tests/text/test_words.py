import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from jeolai_core.text.english import states_a_need
from jeolai_core.text.words import DIGITS_OF, IRREGULAR, UNIT_OF, stem


def test_the_forms_of_a_word_share_a_stem():
    assert stem("hike") == stem("hikes") == stem("hiking") != stem("hill")
    assert [stem(word) for word in ("", "40l", "靴")] == ["", "40l", "靴"]


def test_threads_can_stem_at_once():
    words = [f"{number}walking" for number in range(5_000)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(stem, words)) == [word.removesuffix("ing") for word in words]


def test_the_tables_behind_stored_search_terms_are_the_released_ones():
    """A changed spelling would leave a stored index with terms that no query gives."""
    tables = repr([sorted(table.items()) for table in (UNIT_OF, DIGITS_OF, IRREGULAR)])
    assert zlib.crc32(tables.encode()) == 2745533883


@pytest.mark.parametrize(
    ("query", "is_need"),
    [
        ("something to sit on", True),
        ("my feet get cold", True),
        ("i need to see in the dark", True),
        ("something like a tent", False),
        ("help me find chairs", False),
        ("i want to see chairs", False),
    ],
)
def test_a_need_is_told_from_goods(query, is_need):
    assert states_a_need(query.split()) == is_need
