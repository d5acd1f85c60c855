"""What the instructor can do to the room. Each change is audited in its own transaction."""

from typing import Literal

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import BadRequest, Conflict
from jeolai_core.base.events import CONTROLS, ROOM
from jeolai_core.policy.approvals import self_service
from jeolai_core.services import Services
from jeolai_core.shop.configuration.files import Files, parse
from jeolai_core.shop.configuration.home import Home
from jeolai_core.shop.configuration.loading import save_rules
from jeolai_core.workshop import sign_in
from jeolai_core.workshop.room.archive import archive
from jeolai_core.workshop.room.desk import Desk
from jeolai_core.workshop.room.rehearsal import Rehearsal


class Controls(Desk):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.rehearsal = Rehearsal(services)

    def set_self_service(self, by: Caller, on: bool) -> None:
        by.must_be_instructor()
        with self._store.transaction():
            before = {
                "self_service": self_service(self._services.store, self._services.config.policy)
            }
            self._store.workshops.change(self_service=on)
            self._store.audit.record(by.who, "room.self_service", before, {"self_service": on})
            self._services.store.announce(ROOM)

    def rename(self, by: Caller, actor_id: str, nickname: str) -> None:
        by.must_be_instructor()
        sign_in.rename(self._services, by, actor_id, nickname)

    def mute(self, by: Caller, actor_id: str, muted: bool = True) -> None:
        """They still see their session, but can change nothing."""
        self._mark(by, actor_id, "muted", muted)

    def remove(self, by: Caller, actor_id: str, removed: bool = True) -> None:
        """They see nothing more, in later workshops too, until it is undone. Their records stay."""
        with self._store.transaction():
            self._mark(by, actor_id, "removed", removed)
            if removed:
                own = self._store.sessions.of_actor(actor_id)
                self._services.approvals.deny_all(by, own, "Removed from the room.")
                self.rehearsal.return_goods(by.who, actor_id)

    def restock(self, by: Caller) -> int:
        """Put every shelf back to the catalog's figure. Returns how many had changed."""
        by.must_be_instructor()
        with self._store.transaction():
            before = self._store.goods.restock()
            self._store.audit.record(by.who, "room.restock", before, {"refilled": len(before)})
            self._services.store.announce(ROOM)
        return len(before)

    def new_workshop(self, by: Caller, ending: int | None = None) -> int:
        """Archive this workshop. People keep their nicknames, and get new sessions and budgets.

        `ending` is the number of the workshop that the caller means to archive.
        """
        by.must_be_instructor()
        store = self._store
        self._number_if(ending)
        self.rehearsal.clear(by)
        with store.transaction():
            number = self._number_if(ending)
            self._services.approvals.deny_all(by, self._sessions(), "The workshop has ended.")
            before, after = {"workshop": number}, {"workshop": number + 1}
            store.audit.record(by.who, "workshop.archive", before, after)
            archive(store, self._meter, store.workshops.current())
            store.workshops.start()
            store.people.clear_floors()
            store.people.clear_mutes()
            store.audit.record(by.who, "workshop.start", before, after)
            self._services.store.announce(ROOM)
        return number + 1

    def reload(self, by: Caller, edited: Files | None = None) -> None:
        """Put in force those of policy, pricing and promotions whose file has changed.

        `edited` ones take the place of files. If one is faulty, all three are kept.
        """
        by.must_be_instructor()
        services, store = self._services, self._store
        home = Home(services.settings, store)
        with store.transaction():
            on_disk = home.changed_rules()
            new_files = {**on_disk, **(edited or {})}
            parse(
                store.rule_files.files() | new_files,
                {name: home.paths[name] for name in new_files},
                services.settings,
                services.configuration.tool_names,
                services.store.clock,
            )
            old = self._rules()
            save_rules(store, by.who, new_files)
            for name, file in on_disk.items():
                home.mark_applied(name, file.digest)
            home.note_as_read()
            new = self._rules()
            changed = [name for name in new if new[name] != old[name]]
            before, after = ({name: rules[name] for name in changed} for rules in (old, new))
            store.audit.record(by.who, "room.reload", before, after)
            services.approvals.queue()
            services.store.announce(ROOM)

    def _number_if(self, expected: int | None) -> int:
        number = self._store.workshops.current().number
        if expected not in (None, number):
            raise Conflict(f"Workshop {expected} is already archived.", code="archived")
        return number

    def _rules(self) -> dict[str, object]:
        services = self._services
        return services.config.policy.model_dump(mode="json") | {
            "pricing": services.config.pricing.model_dump(mode="json"),
            "promotions": services.config.snapshot.promotions,
        }

    def _mark(self, by: Caller, actor: str, flag: Literal["muted", "removed"], on: bool) -> None:
        by.must_be_instructor()
        if on and actor == by.actor_id:
            raise BadRequest("That is you.")
        store = self._store
        with store.transaction():
            before = {flag: bool(getattr(sign_in.known_person(store, actor), flag))}
            if before[flag] == on:
                return
            store.people.change(actor, **{flag: on})
            action = "person.mute" if flag == "muted" else "person.remove"
            store.audit.record(by.who, action, before, {flag: on}, actor=actor)
            self._services.store.announce_to(actor)
            self._services.store.announce(CONTROLS)
