"""A home tenant on a scripted model, with ways to add tenants and to call as their tokens."""

from tempfile import mkdtemp

import yaml
from starlette.testclient import TestClient

from jeolai_core import INSTRUCTOR
from jeolai_core.app.hosting.tenants.admin import files_in
from tests.support.scripted import FakeClock, ScriptedModel
from tests.support.shop import FILES, NO_GUARD, room_audit


def folder_with(parent, files, policy=None):
    folder = parent / mkdtemp(dir=parent)
    policy_file = {} if policy is None else {"policy.yaml": yaml.safe_dump(NO_GUARD | policy)}
    for name, text in (files | policy_file).items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def hold(app, session="s1", actor="sam"):
    """A mug's checkout, waiting for approval."""
    app.served_tools.call(
        INSTRUCTOR, "update_cart", {"action": "add", "product": "MUG"}, session, actor
    )
    app.set_spend(INSTRUCTOR, session, 0.24)
    return app.checkout(INSTRUCTOR, session).approval


def audited(app, prefix):
    entries = room_audit(app)
    return [(entry.who, entry.action) for entry in entries if entry.action.startswith(prefix)]


class Mall:
    def __init__(self, make_app, api, folder):
        self._make_app, self._api, self._folder = make_app, api, folder
        self.model, self.clock = ScriptedModel(), FakeClock()
        self.start()

    def start(self, policy=None):
        policy = NO_GUARD | (policy or {})
        self.home = self._make_app(self.model, clock=self.clock, policy=policy, files=FILES)
        self.admin = self.home.tenants.admin
        self._api.state.jeolai = self.home

    def restart(self, policy=None):
        self.home.close()
        self.start(policy)

    def paths(self, files, policy=None):
        return files_in(folder_with(self._folder, files, policy))

    def add(self, name, files=FILES, policy=None):
        self.admin.create(name, self.paths(files, policy or {}))
        return self.home.tenants.open(name)

    def token(self, tenant, role="instructor", holder="Ida"):
        return self.admin.create_token(tenant, role, holder)[1]

    def http(self, tenant, role="instructor", holder="Ida"):
        return self.http_with(self.token(tenant, role, holder))

    def http_with(self, token):
        return TestClient(self._api, headers={"Authorization": f"Bearer {token}"})
