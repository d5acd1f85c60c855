"""Choosing where a tenant's products are indexed."""

import re
import shutil
from collections.abc import Sequence
from typing import TYPE_CHECKING

from jeolai_core.base.errors import SetupError, StorageError
from jeolai_core.base.product import Catalog, Product
from jeolai_core.base.settings import Settings
from jeolai_core.shop.search import Finder
from jeolai_core.shop.search.fts5 import Fts5
from jeolai_core.shop.search.index import FullText
from jeolai_core.shop.search.postgres import PostgresText, PostgresVectors
from jeolai_core.store import Store
from jeolai_core.store.product_index import TermIndex, VectorIndex
from jeolai_core.text.embeddings import Embedder

if TYPE_CHECKING:
    from jeolai_core.shop.search.meilisearch import Meilisearch


def open_finder(settings: Settings, store: Store, catalog: Catalog, embedder: Embedder) -> Finder:
    products, cache_dir = list(catalog), settings.data_path / "search" / store.tenant
    index: FullText
    if store.db.engine == "postgres":
        index = PostgresText(products, TermIndex(store.db, store.tenant))
        vectors = PostgresVectors(products, VectorIndex(store.db, store.tenant), embedder)
    else:
        index, vectors = Fts5(products, cache_dir), None
    if settings.meilisearch_url:
        from jeolai_core.shop.search.failover import Failover

        index = Failover(search_service(settings, store.tenant, products), index)
    return Finder(catalog, cache_dir, embedder, index, vectors)


def drop_indexes(settings: Settings, tenant: str) -> None:
    """Those outside the database."""
    if settings.meilisearch_url:
        from jeolai_core.shop.search.meilisearch import Unavailable

        try:
            search_service(settings, tenant, ()).drop_all_catalogs()
        except Unavailable as problem:
            raise StorageError(f"Meilisearch {problem}, so nothing was deleted.") from None
    shutil.rmtree(settings.data_path / "search" / tenant, ignore_errors=True)


def search_service(settings: Settings, tenant: str, products: Sequence[Product]) -> "Meilisearch":
    from jeolai_core.shop.search.meilisearch import Meilisearch

    url = (settings.meilisearch_url or "").strip()
    key = settings.meilisearch_key.get_secret_value().strip() if settings.meilisearch_key else ""
    if not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w./-]*)?", url, re.ASCII):
        raise SetupError("JEOLAI_MEILISEARCH_URL: give an address such as http://search:7700.")
    if not (key.isascii() and key.isprintable()):
        raise SetupError("JEOLAI_MEILISEARCH_KEY: a key has only printable ASCII characters.")
    return Meilisearch(products, url, key, tenant)
