"""Starts and stops DBOS, with few threads and connections and no console output."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import psycopg
import sqlalchemy
from dbos import DBOS, DBOSConfig
from dbos import error as dbos_error

from jeolai_core.app.hosting.webhooks.steps import Steps
from jeolai_core.app.hosting.webhooks.workflow import follow
from jeolai_core.base.errors import SetupError, StorageError
from jeolai_core.store.followups import ApprovalKey
from jeolai_core.store.postgres import parameters

WORKFLOW = "follow_approval"
QUEUE = "approvals"
VERSION = "followup-2"
"""Pinned, because DBOS resumes only the workflows of its own version, by default a hash of code."""
THREADS = 3
IDLE_CONNECTIONS = 4
_only_one = threading.Lock()


class Runtime:
    """DBOS is a singleton, so a process has one at a time."""

    def __init__(self, url: str, executor: str) -> None:
        self._options: dict[str, Any] = parameters(url) | {"autocommit": False}
        if not _only_one.acquire(blocking=False):
            raise SetupError("Only one app in a process can have JEOLAI_APPROVAL_WEBHOOK_URL.")
        self.launched = False
        self.closing = threading.Event()
        self.running: list[str] = []  # with repeats: a run that was taken over may still sleep
        self._engine = sqlalchemy.create_engine(
            "postgresql+psycopg://",
            creator=self._connect,
            pool_size=IDLE_CONNECTIONS,
            max_overflow=-1,  # DBOS's few threads are the limit, and none is left waiting at exit
            pool_pre_ping=True,
        )
        self._config = DBOSConfig(
            name="jeolai",
            application_version=VERSION,
            executor_id=executor,
            system_database_engine=self._engine,
            max_executor_threads=THREADS,
            enable_otlp=False,
            log_level="ERROR",
        )

    def launch(self, steps: Steps) -> None:
        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=None)
        async def follow_approval(tenant: str, *ids: str) -> None:
            key = ApprovalKey(tenant, ids[-1])  # 0.1.0 put the session's id before the approval's
            self.running.append(key.workflow_id)
            try:
                await follow(steps, key)
            finally:
                self.running.remove(key.workflow_id)

        # Finding a handler, DBOS adds no console of its own, and its errors join the program's log.
        logging.getLogger("dbos").handlers = [logging.NullHandler()]
        # Launched from a thread with an event loop, DBOS would run its workflows on that loop.
        with ThreadPoolExecutor(1) as thread:
            try:
                thread.submit(self._launch).result()
            except (
                dbos_error.DBOSException,
                psycopg.Error,
                sqlalchemy.exc.SQLAlchemyError,
            ) as error:
                cause = str(getattr(error, "orig", error)).splitlines()[0]
                raise StorageError(f"The approval webhook cannot use its schema: {cause}") from None
        self.launched = True

    def close(self) -> None:
        """Unfinished workflows stay in the database, for another process to take over."""
        self.closing.set()
        try:
            DBOS.destroy(destroy_registry=True)
            self._engine.dispose()
        finally:
            _only_one.release()

    def _launch(self) -> None:
        DBOS(config=self._config)
        DBOS.launch()
        DBOS.register_queue(QUEUE)

    def _connect(self) -> psycopg.Connection[Any]:
        """Waits out an outage. DBOS would too, but in sleeps that keep the process from exiting."""
        while True:
            try:
                connection = psycopg.connect(**self._options)
                # A replica that freezes in a transaction must not keep its locks.
                connection.execute("SET idle_in_transaction_session_timeout = '60s'")
                connection.commit()
                return connection
            except psycopg.OperationalError:
                if not self.launched or self.closing.wait(0.5):
                    raise StorageError("The database cannot be reached.") from None
