"""A tenant's policy, price and promotion files, and the version of its configuration."""

import secrets
from collections.abc import Mapping
from typing import Literal, NamedTuple, Self

from jeolai_core.base.files import File
from jeolai_core.store.database import Row
from jeolai_core.store.repository import Repository


class ConfigVersion(NamedTuple):
    """Each part is random, so that one from a transaction that failed is never used again."""

    rules: str = ""
    catalog: str = ""
    prices: str = ""

    @classmethod
    def of(cls, tenant: Row) -> Self:
        return cls(*(tenant[f"{part}_stamp"] or "" for part in cls._fields))


class RuleFiles(Repository):
    def version(self) -> ConfigVersion:
        sql = "SELECT rules_stamp, catalog_stamp, prices_stamp FROM tenants WHERE tenant = ?"
        rows = self.select(sql)
        return ConfigVersion.of(rows[0]) if rows else ConfigVersion()

    def new_version(self, part: Literal["rules", "catalog", "prices"]) -> None:
        self.update("tenants", {}, **{f"{part}_stamp": secrets.token_hex(8)})

    def files(self) -> dict[str, File]:
        return {
            row["name"]: File(
                row["source"], bytes(row["content"]), f"The stored {row['name']}", is_stored=True
            )
            for row in self.select("SELECT * FROM rule_files WHERE tenant = ?")
        }

    def save(self, files: Mapping[str, File]) -> None:
        for name, file in files.items():
            self.delete("rule_files", name=name)
            self.insert("rule_files", name=name, source=file.name, content=file.content)
        self.new_version("rules")

    def applied_hashes(self, name: str) -> set[str]:
        """The hashes of the versions of this file that have been applied."""
        sql = "SELECT hash FROM known_files WHERE tenant = ? AND name = ?"
        return {row["hash"] for row in self.select(sql, name)}

    def mark_applied(self, name: str, digest: str, forget_others: bool) -> None:
        if forget_others:
            self.delete("known_files", name=name)
        sql = "INSERT INTO known_files (tenant, name, hash) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
        self.db.write(sql, self.tenant, name, digest)
