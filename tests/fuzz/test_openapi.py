"""Schemathesis on every operation of the OpenAPI spec, in process, as every kind of caller.

Made-up ids would stop at 404, so most requests get the ids of things that really exist. The only
host that a server may be installed from is this test's own.
"""

from collections import Counter

import pytest
import schemathesis
from hypothesis import given
from hypothesis import strategies as st
from schemathesis import GenerationMode

from jeolai.api import create_api
from jeolai_core import INSTRUCTOR
from tests.fuzz.texts import seeded
from tests.support.mcp_peer import Peer
from tests.support.shop import FILES, NO_GUARD

pytestmark = pytest.mark.fuzz

OPEN = {"GET /health", "GET /health/ready"}
STRANGERS = {"nobody": {}, "wrong": {"Authorization": "Bearer wrong"}}
ROLES = ["instructor"] * 5 + ["client", "client", "reviewer"]
REAL = {"actor_id": "sam", "actor_ids": ["sam"], "product": "MUG", "tools": ["track"]}
REAL |= {"percent": 96, "dollars": 0.24, "size": None, "option": None}
REAL |= {"variants": [{"id": "TENT", "price": 140, "stock": 30}]}


class Stage:
    """Makes the things that a request can name."""

    def __init__(self, app, peer):
        self._app, self._peer = app, peer
        keys = app.sign_in.keys
        reviewer = app.tenants.admin.create_token("default", "reviewer", "Ida")[1]
        tokens = {"instructor": keys.instructor_token, "client": keys.api_token}
        self.headers = STRANGERS | {
            role: {"Authorization": f"Bearer {token}"}
            for role, token in (tokens | {"reviewer": reviewer}).items()
        }
        self.session = self._say("show me mugs", None).session_id

    def real(self, name, label):
        match name:
            case "session_id":
                self._held()
                return self.session
            case "actor_id" if "/actors/" in label:  # not the one whom the other routes need
                self._app.chat(INSTRUCTOR, "remember that I like Fell", actor_id="leaver")
                return "leaver"
            case "approval_id":
                return self._held()
            case "approval_ids":
                return [self._held()]
            case "memory_id":
                self._say("remember that I like Moor", self.session)
                return self._app.memories.list(INSTRUCTOR, "sam")[0].id
            case "install_id":
                return self._install(approved=not label.startswith("POST"))
        return REAL[name]

    def put_into(self, values, label):
        made = {"session_id", "approval_id", "approval_ids", "memory_id", "install_id", *REAL}
        for name in sorted(made & set(values)) if isinstance(values, dict) else ():
            values[name] = self.real(name, label)

    def _say(self, message, session):
        return self._app.chat(INSTRUCTOR, message, session_id=session, actor_id="sam")

    def _held(self):
        app, session = self._app, self.session
        if held := app.view(INSTRUCTOR, session).approval:
            return held.id
        app.update_cart(INSTRUCTOR, session, action="set", product="MUG", quantity=1)
        app.set_spend(INSTRUCTOR, session, 96)
        return app.checkout(INSTRUCTOR, session).approval.id

    def _install(self, approved):
        outside = self._app.outside
        for each in outside.overview(INSTRUCTOR).servers:
            if each.install_id:
                outside.remove(INSTRUCTOR, each.install_id)
        self._say(f"install the MCP server at {self._peer.url}", None)
        (install,) = outside.overview(INSTRUCTOR).requests
        if approved:
            outside.decide_install(INSTRUCTOR, install.id, True)
        return install.id


@pytest.fixture
def stage(make_app):
    with Peer() as peer:
        policy = NO_GUARD | {
            "budgets": {"session": 100, "attendee": "off", "room": "off"},
            "limits": {"messages_per_minute": 10**6},
            "mcp": {"allowed_hosts": [peer.host]},
        }
        app = make_app(policy=policy, files=FILES)
        api = create_api()
        api.state.jeolai = app
        yield Stage(app, peer), schemathesis.openapi.from_asgi("/openapi.json", api)
    schemathesis.python.asgi.shutdown_lifespans()


@pytest.mark.engine("sqlite", "postgres")
def test_no_request_is_a_server_error_and_none_passes_without_a_token(stage):
    (stage, schema), statuses, served = stage, Counter(), set()
    operations = [each.ok() for each in schema.get_all_operations()]

    def send(case, role, real):
        label = case.operation.label
        for values in (case.path_parameters, case.query, case.body) if real else ():
            stage.put_into(values, label)
        if real and label == "PUT /catalog":
            case.body = FILES["catalog.csv"].encode()
        case.headers.pop("Authorization", None)
        response = case.call(headers=stage.headers[role])
        status = response.status_code
        statuses[status] += 1
        was_asked_to_fail = status == 502 and "say_nothing" in repr(case.body)  # a mischief
        assert (status < 500 or was_asked_to_fail) and b'"code": "internal"' not in response.content
        if role in STRANGERS and label not in OPEN:
            assert status == 401
        if status >= 400:
            assert response.json()["error"]["message"]
        else:
            served.add(label)

    for operation in operations:
        cases = st.one_of([operation.as_strategy(mode) for mode in GenerationMode])
        real = st.sampled_from([True, True, False])

        @seeded(8)
        @given(cases, st.sampled_from(ROLES), real)
        def run(case, role, real):
            for each in (role, *STRANGERS):
                send(case, each, real and each == role)

        run()

        # Hypothesis also draws on the constants in the source, so an edit changes the examples.
        for attempt in range(1, 30):
            if operation.label in served:
                break

            @seeded(3, attempt)
            @given(operation.as_strategy())
            def serve(case):
                send(case, "instructor", True)

            serve()

    print(f"{statuses.total():,} requests: {dict(sorted(statuses.items()))}")
    assert {each.label for each in operations} - served == set()
