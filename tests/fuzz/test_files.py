"""Whatever a file holds, it is read soundly or refused with its name."""

import json
from functools import reduce
from operator import getitem

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from jeolai_core.base.errors import SetupError
from tests.fuzz import subjects
from tests.fuzz.texts import FIGURES, seeded, texts
from tests.shop.importers.test_hostile_files import is_read_soundly

pytestmark = pytest.mark.fuzz

TAGS = ["", "!!int ", "!!float ", "!!binary ", "!!set ", "!!omap ", "!!timestamp ", "!!str ", "&a "]
SCALARS = [*FIGURES, "", "~", "off", "yes", ".inf", ".nan", "0x", "0o9", "1:2:3", "=", "*a", "<<"]
SCALARS += [
    "1e-999999999",
    "2027-01-31 25:00:00",
    "0001-01-01T00:00:00+23:59",
    '"\\0"',
    '"\\ud83d"',
]
SCALARS += ["0x" + "f" * 5000, "1:" * 400 + "1.5", "[]", "{}"]
VALUES = st.recursive(
    st.tuples(st.sampled_from([""] * 9 + TAGS), st.sampled_from(SCALARS)).map("".join),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.tuples(inner, inner).map(lambda pair: f"{{{pair[0]} : {pair[1]}}}")
    ),
    max_leaves=3,
)


def places(value, path=()):
    inner = dict(enumerate(value)) if isinstance(value, list) else value
    for key in inner if isinstance(inner, dict) else ():
        yield (*path, key)
        yield from places(inner[key], (*path, key))


@seeded(300)
@given(st.sampled_from(subjects.CELLS), texts(subjects.CELL_WORDS, 4))
def test_any_cell_of_any_layout(tmp_path, cell, text):
    path = tmp_path / "shop.csv"
    path.write_bytes(subjects.table_with(cell, text))
    is_read_soundly(path)


@pytest.mark.parametrize("name", subjects.YAML_FILES)
def test_any_value_in_a_yaml_file(tmp_path, name):
    (read, sample), path, outcomes = subjects.YAML_FILES[name], tmp_path / name, set()

    @seeded(80)
    @given(st.sampled_from(list(places(yaml.safe_load(sample)))), VALUES)
    def run(place, value):
        data = yaml.load(sample, yaml.CSafeLoader)
        reduce(getitem, place[:-1], data)[place[-1]] = "HERE"
        text = json.dumps(data, default=str).replace('"HERE"', value)
        path.write_text(text, encoding="utf-8")
        try:
            outcomes.add(bool(repr(read(path))))
        except SetupError as error:
            assert error.message.startswith(str(path)) and len(error.message) < 5000
            outcomes.add(False)

    run()
    assert outcomes == {True, False}
