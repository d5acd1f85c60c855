"""The home tenant's files. The database follows one when it changes, and only then.

So a replica that restarts with the files that it always had undoes nothing done on another.
"""

import hashlib
import json
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from jeolai_core.access import SYSTEM
from jeolai_core.errors import Conflict, SetupError
from jeolai_core.loading import apply_catalog, file_hash, usable_catalog
from jeolai_core.settings import Settings, shipped
from jeolai_core.shop.files import CatalogReading
from jeolai_core.shop.product import Catalog
from jeolai_core.store import Store
from jeolai_core.store.goods import CatalogSource
from jeolai_core.store.rulebook import RuleFile
from jeolai_core.tenants.files import CATALOG, RULE_FILES, Files, read_file

NOTE_NAME = "files-read.json"


class Home:
    def __init__(self, settings: Settings, store: Store) -> None:
        if store.tenant != settings.tenant:
            message = "This tenant has no files on the server. Use `jeolai tenant update`."
            raise Conflict(message, code="no_files")
        self._settings, self._store = settings, store
        self._shared = bool(settings.postgres_url)
        self._note = settings.data_path / NOTE_NAME
        self.paths = {name: settings.file(name) for name in (*RULE_FILES, CATALOG)}
        self._read: dict[str, str] = {}

    def changed_rules(self) -> dict[str, RuleFile]:
        stored = self._store.rulebook.files()
        files = {name: read_file(self.paths[name]) for name in RULE_FILES}
        return {
            name: file
            for name, file in files.items()
            if self._is_news(name, file.digest) or name not in stored
        }

    def edited(self, files: Files) -> dict[str, RuleFile]:
        """Without those that stand in for a file that the home does not have."""
        return {name: file for name, file in files.items() if self.paths[name] != shipped(name)}

    def changed_catalog(
        self, owner: bool, read: Callable[[Path], CatalogReading]
    ) -> tuple[Catalog, CatalogSource] | None:
        """An unchanged file is not read again.

        Only the `owner` applies a changed one. A second process would take products from under
        the one that is selling them, so it sells what that one does.
        """
        path, source = self.paths[CATALOG], self._store.goods.source()
        digest = file_hash(path)
        is_news = self._is_news(CATALOG, digest)
        if source and (source.file_hash == digest or not is_news):
            return None
        if source and not owner:
            if not self._settings.catalog:
                return None
            raise SetupError(
                f"Another JeolAI is selling from {source.name} in {self._settings.data_path}."
                f" To use {path}, stop it or set JEOLAI_DATA_DIR."
            )
        return usable_catalog(path, read(path)), CatalogSource(digest, path.name)

    def take_catalog(self, catalog: Catalog, source: CatalogSource) -> bool:
        """At a start. False if a replica that started at the same time was first."""
        stored = self._store.goods.source()
        if stored and stored.file_hash == source.file_hash:
            return False
        apply_catalog(self._store, SYSTEM, catalog, source)
        self.know(CATALOG, source.file_hash, at_start=True)
        return True

    def know(self, name: str, digest: str, at_start: bool = False) -> None:
        """After a reload on one replica, the others still have the earlier version."""
        self._store.rulebook.know(name, digest, alone=at_start or not self._shared)
        self._read[name] = digest

    def note_as_read(self) -> None:
        """Call this in the transaction that stores the changes."""
        if self._shared:
            self._store.db.after_commit(self._write_note)

    def _is_news(self, name: str, digest: str) -> bool:
        """A replica with a lasting data folder knows. A new one asks the database."""
        self._read[name] = digest
        if self._shared and (last := self._last_read().get(self._key(name))):
            return digest != last
        return digest not in self._store.rulebook.known(name)

    def _key(self, name: str) -> str:
        settings = self._settings
        place = [settings.postgres_url, settings.tenant, str(settings.home.resolve()), name]
        return hashlib.sha256(json.dumps(place).encode()).hexdigest()[:16]

    def _last_read(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._note.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _write_note(self) -> None:
        note = self._last_read() | {self._key(name): each for name, each in self._read.items()}
        draft = Path(f"{self._note}.{secrets.token_hex(4)}")
        with suppress(OSError):  # without the note, the database is asked
            draft.write_text(json.dumps(note), encoding="utf-8")
            draft.replace(self._note)
