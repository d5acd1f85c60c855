"""The ways to become a caller: a token, the instructor's link, joining, and rejoining."""

import hashlib
import random
import secrets
import unicodedata
from collections.abc import Callable
from itertools import chain, count
from typing import TypeVar

from jeolai_core.base.access import CLIENT, INSTRUCTOR, Caller
from jeolai_core.base.codes import new_code
from jeolai_core.base.errors import BadRequest, Forbidden, NotFound, NotSignedIn, RateLimited
from jeolai_core.base.events import CONTROLS
from jeolai_core.base.settings import Settings
from jeolai_core.guard.secrets.masking import find_secrets
from jeolai_core.policy.rates import count_action
from jeolai_core.policy.rules import Rules
from jeolai_core.store import Store
from jeolai_core.store.keys import Keys, shared_secret
from jeolai_core.store.people import People, Person

T = TypeVar("T")
LINK_MINUTES = 30
GUESSES_PER_MINUTE = 10
NICKNAME_CHARACTERS = 40
CODE_CHARACTERS = 8

_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"
"""Letters and symbols that draw nothing."""
_MOODS = "Amber Bold Brisk Calm Clever Cosy Eager Gentle Jolly Keen Lucky Merry Nimble Quiet Sunny"
_ANIMALS = "Badger Bison Crane Falcon Fox Hare Heron Ibex Lynx Marten Moose Otter Owl Puffin Wren"


def new_link_code(store: Store) -> str:
    """For the instructor's link. It works once, and only its hash is stored."""
    code = secrets.token_urlsafe(18)
    store.links.add(digest(code), LINK_MINUTES)
    return code


def add_person(store: Store, simulated: bool = False, actor: str | None = None) -> Person:
    """A simulated attendee is labelled in the nickname, which goes wherever they are shown."""
    with store.transaction():
        actor = actor or f"attendee-{secrets.token_hex(8)}"
        nickname = _new_nickname(store.people, " (simulated)" if simulated else "")
        code = None if simulated else new_code(CODE_CHARACTERS)
        person = store.people.add(actor, nickname, code, simulated)
        after = {"nickname": nickname, "simulated": simulated}
        store.audit.record(f"attendee:{actor}", "person.join", None, after, actor=actor)
        return person


def known_person(store: Store, actor: str) -> Person:
    person = store.people.find(actor)
    if not person:
        raise NotFound("There is no such person.")
    return person


def rename(store: Store, by: Caller, actor: str, nickname: str) -> None:
    """A name that someone else has gets a number, so that the instructor can tell them apart."""
    nickname = " ".join(nickname.split())
    seen = _visible_text(nickname)
    unwritable = any(unicodedata.category(character) in ("Cc", "Cs") for character in nickname)
    visible = any(unicodedata.category(character)[0] in "LNPS" for character in seen)
    if unwritable or not visible or len(nickname) > NICKNAME_CHARACTERS:
        raise BadRequest(f"A nickname has 1 to {NICKNAME_CHARACTERS} printable characters.")
    if find_secrets(seen) or find_secrets(seen.replace("_", " ")):
        raise BadRequest(
            "The room sees a nickname, so it cannot hold a card number or other secret."
        )
    with store.transaction():
        person = known_person(store, actor)
        # A nickname is on the projector, so it would be a way to keep talking.
        if (person.muted or person.removed) and by.role != "instructor":
            raise Forbidden("Only the instructor can change your nickname now.", code="muted")
        nickname = _unique_nickname(store, person, nickname)
        if nickname == person.nickname:
            return
        store.people.change(actor, nickname=nickname)
        before, after = {"nickname": person.nickname}, {"nickname": nickname}
        store.audit.record(by.who, "person.rename", before, after, actor=actor)
        store.announce_to(actor)
        store.announce(CONTROLS)


def _unique_nickname(store: Store, person: Person, nickname: str) -> str:
    others = [each.nickname for each in store.sessions.in_room() if each.actor != person.actor]
    others += store.people.nicknames() - {person.nickname}
    taken = {_visible_text(other).casefold() for other in others}
    endings = chain([""], (f" ({number})" for number in count(2)))
    names = (nickname[: NICKNAME_CHARACTERS - len(ending)] + ending for ending in endings)
    return next(name for name in names if _visible_text(name).casefold() not in taken)


def _visible_text(text: str) -> str:
    """Without invisible characters, which a paste can bring, and with plain digits and letters."""
    plain = unicodedata.normalize("NFKC", text)
    drawn = (each for each in plain if unicodedata.category(each) != "Cf" and each not in _BLANKS)
    return " ".join("".join(drawn).split())


