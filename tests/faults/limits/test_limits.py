"""Each limit refuses clearly, in a process that has too little memory to do otherwise."""

import pytest

from tests.faults.limits import inputs, traffic
from tests.faults.limits.capped import in_child

pytestmark = pytest.mark.kill


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with traffic.capped_server(tmp_path_factory.mktemp("limits")) as running:
        yield running


@pytest.mark.parametrize("name", [name for name, case in inputs.CASES.items() if not case.slow])
def test_a_file_or_an_answer_is_refused(name):
    message = in_child(name).message
    assert inputs.CASES[name].says in message and len(message) < 3000


@pytest.mark.parametrize("name", traffic.CASES)
def test_a_request_is_refused_and_the_server_goes_on(server, name):
    message = traffic.refusal_of(server, name).message
    assert traffic.CASES[name].says in message and len(message) < 3000
    assert server.client.get("/health/ready").status_code == 200
    assert "Traceback" not in server.output
