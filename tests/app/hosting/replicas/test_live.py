"""What a page on one replica hears of another's work."""

import queue

import pytest

from jeolai_core import CLIENT, INSTRUCTOR
from tests.support import inside


@pytest.mark.engine("postgres")
def test_a_change_on_one_replica_reaches_the_pages_of_another(make_app):
    here, there = make_app(), make_app()
    session, heard = here.new_session(CLIENT, "sam"), queue.SimpleQueue()
    with inside.store(there).feed.watching(session, heard.put):
        here.set_spend(INSTRUCTOR, session, 0.24)
        while heard.get(timeout=30) != "spend":
            continue
    assert there.budget(CLIENT, session).tier == "gated"
