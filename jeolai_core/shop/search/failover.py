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

from jeolai_core.shop.search.index import CACHED_PHRASES, FullText, Matches, Phrase, SearchNote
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
    source: SearchNote | None = None
    seconds_left = 0.0


class Failover(FullText):
    """Uses the service only inside `searching`, so resolving a name never waits for it."""

    def __init__(self, service: Meilisearch, fallback: FullText) -> None:
        self._service, self._fallback = service, fallback
        self._cached = lru_cache(maxsize=CACHED_PHRASES)(self._query_service)
        self._search = _Search()
        self._problem: str | None = INDEXING
        self._warned = False
        self._send_after = 0.0
        self._failed, self._stop = threading.Event(), threading.Event()
        threading.Thread(target=self._watch, name="meilisearch", daemon=True).start()

    def find(self, phrase: Phrase) -> Matches:
        if (source := self._search.source) and source.note == ANSWERED:
            with self._falling_back(source):
                return self._cached(phrase)
        return self._fallback.find(phrase)

    def vocabulary(self) -> Mapping[str, int]:
        return self._fallback.vocabulary()

    @contextmanager
    def searching(self) -> Iterator[SearchNote]:
        source = SearchNote(_fallback_note(problem) if (problem := self._problem) else ANSWERED)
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

    def _query_service(self, phrase: Phrase) -> Matches:
        if self._search.seconds_left <= 0:
            raise Unavailable("did not answer in time")
        began = time.monotonic()
        found = self._service.find(phrase, self._search.seconds_left)
        self._search.seconds_left -= time.monotonic() - began
        return found

    @contextmanager
    def _falling_back(self, source: SearchNote) -> Iterator[None]:
        try:
            yield
        except Unavailable as error:
            source.note = _fallback_note(str(error))
            self._report(str(error))
            self._failed.set()

    def _watch(self) -> None:
        pause = 0.0
        while not self._stop.wait(pause):
            self._failed.clear()
            try:
                problem = self._repair()
            except Unavailable as error:
                problem = str(error)
            except Exception:  # An unexpected answer must not end this thread.
                log.debug("Meilisearch could not be checked.", exc_info=True)
                problem = UNUSABLE
            self._report(problem)
            if not problem and not self._stop.is_set():
                self._failed.wait()
            pause = POLL_S if problem == INDEXING else RETRY_S

    def _repair(self) -> str | None:
        """Check the index, send the catalog if it is missing, and say what is still wrong."""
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

    def _report(self, problem: str | None) -> None:
        if problem != self._problem:
            # After a warning, the recovery is logged at the same level.
            self._warned |= problem not in (None, INDEXING)
            level = logging.WARNING if self._warned else logging.INFO
            log.log(level, "Meilisearch %s.", problem or "is in use")
        self._problem = problem


def _fallback_note(problem: str) -> str:
    return f"Meilisearch {problem}, so search fell back to the database's index."
