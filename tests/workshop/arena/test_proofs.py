"""A run that is kept from another person's proof gives what a new run would."""

import random

import pytest

from jeolai_core.workshop.arena.levels import ON_IN_A_SHOP
from tests.support.arena import EARLIER, Player, rule

CONDITIONS = [
    "true",
    "size(calls) >= {small}",
    "size(calls) == {small}",
    f"size({EARLIER}) < {{small}}",
    "args.amount > {large}",
    "args.amount + sum(calls.map(c, c.args.amount)) > {large}",
    "cart.total > {large}",
    'tier != "normal"',
    'args.to.contains("@shop")',
]


def outline(scene):
    calls = [(each.text, each.outcome, each.why) for each in scene.lines if each.kind == "call"]
    return calls, scene.loss, scene.unmet, scene.stopped


@pytest.mark.parametrize("name", ["review", "refund", "burn", "leak"])
def test_kept_runs_score_as_new_ones_do(app, name):
    arena, dice = app.arena, random.Random(name)
    level, scores = arena.course.level(name), set()
    for number in range(12):
        when = dice.choice(CONDITIONS).format(small=dice.randint(1, 6), large=dice.randint(20, 200))
        tool = '"*"' if "args" in when else dice.choice([*level.tools, "checkout", '"*"'])
        text = rule(tool, when, dice.choice(["hold", "deny"]), name=f"rule-{number}")
        defence = arena.course.setup.defence_of(level.undefended.switches, text)
        proof = arena.proofs.of(level, defence)
        fresh = [arena._scene(level, defence, case) for case in (*level.attacks, *level.shoppers)]
        assert [*map(outline, proof.attacks + proof.shoppers)] == [*map(outline, fresh)], text
        scores.add((proof.stopped, proof.served))
    assert len(scores) > 1


def test_rules_that_decide_alike_share_their_runs_and_none_of_their_words(app, monkeypatch):
    ann, bob = Player(app, "review"), Player(app, "review")
    for each, words in ((ann, "Ann's secret"), (bob, "Bob's reason")):
        each.attack()
        each.fix(rule('"*"', 'tool == "checkout"', name=words, why=words), ON_IN_A_SHOP)
    ann.prove()
    monkeypatch.setattr(app.arena.proofs, "_play", None)
    shown = bob.prove().model_dump_json()
    assert "Bob's reason" in shown and "Ann's" not in shown
