"""A small shop, and attendees to put in it."""

from dataclasses import dataclass

import pytest

from jeolai_core import INSTRUCTOR, Caller, JeolAI
from tests.support.scripted import FakeClock, ScriptedModel
from tests.support.shop import room_audit

FILES = {
    "catalog.csv": "sku,name,category,price,inventory\n"
    "MUG,Tin Mug,Kitchen,10.00,50\n"
    "LAMP,Storm Lamp,Lights,30.00,1\n",
    "promotions.csv": "code,description,scope,target,kind,value,min_subtotal,active,starts,ends\n",
}


@dataclass
class Shopper:
    app: JeolAI
    by: Caller
    session: str

    @property
    def actor(self):
        return self.by.actor_id

    @property
    def budget(self):
        return self.app.budget(INSTRUCTOR, self.session)

    def say(self, text="Show me mugs"):
        return self.app.chat(self.by, text, session_id=self.session)

    def again(self):
        return Shopper(self.app, self.by, self.app.new_session(self.by))

    def buy(self, sku="MUG"):
        self.app.update_cart(self.by, self.session, action="add", product=sku)
        return self.app.checkout(self.by, self.session)


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def open_room(make_app, clock):
    """On a scripted model, whose every call costs $0.00055."""

    def open_room(model=None, **options):
        return make_app(model or ScriptedModel(), files=FILES, clock=clock, **options)

    return open_room


@pytest.fixture
def app(open_room):
    return open_room()


@pytest.fixture
def join():
    def join(app):
        by = Caller("attendee", app.sign_in.join("192.0.2.1").actor)
        return Shopper(app, by, app.new_session(by))

    return join


@pytest.fixture
def audited():
    def audited(app, action):
        return [entry for entry in room_audit(app) if entry.action == action]

    return audited
