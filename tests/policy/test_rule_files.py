"""A fault in policy.yaml or pricing.yaml stops the start with its file, line or key, and cause."""

from decimal import Decimal

import pytest

from jeolai_core import INSTRUCTOR
from jeolai_core.base.errors import SetupError
from jeolai_core.base.files import File
from jeolai_core.workshop.evaluation.conversations import read_conversations
from tests.support import inside

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
CAPABLE = "models:\n  gemini-3.8-flash: {input: 1, output: 2}\n"
ECONOMY = CAPABLE + "  gemini-3.5-flash-lite: "

POLICY_FAULTS = {
    "budgets:\n  sesion: 1\n": "line 2: budgets.sesion: unknown key (did you mean session?)",
    "\n\nbudget: {}\n": "line 3: budget: unknown key",
    "budgets:\n  room: -1\n": "line 2: budgets.room: ",
    "budgets:\n  room: .nan\n": "line 2: budgets.room: ",
    "budgets:\n  session: 0\n": "line 2: budgets.session: ",
    "budgets:\n  session: 0,25\n": "line 2: budgets.session: ",
    "budgets:\n  room: 1\n  room: 2\n": "line 3: room is given twice",
    "budgets:\n\troom: 1\n": "Indent with spaces",
    "tiers:\n  gated: {from_percent: 50}\n": "line 1: tiers: from_percent must",
    "when_exhausted: stop\n": "line 1: when_exhausted: ",
    "models:\n  min_output_tokens: 9999\n": "min_output_tokens is above",
    "tools:\n  buyer: [refund]\n": "tools.buyer: refund is not a tool",
    "tools:\n  admin: [checkout]\n": "line 2: tools.admin",
    "\nself_service: !!bool maybe\n": "line 2: maybe is not a valid bool",
    "shop: !!python/name:os.getcwd\n": "line 1: could not determine a constructor",
    "budgets: {attendee: }\n": "line 1: budgets.attendee: has no value",
    "quotas:\n  actor_daily:   # ask Lan\n": "line 2: quotas.actor_daily: has no value",
    "models:\n  thinking:": "line 2: models.thinking: has no value",
    "tools:\n  seller:\n    -\n": "tools.seller.0: has no value",
    "budgets:\n  room: 050\n": "line 2: budgets.room: YAML does not read 050 as a decimal",
    "limits: {approval_minutes: 1:30}": "limits.approval_minutes: YAML does not read 1:30",
    "models: {timeout_seconds: 1:30.5}": "models.timeout_seconds: YAML does not read 1:30.5",
    "limits: {steps: 0x10}": "limits.steps: YAML does not read 0x10",
    "models: {thinking: on}": "line 1: models.thinking: give a figure",
    "limits: {outside_seconds: yes}": "limits.outside_seconds: give a figure",
    "\ufeffshop: \r\n  name: Café Stall #12\r\n": "line 2: shop.name: YAML drops what follows",
    "shop: {name: No}": "line 1: shop.name: ",
    "- budgets\n": "valid dictionary",
    "a: &a [*a]\n": "more than 50,000 values",
    BOMB: "more than 50,000 values",
    "a: " + "[" * 21 + "]" * 21: "nested more than 20 levels",
    "a: " + "[" * 100_000: "nest",
    "#" * 1_000_001: "larger than 1,000,000 bytes",
}
PRICING_FAULTS = {
    CAPABLE: "the model gemini-3.5-flash-lite has no price",
    ECONOMY + "{input: 1, output: 2, starts: 2999-01-01}": "gemini-3.5-flash-lite has no price",
    ECONOMY + "{input: 0.0000003, output: 2}": "line 3: models.gemini-3.5-flash-lite",
    ECONOMY + "{input: 3e-7, output: 2}": "per million, as 0.3",
    ECONOMY + "{input: 1}": "output: Field required",
    ECONOMY + "{input: 1, output: 2, cahced: 1}": "cahced: unknown key",
    ECONOMY + "{input: 1, output: 2, starts: 2027-02-30}": "line 3: 2027-02-30 is not a valid",
    ECONOMY + "[{input: 1, output: 2}, {input: 2, output: 2}]": "two prices start on the same day",
    ECONOMY + "{input: 1, output: 012}": "output: YAML does not read 012",
    ECONOMY + "{input: 1, output: 2, cached: }": "cached: has no value",
    "": "models: Field required",
    BOMB: "more than 50,000 values",
}
FAULTS = [("policy.yaml", *each) for each in POLICY_FAULTS.items()]
FAULTS += [("pricing.yaml", *each) for each in PRICING_FAULTS.items()]
FAULTS += [("exercises.yaml", "exercises:\n  - hint:\n", "line 2: exercises.0.hint: has no value")]
FAULTS += [("plans.yaml", "plans:\n  - name: Short\n", "line 2: plans.0.steps: Field required")]


