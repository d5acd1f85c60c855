"""Searching on Meilisearch, with the database's index to fall back on.

One failed request takes the service out of use. From then on no search waits for it: a thread
watches it, sends the catalog again if that is needed, and puts it back.
"""

import logging
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache

from jeolai_core.shop.search.index import CACHED_PHRASES, FullText, Holders, Phrase, Source
from jeolai_core.shop.search.meilisearch import INDEXING, LOST, UNUSABLE, Meilisearch, Unavailable

SEARCH_TIMEOUT_S = 1.0
"""For all the requests of one search together."""
RETRY_S = 5.0
POLL_S = 0.25
RESEND_S = 60.0
"""A service that cannot keep the catalog, say for a full disk, is sent it no more often."""
ANSWERED = "Meilisearch answered."

log = logging.getLogger(__name__)


class _Search(threading.local):
    source: Source | None = None
    seconds_left = 0.0


class ServedText(FullText):
    """Names are resolved outside `searching`, so changing a cart never waits for the service."""

    def __init__(self, service: Meilisearch, fallback: FullText) -> None:
        self._service, self._fallback = service, fallback
        self._cached = lru_cache(maxsize=CACHED_PHRASES)(self._ask)
        self._search = _Search()
        self._trouble: str | None = INDEXING
        self._warned = False
        self._send_after = 0.0
        self._failed, self._stop = threading.Event(), threading.Event()
        threading.Thread(target=self._watch, name="meilisearch", daemon=True).start()

    def find(self, phrase: Phrase) -> Holders:
        if (source := self._search.source) and source.note == ANSWERED:
            with self._falling_back(source):
                return self._cached(phrase)
        return self._fallback.find(phrase)

    def vocabulary(self) -> Mapping[str, int]:
        return self._fallback.vocabulary()

    @contextmanager
    def searching(self) -> Iterator[Source]:
        source = Source(_fell_back(trouble) if (trouble := self._trouble) else ANSWERED)
        self._search.source, self._search.seconds_left = source, SEARCH_TIMEOUT_S
        try:
            yield source
        finally:
            self._search.source = None
        # With every phrase cached, a dead service would go unnoticed and the trace would be wrong.
        if source.note == ANSWERED and self._search.seconds_left == SEARCH_TIMEOUT_S:
            with self._falling_back(source):
                self._service.check(SEARCH_TIMEOUT_S)

    def close(self) -> None:
        self._stop.set()
        self._failed.set()
        self._fallback.close()

    def _ask(self, phrase: Phrase) -> Holders:
        if self._search.seconds_left <= 0:
            raise Unavailable("did not answer in time")
        began = time.monotonic()
        found = self._service.find(phrase, self._search.seconds_left)
        self._search.seconds_left -= time.monotonic() - began
        return found

    @contextmanager
    def _falling_back(self, source: Source) -> Iterator[None]:
        try:
            yield
        except Unavailable as error:
            source.note = _fell_back(str(error))
            self._report(str(error))
            self._failed.set()

    def _watch(self) -> None:
        pause = 0.0
        while not self._stop.wait(pause):
            self._failed.clear()
            try:
                trouble = self._mend()
            except Unavailable as error:
                trouble = str(error)
            except Exception:  # Whatever answers at that address, the watch goes on.
                log.debug("Meilisearch could not be checked.", exc_info=True)
                trouble = UNUSABLE
            self._report(trouble)
            if not trouble and not self._stop.is_set():
                self._failed.wait()
            pause = POLL_S if trouble == INDEXING else RETRY_S

    def _mend(self) -> str | None:
        """Take one step towards a whole index, and say what is still wrong."""
        if self._service.is_busy():
            return INDEXING
        try:
            self._service.find(("probe",), SEARCH_TIMEOUT_S)
        except Unavailable as error:
            if str(error) != LOST:
                raise
            if time.monotonic() < self._send_after:
                return "could not index the catalog"
            self._report(INDEXING)
            self._service.send(self._stop)
            self._send_after = time.monotonic() + RESEND_S
            return INDEXING
        if self._send_after:
            self._send_after = 0
            with suppress(Unavailable):  # The key may not allow it, and search does not need it.
                self._service.drop_earlier_catalogs()
        return None

    def _report(self, trouble: str | None) -> None:
        if trouble != self._trouble:
            # Whoever has read of a failure must also read of its end.
            self._warned |= trouble not in (None, INDEXING)
            level = logging.WARNING if self._warned else logging.INFO
            log.log(level, "Meilisearch %s.", trouble or "is in use")
        self._trouble = trouble


def _fell_back(trouble: str) -> str:
    return f"Meilisearch {trouble}, so search fell back to the database's index."
