import inspect
import threading
from operator import attrgetter

import pytest

from jeolai_core import CLIENT, INSTRUCTOR, Caller
from jeolai_core.base.errors import BadRequest, Conflict, Forbidden, SetupError, StorageError
from tests.support import inside
from tests.support.scripted import ScriptedModel, says
from tests.support.shop import room_audit

pytestmark = pytest.mark.engine("sqlite", "postgres")

CALLS = {
    "overview.sessions": (),
    "overview.summary": (),
    "overview.costs": (),
    "overview.stopped": (),
    "leaderboard.players": (),
    "exports.report": (),
    "people.removed": (),
    "workshops.all": (),
    "budgets.set_spend": (50,),
    "budgets.slider_percent": (),
    "budgets.pause": (True,),
    "budgets.raise_budget": ("room", 1),
    "budgets.lower_budget": ("room", 1),
    "queue.waiting": (),
    "queue.decide": ([], True),
    "rules.set_self_service": (False,),
    "people.rename": ("sam", "Sam"),
    "people.mute": ("sam",),
    "people.remove": ("sam",),
    "catalog.restock": (),
    "workshops.start_next": (),
    "rules.reload": (),
    "catalog.preview": ("a.csv", b"name,price\nA,1"),
    "catalog.replace": (None,),
    "catalog.restore": (),
    "variants.update": ([],),
    "exports.file": ("json",),
    "exports.stream": ("json",),
    "forecasts.estimate": (10,),
    "queue.may_call_out": ([],),
    "rehearsal.start": (1,),
    "rehearsal.stop": (),
    "rehearsal.clear": (),
}


@pytest.mark.parametrize("by", [CLIENT, Caller("attendee", "sam")])
def test_every_method_is_for_the_instructor_only(app, by):
    methods = {
        f"{part}.{name}"
        for part, value in vars(app.room).items()
        for name, _ in inspect.getmembers(type(value), inspect.isfunction)
        if name[0] != "_"
    }
    assert set(CALLS) == methods - {"rehearsal.close"}
    app.new_session(by, "sam")
    for name, arguments in CALLS.items():
        with pytest.raises(Forbidden):
            attrgetter(name)(app.room)(by, *arguments)


@pytest.mark.parametrize(
    "name",
    [
        *("budgets.set_spend", "budgets.pause", "budgets.raise_budget", "budgets.lower_budget"),
        *("people.rename", "people.mute", "people.remove", "workshops.start_next"),
        *("rules.set_self_service", "rules.reload", "catalog.restock", "catalog.restore"),
    ],
)
def test_every_control_is_audited_and_reaches_open_pages(app, name):
    session, heard = app.new_session(CLIENT, "sam"), []
    with inside.store(app).feed.watching(session, heard.append):
        attrgetter(name)(app.room)(INSTRUCTOR, *CALLS[name])
    assert heard
    assert "instructor" in [entry.who for entry in room_audit(app)]


def test_without_self_service_an_attendee_neither_slides_nor_approves(app, join):
    ann = join(app)
    app.set_spend(ann.by, ann.session, 0.24)
    ann.buy()
    app.room.rules.set_self_service(INSTRUCTOR, False)
    with pytest.raises(Forbidden):
        app.set_spend(ann.by, ann.session, 0)
    with pytest.raises(Forbidden):
        app.approve(ann.by, ann.session, True)
    app.room.rules.set_self_service(INSTRUCTOR, True)
    assert app.approve(ann.by, ann.session, True).order


def test_a_muted_attendee_can_look_but_not_act_in_any_session(app, join):
    ann = join(app)
    second = ann.again()
    app.room.people.mute(INSTRUCTOR, ann.actor)
    for act in (ann.say, ann.buy, second.say, ann.again):
        with pytest.raises(Forbidden, match="muted"):
            act()
    assert app.view(ann.by, ann.session)
    app.room.people.mute(INSTRUCTOR, ann.actor, False)
    assert ann.say().reply


def test_a_mute_stops_the_messages_that_are_waiting(open_room, join):
    asked, muted = threading.Event(), threading.Event()

    def slowly(_):
        asked.set()
        muted.wait(30)
        return says("Here.")

    model = ScriptedModel(slowly)
    ann = join(open_room(model))
    first, second = (ann.app.start_chat(ann.by, "Mugs?", session_id=ann.session) for _ in "12")
    asked.wait(30)
    ann.app.room.people.mute(INSTRUCTOR, ann.actor)
    muted.set()
    assert first.result().reply == "Here."
    with pytest.raises(Forbidden, match="muted"):
        second.result()
    assert len(model.requests) == 1


def test_a_removal_outlasts_the_workshop_and_can_be_undone(app, join):
    ann = join(app)
    app.room.budgets.set_spend(INSTRUCTOR, 96)
    held = ann.buy().approval
    app.room.people.remove(INSTRUCTOR, ann.actor)
    for act in (ann.say, ann.again, lambda: app.view(ann.by, ann.session)):
        with pytest.raises(Forbidden, match="removed"):
            act()
    assert inside.store(app).approvals.find(held.id).status == "denied"
    assert not app.room.overview.summary(INSTRUCTOR).attendees
    app.room.workshops.start_next(INSTRUCTOR)
    assert [person.actor for person in app.room.people.removed(INSTRUCTOR)] == [ann.actor]
    app.room.people.remove(INSTRUCTOR, ann.actor, False)
    assert ann.again().say().reply


