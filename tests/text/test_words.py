from concurrent.futures import ThreadPoolExecutor

from jeolai_core.text.words import stem


def test_the_forms_of_a_word_share_a_stem():
    assert stem("hike") == stem("hikes") == stem("hiking") != stem("hill")
    assert [stem(word) for word in ("", "40l", "靴")] == ["", "40l", "靴"]


def test_threads_can_stem_at_once():
    words = [f"{number}walking" for number in range(5_000)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(stem, words)) == [word.removesuffix("ing") for word in words]
