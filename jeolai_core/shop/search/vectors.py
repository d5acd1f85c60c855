"""A vector for each product. A background thread makes them after the start."""

import atexit
import logging
import threading
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from jeolai_core.base.errors import StorageError
from jeolai_core.shop.search.scoring import Scores
from jeolai_core.text.embeddings import OFF, Embedder

EMBEDDED_AT_ONCE = 32
RETRY_S = 5

log = logging.getLogger(__name__)


class VectorStore(Protocol):
    def fill(self, stop: threading.Event) -> None:
        """Return when every product has its vector, or when told to stop."""

    def cosines(self, query: NDArray[np.float32]) -> Scores | None:
        """One for each product. None if vectors have been lost since they were filled."""


class ProductVectors:
    def __init__(self, store: VectorStore, embedder: Embedder) -> None:
        self._store, self._embedder = store, embedder
        self._complete = False
        self._stop, self._starting = threading.Event(), threading.Lock()
        self._worker: threading.Thread | None = None
        if embedder.name != OFF:
            # Python aborts if it exits while a thread is inside ONNX Runtime.
            atexit.register(self.close)
            self._start()

    def similarity(self, text: str) -> Scores | None:
        """The cosine with each product, or None until every product has its vector.

        Using them sooner would favour the top of the catalog file.
        """
        if not self._complete:
            return None
        cosines = self._store.cosines(self._embedder.embed([text])[0])
        if cosines is None:
            self._start()
        return cosines

    def wait(self, timeout: float | None) -> bool:
        if self._worker:
            self._worker.join(timeout)
        return self._complete

    def close(self) -> None:
        self._stop.set()
        self.wait(timeout=10)
        atexit.unregister(self.close)

    def _start(self) -> None:
        with self._starting:
            if self._complete or not self._worker:
                self._complete = False
                worker = threading.Thread(target=self._work, name="product-vectors", daemon=True)
                worker.start()
                self._worker = worker

    def _work(self) -> None:
        pause = 0.0
        while not self._stop.wait(pause):
            if not self._embedder.ready:
                pause = 0.2
                continue
            try:
                self._store.fill(self._stop)
                self._complete = not self._stop.is_set()
                return
            except StorageError as error:
                log.warning("Product vectors are waiting. %s", error.message)
                pause = RETRY_S
            except Exception:  # Search goes on with full text, whatever went wrong.
                log.exception("Product vectors could not be made, so search uses full text.")
                return