@pytest.mark.parametrize(("name", "text", "cause"), FAULTS, ids=[each[2] for each in FAULTS])
def test_a_fault_stops_the_start(make_app, tmp_path, name, text, cause):
    with pytest.raises(SetupError) as caught:
        make_app(files={name: text})
    assert caught.value.message.startswith(str(tmp_path / name))
    assert cause in caught.value.message


def test_a_key_that_is_left_out_keeps_its_shipped_value(make_app):
    text = "\ufeffbudgets:\r\n  session: $1.50\r\ntiers:\r\n  gated:\r\n    from_percent: 90%\r\n"
    policy = make_app(files={"policy.yaml": text}).policy
    assert (policy.budgets.session, policy.budgets.room) == (Decimal("1.50"), 20)
    assert (policy.tiers.gated.from_percent, policy.tiers.gated.needs_approval) == (90, True)


@pytest.mark.parametrize(("thinking", "read"), [("null", None), ("off", 0), ("0", 0)])
def test_what_is_spelled_out_is_no_fault(make_app, thinking, read):
    text = (
        "budgets: {room: off, attendee: null, session: 0.05, tenant_daily: 1_000}\n"
        f"models: {{thinking: {thinking}}}\n"
        "self_service: no\n"
        "shop:\n  name: 'Stall #12' #1 of 2\n  currency: EUR #for now\n"
    )
    policy = make_app(files={"policy.yaml": text}).policy
    budgets = policy.budgets
    assert (budgets.room, budgets.attendee, budgets.tenant_daily) == (None, None, 1000)
    assert (policy.models.thinking, policy.self_service) == (read, False)
    assert policy.shop.name == "Stall #12"


def test_a_sku_with_a_leading_zero_is_not_read_as_another(tmp_path):
    path = tmp_path / "chats.yaml"
    path.write_text("conversations: [{name: a, turns: [hi], expect: {cart: [{product: 0123}]}}]")
    with pytest.raises(SetupError, match=r"cart\.0\.product: YAML does not read 0123"):
        read_conversations(path)


def test_a_policy_that_an_earlier_release_stored_keeps_its_meaning(make_app, tmp_path):
    file = File(
        "policy.yaml", b"budgets: {room: 020, attendee: }\nmodels: {thinking: on}\n", "0.1.0"
    )
    with make_app() as earlier:
        inside.store(earlier).rule_files.save({"policy.yaml": file})
        inside.store(earlier).rule_files.mark_applied(
            "policy.yaml", file.digest, forget_others=True
        )
    (tmp_path / "policy.yaml").write_bytes(file.content)

    app = make_app()
    app.room.rules.reload(INSTRUCTOR)
    budgets = app.policy.budgets
    assert (budgets.room, budgets.attendee, app.policy.models.thinking) == (16, None, 1)
    (tmp_path / "policy.yaml").write_bytes(file.content + b"self_service: false\n")
    with pytest.raises(SetupError, match=r"budgets\.room"):
        app.room.rules.reload(INSTRUCTOR)
