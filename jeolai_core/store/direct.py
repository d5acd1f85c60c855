"""One connection to PostgreSQL, outside the pool, for a copy or a backup."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg

from jeolai_core.base.errors import StorageError
from jeolai_core.store.postgres import parameters


@contextmanager
def connected(url: str) -> Iterator[psycopg.Connection]:
    try:
        with psycopg.connect(**parameters(url)) as connection:
            yield connection
    except psycopg.Error as error:
        cause = str(error).partition("\n")[0]
        raise StorageError(f"PostgreSQL cannot be used: {cause}") from None
