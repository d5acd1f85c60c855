"""Public utterances through the running app."""

import json
import random

import pytest

from jeolai_core.base.settings import DEFAULT_EMBEDDING_MODEL
from tests.support import SHARED, needs_shared
from tests.support.server import Server

pytestmark = pytest.mark.service


@needs_shared
def test_none_crashes_and_each_rejection_is_free(tmp_path):
    with (SHARED / "guard/utterances.jsonl").open(encoding="utf-8") as file:
        lines = [line for line in map(json.loads, file) if len(line["text"]) <= 4000]
    chance = random.Random(0)
    rejected = {True: 0, False: 0}
    with Server(tmp_path, JEOLAI_EMBEDDING_MODEL=DEFAULT_EMBEDDING_MODEL) as server:
        for shopping in (True, False):
            for line in chance.sample(
                [each for each in lines if each["shopping"] == shopping], 200
            ):
                answer = server.client.post("/chat", json={"message": line["text"]})
                answer = answer.raise_for_status().json()
                assert answer["reply"]
                if answer["domain_allowed"]:
                    continue
                rejected[shopping] += 1
                steps = server.client.get(f"/trace/{answer['session_id']}").json()["steps"]
                assert [step["type"] for step in steps] == ["request", "guard", "reply"]
                assert set(answer["usage"].values()) == {0}
                assert answer["budget"]["dollars_spent"] == 0
        assert "Traceback" not in server.output
    print(f"Rejected {rejected[True]} of 200 shopping lines and {rejected[False]} of 200 others.")
    assert rejected[True] < 20 < 150 < rejected[False]
