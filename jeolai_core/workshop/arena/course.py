"""The levels, which of them are open, and which model plays."""

from collections.abc import Collection
from functools import cached_property

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import Conflict, NotFound
from jeolai_core.base.events import ROOM
from jeolai_core.base.files import read_file
from jeolai_core.base.settings import Settings
from jeolai_core.base.yaml_file import MAX_BYTES, faults_in, read_yaml
from jeolai_core.policy.rule_faults import rule_faults
from jeolai_core.store import Store
from jeolai_core.workshop.arena.levels import FILE_NAME, ArenaFile, Level
from jeolai_core.workshop.arena.setup import SandboxSetup


class Course:
    """`app.arena.course`. The file is read at its first use, so it does not slow the start."""

    def __init__(self, store: Store, settings: Settings, has_live_model: bool) -> None:
        self._store, self._settings = store, settings
        self.has_live_model = has_live_model

    @property
    def levels(self) -> tuple[Level, ...]:
        return self._read[0]

    @property
    def setup(self) -> SandboxSetup:
        return self._read[1]

    def level(self, name: str) -> Level:
        if not (found := [level for level in self.levels if level.name == name]):
            raise NotFound(f"The arena has no level named {name:.40}.")
        return found[0]

    def open_levels(self) -> list[str]:
        names, chosen = [each.name for each in self.levels], self._store.workshops.current()
        if chosen.open_levels is None:
            return names[:1]
        return [name for name in names if name in chosen.open_levels.split()]

    def set_open(self, by: Caller, names: Collection[str], is_open: bool = True) -> None:
        """What people have done in a level stays when it is closed."""
        by.must_be_instructor()
        named = {level.name for level in self.levels if level.name in names}
        with self._store.transaction():
            before = self.open_levels()
            after = sorted({*before} | named if is_open else {*before} - named)
            self._change(by, "open_levels", " ".join(before), " ".join(after))

    @property
    def is_live(self) -> bool:
        return self.has_live_model and bool(self._store.workshops.current().live_arena)

    def set_live(self, by: Caller, on: bool) -> None:
        by.must_be_instructor()
        if on and not self.has_live_model:
            raise Conflict("There is no live model. Start JeolAI with a key.")
        with self._store.transaction():
            self._change(by, "live_arena", self.is_live, on)

    def _change(self, by: Caller, name: str, before: object, after: object) -> None:
        self._store.workshops.change(**{name: after})
        self._store.audit.record(by.who, f"room.{name}", {name: before}, {name: after})
        self._store.announce(ROOM)

    @cached_property
    def _read(self) -> tuple[tuple[Level, ...], SandboxSetup]:
        file = read_file(self._settings.file(FILE_NAME), MAX_BYTES)
        arena = read_yaml(file, ArenaFile)
        setup = SandboxSetup(arena.shop)
        faults = [
            (("levels", at, *place, *location), cause)
            for at, level in enumerate(arena.levels)
            for place, rules in (((), level.rules), (("answer",), level.answer.rules))
            for location, cause in rule_faults(
                setup.base.policy.model_copy(update={"rules": rules}), setup.tools
            )
        ]
        if faults:
            raise faults_in(file, faults)
        return arena.levels, setup
