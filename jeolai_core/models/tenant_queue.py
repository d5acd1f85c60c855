"""All tenants call the provider with one key, so they share its limit on concurrent calls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from jeolai_core.models.queue import FairQueue


class TenantQueue(FairQueue):
    """Actors take turns within the tenant's own limit, and then tenants do within the key's."""

    def __init__(self, limit: Callable[[], int], tenant: str, shared: FairQueue) -> None:
        super().__init__(limit)
        self._tenant, self._shared = tenant, shared

    @contextmanager
    def place(self, actor: str, on_wait: Callable[[], None]) -> Iterator[None]:
        with super().place(actor, on_wait), self._shared.place(self._tenant, on_wait):
            yield
