"""Tool results that are too long to send whole, and the outcomes of approved calls."""

from typing import NamedTuple

from jeolai_core.store.repository import Repository
from jeolai_core.store.sessions import Session

OUTPUT_DAYS = 7


class Page(NamedTuple):
    text: str
    characters: int
    """Of the whole output."""


class Outputs(Repository):
    def add(self, session: Session, output_id: str, text: str) -> None:
        """A call that was taken for lost may still answer, and that replaces the earlier word."""
        self.db.write("DELETE FROM outputs WHERE tenant = ? AND id = ?", self.tenant, output_id)
        self.insert(
            "outputs",
            id=output_id,
            actor=session.actor,
            session_id=session.id,
            at=self.clock.now(),
            characters=len(text),
            text=text,
        )

    def page(self, session_id: str, output_id: str, offset: int, limit: int) -> Page | None:
        rows = self.db.query(
            "SELECT SUBSTR(text, ?, ?) AS text, characters FROM outputs"
            " WHERE tenant = ? AND session_id = ? AND id = ?",
            offset + 1,
            limit,
            self.tenant,
            session_id,
            output_id,
        )
        return next((Page(**row) for row in rows), None)

    def sweep(self) -> None:
        sql = "DELETE FROM outputs WHERE tenant = ? AND at < ?"
        self.db.write(sql, self.tenant, self.clock.now() - OUTPUT_DAYS * 24 * 60 * 60)
