from http.cookies import SimpleCookie

import pytest
from itsdangerous import URLSafeTimedSerializer
from starlette.requests import Request
from starlette.responses import Response

from jeolai.site.cookies import NAME, read_caller, set_caller
from jeolai_core import INSTRUCTOR, Caller
from jeolai_core.base.errors import BadRequest, Forbidden, NotSignedIn, RateLimited
from jeolai_core.workshop.sign_in import GUESSES_PER_MINUTE, LINK_MINUTES

pytestmark = pytest.mark.engine("sqlite", "postgres")

HERE, THERE = "192.0.2.1", "192.0.2.2"


def test_nicknames_stay_distinct_in_a_room_larger_than_the_word_lists(app):
    assert len({app.sign_in.join(HERE).nickname for _ in range(240)}) == 240


def test_a_room_code_is_needed_and_read_loosely(open_room):
    door = open_room(room_code="Trail-42").sign_in
    for wrong in ("", "trail43"):
        with pytest.raises(NotSignedIn):
            door.join(HERE, wrong)
    assert door.join(HERE, " trail 42").nickname


@pytest.mark.parametrize("way", ["join", "rejoin"])
def test_past_the_guess_limit_even_a_right_code_waits(open_room, clock, way):
    door = open_room(room_code="trail").sign_in
    right = "trail" if way == "join" else door.admit().rejoin_code
    enter = getattr(door, way)
    for _ in range(GUESSES_PER_MINUTE):
        with pytest.raises(NotSignedIn):
            enter(HERE, "wrong")
    with pytest.raises(RateLimited):
        enter(HERE, right)
    assert enter(THERE, right)
    clock.sleep(61)
    assert enter(HERE, right)


def test_joining_is_limited_for_each_address(open_room, clock):
    door = open_room(policy={"limits": {"joins_per_minute": 2}}).sign_in
    door.join(HERE), door.join(HERE)
    with pytest.raises(RateLimited):
        door.join(HERE)
    assert door.join(THERE)
    clock.sleep(61)
    assert door.join(HERE)


def test_a_rejoin_code_leads_back_to_the_same_person(app):
    person, _ = app.sign_in.join(HERE), app.sign_in.join(HERE)
    typed = f"{person.rejoin_code[:4]}-{person.rejoin_code[4:]}".lower()
    assert app.sign_in.rejoin(THERE, typed) == person
    with pytest.raises(NotSignedIn):
        app.sign_in.rejoin(THERE, "")


def test_the_instructors_link_works_once_and_expires(app, clock):
    used, kept = app.sign_in.link_code(), app.sign_in.link_code()
    app.sign_in.use_link(used)
    with pytest.raises(NotSignedIn):
        app.sign_in.use_link(used)
    clock.sleep(LINK_MINUTES * 60)
    with pytest.raises(NotSignedIn):
        app.sign_in.use_link(kept)


@pytest.mark.parametrize("nickname", ["", "  ", "x" * 41, "a\0b", "half \ud83d"])
def test_an_unusable_nickname_is_refused(app, join, nickname):
    with pytest.raises(BadRequest):
        app.sign_in.rename(join(app).by, nickname)


@pytest.mark.parametrize(
    "secret",
    [
        "5555555555554444",
        "5555_5555_5555_4444",
        "Bo 5555-5555-5555-4444",
        "5555\u200b5555\u200b5555\u200b4444",
        "\uff15" * 12 + "\uff14" * 4,
        "DE89 3704 0044 0532 0130 00",
        "my password is Kettle#77",
    ],
)
def test_a_secret_is_refused_as_a_nickname(app, join, audited, secret):
    bo = join(app)
    before = app.sign_in.person(bo.by)
    with pytest.raises(BadRequest, match="secret"):
        app.sign_in.rename(bo.by, secret)
    with pytest.raises(BadRequest, match="secret"):
        app.room.people.rename(INSTRUCTOR, bo.actor, secret)
    assert (app.sign_in.person(bo.by), audited(app, "person.rename")) == (before, [])
    for harmless in ("Table 12", "Class of 2019", "Pin Lee"):
        app.sign_in.rename(bo.by, harmless)


def test_an_actor_id_that_reads_as_a_card_does_not_become_the_nickname(app):
    """It is not refused: one in ten long numeric ids passes a card's check."""
    app.new_session(INSTRUCTOR, "5555555555554444")
    assert app.sign_in.person(INSTRUCTOR, "5555555555554444").nickname == "[card number]"


def test_an_attendee_renames_only_themselves_and_not_while_muted(app, join):
    ann, bob = join(app), join(app)
    app.sign_in.rename(ann.by, " Ann  👩‍🚀 ")
    assert app.sign_in.person(ann.by).nickname == "Ann 👩‍🚀"
    with pytest.raises(Forbidden):
        app.sign_in.rename(ann.by, "Fool", bob.actor)
    app.room.people.mute(INSTRUCTOR, ann.actor)
    with pytest.raises(Forbidden):
        app.sign_in.rename(ann.by, "Still talking")


def test_a_cookie_that_outlived_its_database_is_not_known(app, join):
    assert app.sign_in.knows(join(app).by)
    assert not app.sign_in.knows(Caller("attendee", "attendee-gone"))


def test_an_edited_cookie_is_nobody(app, join):
    def cookie_of(caller):
        response = Response()
        set_caller(app, Request({"type": "http", "path": "/", "headers": []}), response, caller)
        return SimpleCookie(response.headers["set-cookie"])[NAME]

    ann, bob = join(app).by, join(app).by
    own = cookie_of(ann)
    assert own["httponly"] and read_caller(app, {NAME: own.value}) == ann
    teacher = Caller("instructor", ann.actor_id)
    assert read_caller(app, {NAME: cookie_of(teacher).value}) == teacher

    as_bob = cookie_of(bob).value.partition(".")[0] + "." + own.value.partition(".")[2]
    home_made = URLSafeTimedSerializer("another key", "attendee").dumps(bob.actor_id)
    for edited in (as_bob, home_made, bob.actor_id, ""):
        assert read_caller(app, {NAME: edited}) is None


@pytest.mark.parametrize("blank", ["\u200b", "\u2060 \ufeff", "\u3164", "\u2800", "\ufe0f"])
def test_a_nickname_that_draws_nothing_is_refused(app, join, blank):
    with pytest.raises(BadRequest):
        app.sign_in.rename(join(app).by, blank)


def test_namesakes_are_told_apart(app, join):
    long = "x" * 40
    typed = ["Mei Lin", "Mei Lin", "mei \u200b lin", long, long, "🦊"]
    people = [join(app) for _ in typed]
    for _ in range(2):
        for person, name in zip(people, typed, strict=True):
            app.sign_in.rename(person.by, name)
        names = [app.sign_in.person(person.by).nickname for person in people]
        assert names == [
            *("Mei Lin", "Mei Lin (2)", "mei \u200b lin (3)"),
            *(long, f"{long[:36]} (2)", "🦊"),
        ]