def test_the_instructor_cannot_lock_themselves_out(app):
    me = Caller("instructor", app.sign_in.admit().actor)
    with pytest.raises(BadRequest):
        app.room.people.remove(me, me.actor_id)


def test_a_change_to_what_already_holds_is_not_audited(app, join, audited):
    ann = join(app)
    for _ in range(2):
        app.room.people.rename(INSTRUCTOR, ann.actor, "Ann")
        app.room.people.mute(INSTRUCTOR, ann.actor, False)
        app.room.people.remove(INSTRUCTOR, ann.actor)
    counts = [len(audited(app, f"person.{what}")) for what in ("rename", "mute", "remove")]
    assert counts == [1, 0, 1]


def test_a_workshop_that_is_named_is_archived_once(app):
    assert app.room.workshops.start_next(INSTRUCTOR, 1) == 2
    with pytest.raises(Conflict, match="Workshop 1 is already archived"):
        app.room.workshops.start_next(INSTRUCTOR, 1)
    assert len(app.room.workshops.all(INSTRUCTOR)) == 2


def test_no_instructor_is_counted(app, join):
    laptop, phone, ann = join(app), join(app), join(app)
    for each in (laptop, phone):
        app.sign_in.note_instructor(each.actor)
    assert [each.latest.actor_id for each in app.room.overview.summary(INSTRUCTOR).audience] == [
        ann.actor
    ]
    assert len(app.exercises.of_room(INSTRUCTOR)) == 1


def test_restocking_refills_what_was_sold(app, join):
    ann = join(app)
    ann.buy("LAMP")
    with pytest.raises(Conflict):
        ann.buy("LAMP")
    assert app.room.catalog.restock(INSTRUCTOR) == 1
    assert ann.buy("LAMP").order


def test_a_new_workshop_archives_the_old_one(app, join):
    ann = join(app)
    ann.say()
    app.room.budgets.set_spend(INSTRUCTOR, 96)
    held = ann.buy().approval
    app.room.budgets.pause(INSTRUCTOR, True)
    app.room.people.mute(INSTRUCTOR, ann.actor)
    assert app.room.workshops.start_next(INSTRUCTOR) == 2

    assert app.room.overview.sessions(INSTRUCTOR) == app.room.queue.waiting(INSTRUCTOR) == []
    assert inside.store(app).approvals.find(held.id).status == "denied"
    assert app.room.overview.summary(INSTRUCTOR).budget.real == 0
    with pytest.raises(Conflict, match="ended"):
        ann.say()
    fresh = ann.again()
    assert (fresh.budget.tier, fresh.budget.attendee_spent) == ("normal", 0)
    assert fresh.say().usage.cost > 0
    assert b"Show me mugs" in app.room.exports.file(INSTRUCTOR, "csv", "traces", workshop=1).content


def test_a_reload_puts_policy_guard_and_promotions_in_force(app, join, tmp_path, audited):
    ann = join(app)
    app.room.budgets.set_spend(INSTRUCTOR, 96)
    ann.buy()
    (tmp_path / "policy.yaml").write_text("guard: {reject: {ours: [lost property]}}")
    with (tmp_path / "promotions.csv").open("a") as file:
        file.write("HALF,Half off,all,,percent,50,,true,,\n")
    app.room.rules.reload(INSTRUCTOR)
    assert "lost property" in inside.config(app).guard.check("lost property office", None).reason
    assert app.cart(ann.by, ann.session).total == 500
    assert app.room.queue.waiting(INSTRUCTOR) == []
    assert set(audited(app, "room.reload")[0].after) == {"guard", "promotions"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("policy.yaml", "budgets: {session: lots}"),
        ("policy.yaml", "models: {economy: unpriced}"),
        ("pricing.yaml", "models: ["),
        ("promotions.csv", "code,scope,kind,value\nX,all,percent,many\n"),
    ],
)
def test_one_faulty_file_leaves_all_the_rules_as_they_were(app, tmp_path, name, text):
    before = inside.config(app)
    (tmp_path / "policy.yaml").write_text("budgets: {room: 5}")
    (tmp_path / name).write_text(text)
    with pytest.raises(SetupError, match=r"\.yaml|\.csv"):
        app.room.rules.reload(INSTRUCTOR)
    assert inside.config(app) is before


def test_a_reload_that_cannot_be_audited_is_undone(app, tmp_path, monkeypatch):
    def disk_full(*_):
        raise StorageError("The disk is full.")

    (tmp_path / "policy.yaml").write_text("budgets: {room: 5}")
    monkeypatch.setattr(type(inside.store(app).audit), "record", disk_full)
    with pytest.raises(StorageError):
        app.room.rules.reload(INSTRUCTOR)
    assert app.policy.budgets.room == 20