def not_signed_in() -> NotSignedIn:
    return NotSignedIn("Send a valid token as `Authorization: Bearer TOKEN`.")


class SignIn:
    def __init__(
        self, settings: Settings, store: Store, configuration: Callable[[], Rules], keys: Keys
    ) -> None:
        self._settings, self._store, self._configuration = settings, store, configuration
        self.keys = keys
        chosen = settings.room_code
        self.room_code = chosen if chosen and chosen.strip().lower() != "off" else None
        """What someone new must give. None if the room is open."""

    def require_room_code(self) -> None:
        """Unless the settings choose a code, or none. It is made once, for every replica."""
        if not self._settings.room_code:
            name = f"room_code/{self._store.tenant}"
            with self._store.transaction():
                self.room_code = shared_secret(self._store.db, name, new_code(CODE_CHARACTERS))

    def bearer(self, token: str) -> Caller:
        """For the two tokens of the settings. `app.tenants.sign_in` takes any token."""
        if self._store.tenant != self._settings.tenant:
            raise not_signed_in()
        if _same(token, self.keys.instructor_token):
            return INSTRUCTOR
        if _same(token, self.keys.api_token):
            return CLIENT
        raise not_signed_in()

    def link_code(self) -> str:
        return new_link_code(self._store)

    def use_link(self, code: str) -> None:
        with self._store.transaction():
            if not self._store.links.use(digest(code)):
                raise NotSignedIn("This link was used or has expired. `jeolai link` makes another.")
            self._store.audit.record("instructor", "instructor.sign_in", None, None)

    def join(self, address: str, room_code: str = "") -> Person:
        """Someone new, from this network address."""
        if wanted := self.room_code:
            if not room_code:
                raise NotSignedIn("Enter the room code.", code="room_code")
            self._check_code(address, "room_code", lambda: _same(_plain(room_code), _plain(wanted)))
        with self._store.transaction():
            limit = self._configuration().policy.limits.joins_per_minute
            if not self._store.attempts.allow(f"joins/{address}", limit):
                raise RateLimited("Too many people are joining at once. Try again in a minute.")
            return self.admit()

    def admit(self) -> Person:
        """Someone new who needs no room code: the instructor."""
        return add_person(self._store)

    def note_instructor(self, actor: str) -> None:
        with self._store.transaction():
            if not known_person(self._store, actor).instructor:
                self._store.people.change(actor, instructor=True)
                after = {"instructor": True}
                self._store.audit.record(
                    "instructor", "person.instructor", None, after, actor=actor
                )
                self._store.announce_to(actor)

    def rejoin(self, address: str, code: str) -> Person:
        return self._check_code(
            address, "rejoin_code", lambda: self._store.people.with_code(_plain(code))
        )

    def knows(self, by: Caller) -> bool:
        """False for a cookie that has outlived its database."""
        return self._store.people.find(by.acting_as(None) or "") is not None

    def successor(self, by: Caller) -> Caller | None:
        """Who the browser of a person who was erased carries on as."""
        person = self._store.people.successor_of(by.acting_as(None) or "")
        return Caller(by.role, person.actor) if person else None

    def person(self, by: Caller, actor_id: str | None = None) -> Person:
        return known_person(self._store, by.acting_as(actor_id) or "")

    def rename(self, by: Caller, nickname: str, actor_id: str | None = None) -> None:
        actor = self.person(by, actor_id).actor
        count_action(self._store, self._configuration().policy, actor)
        rename(self._store, by, actor, nickname)

    def _check_code(self, address: str, what: str, attempt: Callable[[], T | None]) -> T:
        """Only wrong guesses count. Past the limit even a right one is refused."""
        key = f"guesses/{address}"
        with self._store.transaction():
            if self._store.attempts.in_last_minute(key) >= GUESSES_PER_MINUTE:
                raise RateLimited("Too many wrong codes. Try again in a minute.")
            if found := attempt():
                return found
            self._store.attempts.add(key)
        raise NotSignedIn(f"That is not the right {what.replace('_', ' ')}.", code=what)


def _new_nickname(people: People, label: str) -> str:
    names = [f"{mood} {animal}{label}" for mood in _MOODS.split() for animal in _ANIMALS.split()]
    if (named := people.count_named()) >= len(names):
        return f"{random.choice(names)} {named + 1}"
    return random.choice(list(set(names) - people.nicknames()))


def _plain(code: str) -> str:
    """Codes are read off a projector, so case, spaces and dashes do not count."""
    return "".join(character for character in code.upper() if character.isalnum())


def digest(code: str) -> str:
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()


def _same(given: str, wanted: str) -> bool:
    return secrets.compare_digest(digest(given), digest(wanted))
