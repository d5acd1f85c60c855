"""One catalog in one Meilisearch index, over its HTTP API. It holds no price and no stock."""

import re
import threading
import weakref
from collections import Counter
from collections.abc import Sequence
from typing import Any

import httpx2
import numpy as np

from jeolai_core.base.product import Product
from jeolai_core.shop.search.fields import Field
from jeolai_core.shop.search.index import (
    KEPT_CATALOGS,
    Matches,
    Phrase,
    fingerprint,
    indexed_terms,
    token,
)

INDEXING_TIMEOUT_S = 10
SENT_AT_ONCE = 5_000
INDEXING = "is still indexing"
LOST = "has lost its index"
UNUSABLE = "gave an answer that cannot be used"


class Unavailable(Exception):
    """Its text ends the sentence "Meilisearch ...", and never holds the service's own words."""


class Meilisearch:
    def __init__(self, products: Sequence[Product], url: str, key: str, tenant: str) -> None:
        self._products = products
        self._prefix = f"jeolai_{tenant}_"
        self._name = self._prefix + fingerprint(products)
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._http = httpx2.Client(base_url=url, headers=headers, trust_env=False)
        weakref.finalize(self, self._http.close)

    def check(self, timeout: float) -> None:
        """Raise `Unavailable` unless every product is there."""
        self._search([], timeout)

    def find(self, phrase: Phrase, timeout: float) -> Matches:
        # Between quotes, Meilisearch tries no typos and no prefixes.
        quoted = ['"' + " ".join(token(field, term) for term in phrase) + '"' for field in Field]
        found = zip(Field, self._search(quoted, timeout), strict=True)
        return {field: np.array(rows, dtype=np.int32) for field, rows in found if rows}

    def is_busy(self) -> bool:
        """Whether it is still indexing what this replica or another has sent."""
        waiting = {"indexUids": self._name, "statuses": "enqueued,processing", "limit": 1}
        return bool(self._call("GET", "/tasks", params=waiting)["results"])

    def send(self, stop: threading.Event) -> None:
        """Send the catalog. Two replicas may both do this, because they send the same documents."""
        settings = {
            "searchableAttributes": ["terms"],
            "filterableAttributes": ["row"],
            "rankingRules": ["words"],
            "typoTolerance": {"enabled": False},
            "pagination": {"maxTotalHits": len(self._products) + 1},
            "faceting": {"maxValuesPerFacet": len(self._products) + 1},
        }
        self._call("PATCH", f"/indexes/{self._name}/settings", json=settings)
        for start in range(0, len(self._products), SENT_AT_ONCE):
            if stop.is_set():
                return
            batch = enumerate(self._products[start : start + SENT_AT_ONCE], start)
            documents = [{"row": row, "terms": _terms(product)} for row, product in batch]
            self._call("PUT", f"/indexes/{self._name}/documents?primaryKey=row", json=documents)

    def drop_earlier_catalogs(self) -> None:
        others = [name for name in self._indexes() if name != self._name]
        for name in others[: 1 - KEPT_CATALOGS]:
            self._call("DELETE", f"/indexes/{name}")

    def drop_all_catalogs(self) -> None:
        for name in self._indexes():
            self._call("DELETE", f"/indexes/{name}")

    def _indexes(self) -> list[str]:
        """The tenant's, oldest first."""
        own = re.compile(re.escape(self._prefix) + "[0-9a-f]{24}")
        listed = self._call("GET", "/indexes", params={"limit": 100_000})["results"]
        by_age = [each["uid"] for each in sorted(listed, key=lambda each: each["createdAt"])]
        return [name for name in by_age if own.fullmatch(name)]

    def _search(self, phrases: list[str], timeout: float) -> list[list[int]]:
        """The matches come as a facet, which spares Meilisearch reading each document."""
        count = {"indexUid": self._name, "hitsPerPage": 0}
        asked = {"indexUid": self._name, "limit": 0, "facets": ["row"], "matchingStrategy": "all"}
        queries = [count, *(asked | {"q": phrase} for phrase in phrases)]
        reply = self._call("POST", "/multi-search", timeout, json={"queries": queries})
        try:
            everything, *results = reply["results"]
            found = [list(map(int, each["facetDistribution"].get("row", ()))) for each in results]
            # A part of the catalog would give wrong answers, and no error.
            if everything["totalHits"] != len(self._products):
                raise Unavailable(LOST)
        except (LookupError, TypeError, ValueError, AttributeError):
            raise Unavailable(UNUSABLE) from None
        is_known = all(0 <= min(rows) <= max(rows) < len(self._products) for rows in found if rows)
        if len(found) != len(phrases) or not is_known:
            raise Unavailable(UNUSABLE)
        return found

    def _call(
        self, method: str, path: str, timeout: float = INDEXING_TIMEOUT_S, **more: Any
    ) -> Any:
        try:
            response = self._http.request(method, path, timeout=timeout, **more)
            if response.status_code in (401, 403):
                raise Unavailable("refuses the key in JEOLAI_MEILISEARCH_KEY")
            if response.status_code in (400, 404):  # The index is gone, or its settings are.
                raise Unavailable(LOST)
            return response.raise_for_status().json()
        except httpx2.TimeoutException:
            raise Unavailable("did not answer in time") from None
        except httpx2.TransportError:
            raise Unavailable("cannot be reached") from None
        except (httpx2.HTTPError, ValueError):
            raise Unavailable(UNUSABLE) from None


def _terms(product: Product) -> str:
    fields = indexed_terms(product, Counter()).items()
    return " ".join(token(field, term) for field, held in fields for term in held)
