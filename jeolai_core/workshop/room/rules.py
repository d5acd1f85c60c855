"""Changing the rules in force: the self-service switch, and reloading the files."""

from jeolai_core.base.access import Caller
from jeolai_core.base.events import ROOM
from jeolai_core.base.settings import Settings
from jeolai_core.policy.approvals import Approvals, self_service
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.configuration.home import Home
from jeolai_core.shop.configuration.rules import Files, read_rules, save_rules
from jeolai_core.shop.configuration.source import ConfigurationSource
from jeolai_core.store import Store


class RoomRules:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        configuration: ConfigurationSource,
        approvals: Approvals,
    ) -> None:
        self._settings, self._store = settings, store
        self._configuration, self._approvals = configuration, approvals

    def set_self_service(self, by: Caller, on: bool) -> None:
        by.must_be_instructor()
        store = self._store
        with store.transaction():
            before = {"self_service": self_service(store, self._configuration.current().policy)}
            store.workshops.change(self_service=on)
            store.audit.record(by.who, "room.self_service", before, {"self_service": on})
            store.announce(ROOM)

    def reload(self, by: Caller, edited: Files | None = None) -> None:
        """Apply the policy, pricing and promotions files that have changed.

        `edited` files replace those on disk. If one is faulty, none is applied.
        """
        by.must_be_instructor()
        store = self._store
        home = Home(self._settings, store)
        with store.transaction():
            on_disk = home.changed_rules()
            new_files = {**on_disk, **(edited or {})}
            read_rules(self._settings, store, self._configuration.tools, new_files)
            old = _by_section(self._configuration.current())
            save_rules(store, by.who, new_files)
            home.mark_applied({name: file.digest for name, file in on_disk.items()})
            new = _by_section(self._configuration.current())
            changed = [name for name in new if new[name] != old[name]]
            before, after = ({name: rules[name] for name in changed} for rules in (old, new))
            store.audit.record(by.who, "room.reload", before, after)
            self._approvals.close_if_stale()
            store.announce(ROOM)


def _by_section(config: Configuration) -> dict[str, object]:
    return config.policy.model_dump(mode="json") | {
        "pricing": config.pricing.model_dump(mode="json"),
        "promotions": config.snapshot.promotions,
    }
