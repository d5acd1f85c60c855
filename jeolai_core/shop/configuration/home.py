"""The home tenant's files. The database follows one when it changes, and only then.

So a replica that restarts with the files that it always had undoes nothing done on another.
A stand-in is a demo file that nobody chose. It fills a gap, and never replaces a shop's own.
"""

import hashlib
import json
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from jeolai_core.base.access import SYSTEM
from jeolai_core.base.errors import Conflict, SetupError
from jeolai_core.base.files import File, file_hash, read_file
from jeolai_core.base.product import Catalog
from jeolai_core.base.settings import Settings
from jeolai_core.policy.schema import NO_MAPPING, CatalogMapping, read_policy
from jeolai_core.shop import demo
from jeolai_core.shop.configuration.catalog import CATALOG, apply_catalog, catalog_digest
from jeolai_core.shop.configuration.rules import POLICY, RULE_FILES, Files
from jeolai_core.store import Store
from jeolai_core.store.goods import CatalogSource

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
        self._last_read = self._read_note()
        self._read: dict[str, str] = {}
        self._demo = {name for name, path in self.paths.items() if demo.is_demo_path(path)}
        self.stand_ins = {name for name in self._demo if not self._is_chosen(name)}

    def changed_rules(self) -> dict[str, File]:
        stored = self._store.rule_files.files()
        kept = self._kept_rules(stored)
        files = {name: read_file(self.paths[name]) for name in RULE_FILES if name not in kept}
        return {
            name: file
            for name, file in files.items()
            if self._is_news(name, file.digest) or name not in stored
        }

    def edited(self, files: Files) -> dict[str, File]:
        return {name: file for name, file in files.items() if name not in self.stand_ins}

    def kept(self) -> list[str]:
        """The files that the database has of the shop's own, and this folder only stand-ins for."""
        names = self._kept_rules(self._store.rule_files.files())
        if CATALOG in self.stand_ins and (source := self._store.goods.source()):
            demo_hashes = {file_hash(self.paths[CATALOG]), *demo.record().files}
            if source.file_hash not in demo_hashes:
                names.append(CATALOG)
        return names

    def changed_catalog(self, owner: bool) -> CatalogSource | None:
        """The catalog file, if it must be read: when it has changed, or its mapping has.

        Only the `owner` applies a changed one. A second process would take products from under
        the one that is selling them, so it sells what that one does.
        """
        path, source = self.paths[CATALOG], self._store.goods.source()
        if source and CATALOG in self.stand_ins:
            return None
        digest = catalog_digest(path, self._mapping())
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
        return CatalogSource(digest, path.name)

    def take_catalog(self, catalog: Catalog, source: CatalogSource) -> bool:
        """At a start. False if a replica that started at the same time was first."""
        stored = self._store.goods.source()
        if stored and (stored.file_hash == source.file_hash or CATALOG in self.stand_ins):
            return False
        apply_catalog(self._store, SYSTEM, catalog, source)
        self.mark_applied({CATALOG: source.file_hash}, at_start=True)
        return True

    def mark_applied(self, digests: Mapping[str, str], at_start: bool = False) -> None:
        """Call this in the transaction that stores the files."""
        # After a reload on one replica, the others still have the earlier version.
        forget_others = at_start or not self._shared
        for name, digest in digests.items():
            self._store.rule_files.mark_applied(name, digest, forget_others)
            self._mark_read(name, digest)
        self._store.db.after_commit(self._write_note)

    def _mapping(self) -> CatalogMapping:
        """Of the file here, since what another replica stored is no change of this one's files."""
        try:
            return read_policy(replace(read_file(self.paths[POLICY]), is_stored=True)).catalog
        except SetupError:
            return NO_MAPPING  # whoever reads it next reports the fault

    def _kept_rules(self, stored: Files) -> list[str]:
        """One demo file does replace another, so that an upgrade brings its models and prices."""
        return [
            name
            for name in RULE_FILES
            if name in self.stand_ins and name in stored
            if not demo.is_demo_file(stored[name].content)
        ]

    def _is_chosen(self, name: str) -> bool:
        """A demo file is chosen by naming it, or by undoing one's edits of it."""
        key = self._edits_key(name)
        was_edited = key is not None and self._last_read.get(key) == "edited"
        return was_edited or self._settings.named_file(name) is not None

    def _mark_read(self, name: str, digest: str) -> None:
        self._read[self._key(name)] = digest
        if key := self._edits_key(name):
            self._read[key] = "demo" if name in self._demo else "edited"

    def _edits_key(self, name: str) -> str | None:
        """For a file in the home. It has the folder's inode, as a new clone can reuse a path."""
        home = self._settings.home
        if self.paths[name] != home / name or not home.is_dir():
            return None
        return self._key(f"{name} in {home.stat().st_ino}")

    def _is_news(self, name: str, digest: str) -> bool:
        """A replica with a lasting data folder knows. A new one asks the database."""
        self._mark_read(name, digest)
        if self._shared and (last := self._last_read.get(self._key(name))):
            return digest != last
        return digest not in self._store.rule_files.applied_hashes(name)

    def _key(self, name: str) -> str:
        settings = self._settings
        place = [settings.postgres_url, settings.tenant, str(settings.home.resolve()), name]
        return hashlib.sha256(json.dumps(place).encode()).hexdigest()[:16]

    def _read_note(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._note.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _write_note(self) -> None:
        note = self._read_note() | self._read
        draft = Path(f"{self._note}.{secrets.token_hex(4)}")
        with suppress(OSError):  # without the note, the database is asked
            draft.write_text(json.dumps(note), encoding="utf-8")
            draft.replace(self._note)


def stored_notice(settings: Settings, store: Store) -> str | None:
    if not (kept := Home(settings, store).kept()):
        return None
    verb = "stays" if len(kept) == 1 else "stay"
    return (
        f"The database's {', '.join(kept)} {verb} in force."
        " The demo's files never replace a shop's own."
    )
