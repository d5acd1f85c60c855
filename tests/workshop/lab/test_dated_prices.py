"""Applying a changed rate leaves the model's prices for other dates as they are."""

import pytest

from jeolai_core import INSTRUCTOR
from tests.support import inside
from tests.support.scripted import FakeClock

pytestmark = pytest.mark.engine("sqlite", "postgres")

PRICING = """models:
  small: {input: 0.1, output: 0.4}
  large:
    - {input: 3, output: 9, starts: 2031-03-01}
    - {input: 1, output: 7}
    - {input: 2, output: 8, cached: 0.5, starts: 2030-06-01}
  coming: {input: 5, output: 5, starts: 2032-01-01}
"""
POLICY = {"models": {"economy": "small", "capable": "large"}}


def rates(app, model):
    return [
        (each.input, each.output, each.cached) for each in inside.config(app).pricing.models[model]
    ]


@pytest.mark.parametrize(
    ("day", "outputs"),
    [("2030-05-31", (20, 8, 9)), ("2030-06-01", (7, 20, 9)), ("2031-07-04", (7, 8, 20))],
)
def test_only_todays_price_changes(make_app, day, outputs):
    clock = FakeClock(f"{day}T09:00")
    app = make_app(policy=POLICY, files={"pricing.yaml": PRICING}, clock=clock)
    app.lab.apply(INSTRUCTOR, {"prices": {"large": {"output": 20}}})
    app.close()
    wanted = list(zip((1, 2, 3), outputs, (None, 0.5, None), strict=True))
    assert rates(make_app(clock=clock), "large") == wanted


def test_a_model_whose_prices_are_yet_to_start_gets_one_for_today(make_app):
    app = make_app(policy=POLICY, files={"pricing.yaml": PRICING}, clock=FakeClock())
    app.lab.apply(INSTRUCTOR, {"prices": {"coming": {"input": 1, "output": 2}}})
    assert rates(app, "coming") == [(1, 2, None), (5, 5, None)]
