"""Idempotency keys: a write that is sent twice happens once, on whichever replicas it lands."""

import hashlib
import json
from collections.abc import Callable

from jeolai_core.base.access import Caller
from jeolai_core.base.capacity import Capacity
from jeolai_core.base.errors import BadRequest, JeolError, StaleView, StorageError
from jeolai_core.store import Store
from jeolai_core.store.expiring import Receipt
from jeolai_core.store.heartbeats import Heartbeats

MAX_KEY_CHARACTERS = 255
Keep = Callable[[str], None]


class Idempotency:
    """Stores the first response to a key. A write that failed stores none, and may be retried.

    A `StaleView` error is stored like a response: the client that retries may not have read it.
    """

    def __init__(self, store: Store, heartbeats: Heartbeats) -> None:
        self._store, self._heartbeats = store, heartbeats
        self._retries = Capacity()

    def atomic(self, by: Caller, key: str, request: str, write: Callable[[], str]) -> str:
        """The write and its receipt commit together."""
        fingerprint = _fingerprint(key, request)
        with self._store.transaction():
            if (stored := self._stored_response(by, key, fingerprint)) is not None:
                return stored
            try:
                response = write()
            except StorageError:
                raise
            except JeolError as error:
                refusal = error
                self._keep_refusal(by, key, fingerprint, error)
            else:
                self._store.receipts.add(by.who, key, Receipt(fingerprint, response))
                return response
        raise refusal  # after the commit, so that its trace step is kept

    def slow(self, by: Caller, key: str, request: str, write: Callable[[Keep], str]) -> str:
        """For a write that waits for a model or a server, and so cannot be one transaction.

        `write` gets a function that stores its response, to call in its last transaction.
        """
        fingerprint = _fingerprint(key, request)

        def keep(response: str) -> None:
            self._store.receipts.add(by.who, key, Receipt(fingerprint, response))

        queues, queue = self._store.queues, f"idempotency/{by.who}/{key}"
        with self._heartbeats.lease() as lease:
            ticket = queues.join(queue, lease, lock=queue)
            with queues.holding(ticket):
                if ticket.ahead:
                    with self._retries.take():
                        queues.wait_for_front(ticket)
                if (stored := self._stored_response(by, key, fingerprint)) is not None:
                    return stored
                try:
                    return write(keep)
                except JeolError as error:
                    self._keep_refusal(by, key, fingerprint, error)
                    raise

    def _keep_refusal(self, by: Caller, key: str, fingerprint: str, error: JeolError) -> None:
        if isinstance(error, StaleView):
            self._store.receipts.add(by.who, key, Receipt(fingerprint, json.dumps(error.as_json())))

    def _stored_response(self, by: Caller, key: str, fingerprint: str) -> str | None:
        receipt = self._store.receipts.find(by.who, key)
        if receipt and receipt.fingerprint != fingerprint:
            message = "This idempotency key was already used for a different request."
            raise BadRequest(message, code="idempotency_mismatch")
        if receipt and receipt.body.startswith('{"error"'):
            refusal = json.loads(receipt.body)["error"]
            raise StaleView(f"{refusal.pop('message')} Use a new idempotency key.", **refusal)
        return receipt.body if receipt else None


def _fingerprint(key: str, request: str) -> str:
    if len(key) > MAX_KEY_CHARACTERS:
        raise BadRequest(f"An idempotency key has at most {MAX_KEY_CHARACTERS} characters.")
    return hashlib.sha256(request.encode(errors="replace")).hexdigest()
