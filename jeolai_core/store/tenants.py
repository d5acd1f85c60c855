"""The tenants and their tokens. These queries span tenants."""

from dataclasses import dataclass

from jeolai_core.base.records import Tenant, Token
from jeolai_core.store.database import Database

_TENANTS = "SELECT tenant AS name, created_at, revoked_at FROM tenants"
_TOKENS = (
    "SELECT id, tokens.tenant, role, holder, tokens.created_at,"
    " COALESCE(tokens.revoked_at, tenants.revoked_at) AS revoked_at"
    " FROM tokens JOIN tenants ON tenants.tenant = tokens.tenant"
)
_BUSY = """
    SELECT tenant FROM ledger WHERE cost IS NULL
    UNION SELECT tenant FROM sessions WHERE running = 1
    UNION SELECT tenant FROM places
    UNION SELECT tenant FROM approvals WHERE status = 'pending' AND kind != 'install'
    UNION SELECT tenant FROM approvals WHERE running = 1
"""
_TABLES_WITH = {
    "sqlite": "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c"
    " WHERE t.type = 'table' AND c.name = ?",
    "postgres": "SELECT table_name AS name FROM information_schema.columns"
    " JOIN information_schema.tables USING (table_schema, table_name)"
    " WHERE table_schema = current_schema() AND table_type = 'BASE TABLE' AND column_name = ?",
}


def tables_with(db: Database, column: str) -> list[str]:
    return [row["name"] for row in db.query(_TABLES_WITH[db.engine], column)]


@dataclass(frozen=True)
class TenantDirectory:
    db: Database

    def add(self, name: str, now: float) -> bool:
        """False if the name is taken."""
        sql = "INSERT INTO tenants (tenant, created_at) VALUES (?, ?) ON CONFLICT DO NOTHING"
        return bool(self.db.write(sql, name, now))

    def find(self, name: str) -> Tenant | None:
        rows = self.db.query(f"{_TENANTS} WHERE tenant = ?", name)
        return Tenant(**rows[0]) if rows else None

    def all(self) -> list[Tenant]:
        return [Tenant(**row) for row in self.db.query(f"{_TENANTS} ORDER BY tenant")]

    def revoke(self, name: str, now: float) -> None:
        self.db.write("UPDATE tenants SET revoked_at = ? WHERE tenant = ?", now, name)

    def delete(self, name: str) -> None:
        """Its rows in every table that has tenants. Call this in a transaction."""
        for table in tables_with(self.db, "tenant"):
            self.db.write(f"DELETE FROM {table} WHERE tenant = ?", name)
        self.db.write("DELETE FROM shared_secrets WHERE name = ?", f"room_code/{name}")
        self.db.purge_deleted()

    def busy(self) -> set[str]:
        """The tenants with unfinished work, or with a pending approval."""
        return {row["tenant"] for row in self.db.query(_BUSY)}

    def add_token(self, token: Token, digest: str) -> None:
        self.db.write(
            "INSERT INTO tokens (id, hash, tenant, role, holder, created_at)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            *(token.id, digest, token.tenant, token.role, token.holder, token.created_at),
        )

    def token(self, token_id: str) -> Token | None:
        return next(iter(self._tokens("WHERE id = ?", token_id)), None)

    def token_with(self, digest: str) -> Token | None:
        return next(iter(self._tokens("WHERE hash = ?", digest)), None)

    def tokens(self) -> list[Token]:
        return self._tokens("ORDER BY tokens.tenant, tokens.created_at, id")

    def revoke_token(self, token_id: str, now: float) -> None:
        self.db.write("UPDATE tokens SET revoked_at = ? WHERE id = ?", now, token_id)

    def _tokens(self, clause: str, *values: object) -> list[Token]:
        """A token counts as revoked when its tenant is."""
        return [Token(**row) for row in self.db.query(f"{_TOKENS} {clause}", *values)]
