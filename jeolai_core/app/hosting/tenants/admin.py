"""The operator's work: tenants and their tokens. It is safe while servers run."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from jeolai_core.base.clock import Clock
from jeolai_core.base.errors import BadRequest, Conflict, NotFound, SetupError
from jeolai_core.base.files import file_hash, read_file
from jeolai_core.base.messages import Tools
from jeolai_core.base.records import Tenant, Token, TokenRole
from jeolai_core.base.settings import EDITABLE_FILES, TENANT_NAME, Settings, shipped
from jeolai_core.shop.configuration.catalog import (
    CATALOG,
    apply_catalog,
    read_under,
    usable_catalog,
)
from jeolai_core.shop.configuration.rules import RULE_FILES, read_rules, save_rules
from jeolai_core.shop.demo import left_out_notice
from jeolai_core.shop.search.engines import drop_indexes
from jeolai_core.store import Store
from jeolai_core.store.database import Database
from jeolai_core.store.goods import CatalogSource
from jeolai_core.store.opening import tenant_store
from jeolai_core.store.tenants import TenantDirectory
from jeolai_core.tools.added import all_tools
from jeolai_core.workshop.sign_in import digest

HOLDER_CHARACTERS = 100
TOKEN_PREFIX = "jeol_"
OPERATOR = "operator"
Paths = Mapping[str, Path]
"""Any of the four editable files, by its usual name."""


def files_in(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise SetupError(f"There is no folder {folder}.")
    found = {name: folder / name for name in EDITABLE_FILES if (folder / name).exists()}
    if not found:
        raise SetupError(f"{folder} has none of {', '.join(EDITABLE_FILES)}.")
    return found


class Admin:
    """It takes no caller: whoever can open the database is the operator."""

    def __init__(
        self, settings: Settings, db: Database, clock: Clock, tools: Tools | None = None
    ) -> None:
        self._settings, self._db, self._clock = settings, db, clock
        self._tools, self._directory = tools or all_tools(settings), TenantDirectory(db)
        self.home = settings.tenant

    def tenants(self) -> list[Tenant]:
        self._tenant(self.home)
        return self._directory.all()

    def create(self, name: str, paths: Paths | None = None) -> Tenant:
        """A file that is not given is the shipped one. A faulty one creates nothing."""
        if not TENANT_NAME.fullmatch(name):
            raise BadRequest("A tenant's name is 1 to 40 lower-case letters, digits, - and _.")
        paths = {each: shipped(each) for each in EDITABLE_FILES} | dict(paths or {})
        self._store_files(name, paths, is_new=True)
        return self._tenant(name)

    def update(self, name: str, paths: Paths) -> Tenant:
        """Replace these files, all or none. Every replica uses them from its next request."""
        tenant = self._active(name)
        if not paths:
            raise BadRequest("Name a folder or a file to put in force.")
        self._store_files(name, paths, is_new=False)
        return tenant

    def demo_notice(self, name: str) -> str | None:
        """What of the demo is left out of this tenant's shop."""
        store = self._store(name)
        rules = read_rules(self._settings, store, self._tools)
        return left_out_notice(store.goods.catalog(), rules.promotions, rules.policy.shop.policies)

    def has_old_chats(self, name: str) -> bool:
        """Whether any is past the tenant's `retention_days`. This does not load its catalog."""
        store = self._store(name)
        days = read_rules(self._settings, store, self._tools).policy.retention_days
        return bool(days and store.sessions.idle(days, 1))

    def revoke(self, name: str) -> Tenant:
        """Its tokens stop working, for good. Its records stay."""
        store = self._store(self.removable(name).name)
        with store.transaction():
            if (before := self._tenant(name, store)).revoked_at is None:
                TenantDirectory(store.db).revoke(name, self._clock.now())
                after = self._tenant(name, store)
                store.audit.record(OPERATOR, "tenant.revoke", before.as_json(), after.as_json())
        return self._tenant(name)

    def delete(self, name: str) -> Tenant:
        """With all its records, tokens and indexes. Its name is free again."""
        tenant, home = self.removable(name), self._tenant(self.home).name
        drop_indexes(self._settings, name)
        db = self._db.of_tenant(name)
        with db.transaction():
            TenantDirectory(db).delete(name)
            # The home tenant's instructor reads this, and is told no other tenant's name.
            before = {"created_at": tenant.as_json()["created_at"]}
            Store(db, home, self._clock).audit.record(OPERATOR, "tenant.delete", before, None)
        return tenant

    def delete_leftovers(self, name: str) -> None:
        """What a server wrote for a deleted tenant before it closed it."""
        db = self._db.of_tenant(name)
        with db.transaction():
            if TenantDirectory(db).find(name):  # the name has a new tenant
                return
            TenantDirectory(db).delete(name)
        drop_indexes(self._settings, name)

    def removable(self, name: str) -> Tenant:
        if (tenant := self._tenant(name)).name == self.home:
            raise Conflict(f"{name} is JEOLAI_TENANT, whose pages are served. It must stay.")
        return tenant

    def tokens(self, tenant: str | None = None) -> list[Token]:
        wanted = self._tenant(tenant).name if tenant is not None else None
        return [each for each in self._directory.tokens() if wanted in (None, each.tenant)]

    def create_token(self, tenant: str, role: TokenRole, holder: str) -> tuple[Token, str]:
        """The record and the secret. Only its hash is stored, so it is shown this once."""
        if role not in get_args(TokenRole):
            raise BadRequest(f"A role is one of {', '.join(get_args(TokenRole))}.")
        holder = holder.strip()
        if not 0 < len(holder) <= HOLDER_CHARACTERS or not holder.isprintable():
            raise BadRequest(f"A holder is 1 to {HOLDER_CHARACTERS} printable characters.")
        store = self._store(self._active(tenant).name)
        token_id, now = f"tok_{secrets.token_hex(6)}", self._clock.now()
        token = Token(id=token_id, tenant=tenant, role=role, holder=holder, created_at=now)
        secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
        with store.transaction():
            TenantDirectory(store.db).add_token(token, digest(secret))
            store.audit.record(OPERATOR, "token.create", None, token.as_json())
        return token, secret

    def revoke_token(self, token_id: str) -> Token:
        store = self._store(_token(self._directory, token_id).tenant)
        directory = TenantDirectory(store.db)
        with store.transaction():
            if (before := _token(directory, token_id)).revoked_at is None:
                directory.revoke_token(token_id, self._clock.now())
                after = _token(directory, token_id)
                store.audit.record(OPERATOR, "token.revoke", before.as_json(), after.as_json())
        return _token(directory, token_id)

    def _store_files(self, name: str, paths: Paths, is_new: bool) -> None:
        files = {each: read_file(paths[each]) for each in RULE_FILES if each in paths}
        store, path = self._store(name), paths.get(CATALOG)

        if name == self.home and not is_new and not store.rule_files.files():
            raise Conflict(f"{name} gets its files from JEOLAI_HOME when JeolAI first starts.")
        catalog = None
        if path:
            policy = read_rules(self._settings, store, self._tools, files).policy
            catalog = usable_catalog(path, read_under(policy, path, self._clock))
        with store.transaction():
            if is_new:
                self._add_tenant(store)
            read_rules(self._settings, store, self._tools, files)  # raises if one is faulty
            save_rules(store, OPERATOR, files)
            if path and catalog is not None:
                # Keep the hash of the home's catalog file, or the next start would import it.
                earlier = store.goods.source()
                source = CatalogSource(earlier.file_hash if earlier else file_hash(path), path.name)
                apply_catalog(store, OPERATOR, catalog, source)

    def _add_tenant(self, store: Store) -> None:
        name = store.tenant
        if name == self.home or not TenantDirectory(store.db).add(name, self._clock.now()):
            raise Conflict(f"The name {name} is taken.", code="tenant_exists")
        if not store.workshops.all():
            store.workshops.start()
        store.audit.record(OPERATOR, "tenant.create", None, self._tenant(name, store).as_json())

    def _store(self, name: str) -> Store:
        return Store(self._db.of_tenant(name), name, self._clock)

    def _tenant(self, name: str, store: Store | None = None) -> Tenant:
        directory = TenantDirectory(store.db) if store else self._directory
        if name == self.home and not directory.find(name):  # before the first start
            TenantDirectory(tenant_store(self._db, name, self._clock).db).add(
                name, self._clock.now()
            )
        if tenant := directory.find(name) if TENANT_NAME.fullmatch(name) else None:
            return tenant
        raise NotFound("There is no such tenant. See `jeolai tenant list`.", code="unknown_tenant")

    def _active(self, name: str) -> Tenant:
        if (tenant := self._tenant(name)).revoked_at is not None:
            raise Conflict(f"The tenant {name} was revoked.", code="revoked")
        return tenant


def _token(directory: TenantDirectory, token_id: str) -> Token:
    if token := directory.token(token_id) if token_id.isprintable() else None:
        return token
    raise NotFound("No token has that id. See `jeolai token list`.", code="unknown_token")
