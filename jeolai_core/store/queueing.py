"""Waiting one's turn across replicas. A place is a row, so waiting holds no connection."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from jeolai_core.base.errors import StorageError
from jeolai_core.store import Store
from jeolai_core.store.replicas import Place

FIRST_LOOK_S = 0.01
SLOWEST_LOOK_S = 0.25


def turns_key(session_id: str) -> str:
    return f"turns/{session_id}"


@contextmanager
def coming_up(store: Store, place: Place) -> Iterator[None]:
    """Wait until a stored place is the first of its queue, and give it up afterwards."""
    places, pause = store.places, FIRST_LOOK_S
    try:
        while (holders := places.holders(place.key))[:1] != [place.holder]:
            if place.holder not in holders:
                raise taken_for_lost()
            time.sleep(pause)
            pause = min(2 * pause, SLOWEST_LOOK_S)
        yield
    finally:
        with suppress(StorageError):  # recovery removes it once the database is back
            places.remove(place)


def taken_for_lost() -> StorageError:
    message = "This server was out of touch with the database for too long. Try again."
    return StorageError(message, code="interrupted")
