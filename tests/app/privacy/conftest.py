import pytest

from jeolai_core.app.hosting import upkeep


@pytest.fixture(autouse=True)
def no_rounds(monkeypatch):
    """So that a test which passes has not been helped by a chore. `keep_up` runs one round."""
    monkeypatch.setattr(upkeep, "ROUND_S", 3600)
