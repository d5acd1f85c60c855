"""The tenants that one process serves. Each is opened when it is first needed."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Generic, NamedTuple, Protocol, TypeVar

from jeolai_core.app.hosting.tenants.admin import TOKEN_PREFIX, Admin
from jeolai_core.app.hosting.upkeep import Chore, run_chores
from jeolai_core.base.access import Caller
from jeolai_core.base.errors import JeolError, NotFound, SetupError, StorageError
from jeolai_core.base.records import Tenant
from jeolai_core.store.tenants import TenantDirectory
from jeolai_core.workshop.sign_in import SignIn, digest, not_signed_in

log = logging.getLogger(__name__)
IDLE_ROUNDS = 12
"""An open tenant with nothing pending gets its chores once in so many rounds."""
CLOSED_ROUNDS = 720
"""One that is not open is opened for them if it has chats to erase. That is asked this often."""


class _App(Protocol):
    """What this module needs of `JeolAI`, which imports it."""

    sign_in: SignIn

    def close(self) -> None: ...


App = TypeVar("App", bound=_App)


class Opened(NamedTuple, Generic[App]):
    app: App
    chores: Sequence[Chore]


class Tenants(Generic[App]):
    """`app.tenants`, which is the same object for every tenant of the process."""

    def __init__(
        self,
        directory: TenantDirectory,
        admin: Admin,
        open_tenant: Callable[[str], Opened[App]],
        adopts: bool,
    ) -> None:
        """A process that `adopts` also opens the tenants whose pending work nobody asks about."""
        self.admin = admin
        self._directory, self._open_tenant, self._adopts = directory, open_tenant, adopts
        self._opened: dict[str, Opened[App]] = {}
        self._opening: dict[str, threading.Lock] = {}
        self._created_at: dict[str, float] = {}
        """Of each tenant that was opened. A deleted one's name can be given to a new one."""
        self._recent: set[str] = set()
        self._rounds = 0
        self._closing = False

    def add_home(self, home: Opened[App]) -> None:
        self._opened[self.admin.home] = home

    def sign_in(self, secret: str) -> tuple[App, Caller]:
        """The token's tenant and its holder. This waits for the database.

        Nothing about a token is cached, so a revocation holds from the next request.
        """
        token = secret.startswith(TOKEN_PREFIX) and self._directory.token_with(digest(secret))
        if token:
            if token.revoked_at is not None:
                raise not_signed_in()
            app = self.open(token.tenant)
            self._recent.add(token.tenant)
            return app, Caller(token.role, holder=token.holder)
        home = self._opened[self.admin.home].app
        by = home.sign_in.bearer(secret)
        if not self._is_active(self.admin.home):
            raise not_signed_in()
        return home, by

    def open(self, name: str) -> App:
        """For code in this process. Closing the home tenant closes it."""
        tenant = self._directory.find(name)
        if not tenant or tenant.revoked_at is not None:
            raise _unknown()
        self._close_if_deleted(name, tenant)
        return self._get(name).app

    def forget(self, name: str) -> None:
        """A tenant calls this as it closes, so that the next request opens it afresh."""
        if name != self.admin.home:
            self._opened.pop(name, None)

    def keep_up(self) -> None:
        """One round of chores. An error in one tenant's does not stop the others'."""
        self._rounds += 1
        self._run_chores(self.admin.home)
        opened, known = list(self._created_at), self._directory.all()
        by_name = {tenant.name: tenant for tenant in known}
        for name in opened:
            self._close_if_deleted(name, by_name.get(name))
        if len(known) < 2:
            return
        active = {tenant.name for tenant in known if tenant.revoked_at is None}
        # Those that were busy get one more round, to follow up on what has just ended.
        busy = self._directory.busy()
        due, self._recent = busy | self._recent, set(busy)
        for number, tenant in enumerate(known):
            name = tenant.name
            if name == self.admin.home:
                continue
            if name not in self._opened:
                is_asked = name in active and (self._rounds + number) % CLOSED_ROUNDS == 0
                if self._adopts and (name in busy or (is_asked and self._has_old_chats(name))):
                    self._run_chores(name)
            elif name not in active and name not in due:
                self._get(name).app.close()
            elif name in due or (self._rounds + number) % IDLE_ROUNDS == 0:
                self._run_chores(name)

    def close(self) -> None:
        """Let every other tenant's turns finish, and open no more."""
        self._closing = True
        with ExitStack() as stack:
            for name, opening in list(self._opening.items()):
                with opening:
                    if name != self.admin.home and (opened := self._opened.get(name)):
                        stack.callback(opened.app.close)

    def _close_if_deleted(self, name: str, now: Tenant | None) -> None:
        if (was := self._created_at.get(name)) is None or (now and now.created_at == was):
            return
        with self._opening[name]:
            if self._created_at.get(name) != was:  # another thread came first
                return
            if opened := self._opened.get(name):
                opened.app.close()
            del self._created_at[name]
        self.admin.delete_leftovers(name)

    def _run_chores(self, name: str) -> None:
        try:
            run_chores(self._get(name).chores)
        except JeolError as error:
            if not self._closing:
                log.warning("The tenant %s: %s", name, error)

    def _has_old_chats(self, name: str) -> bool:
        with suppress(SetupError):  # opening it would fail too
            return self.admin.has_old_chats(name)
        return False

    def _is_active(self, name: str) -> bool:
        tenant = self._directory.find(name)
        return tenant is not None and tenant.revoked_at is None

    def _get(self, name: str) -> Opened[App]:
        if opened := self._opened.get(name):
            return opened
        with self._opening.setdefault(name, threading.Lock()):
            if self._closing:
                raise StorageError("This server is stopping. Try again.", code="stopping")
            if name not in self._opened:
                if not (tenant := self._directory.find(name)):
                    raise _unknown()
                self._created_at[name] = tenant.created_at
                self._opened[name] = self._open_tenant(name)
            return self._opened[name]


def _unknown() -> NotFound:
    return NotFound("There is no such tenant.", code="unknown_tenant")
