import pytest
import yaml
from pydantic import ValidationError

from jeolai_core.guard.topic import GuardRules


def test_a_bare_off_in_yaml_turns_the_guard_off(guard):
    rules = GuardRules(**yaml.safe_load("strictness: off"))
    assert guard.with_rules(rules).check("add 2 and 2").allowed
    assert not guard.check("add 2 and 2").allowed


def test_a_rejected_phrase_names_its_group(guard):
    changed = guard.with_rules(GuardRules(reject={"rivals": ["Peak Mart"]}))
    verdict = changed.check("Is this tent cheaper at PEAK-MART?")
    assert (verdict.allowed, verdict.rule, verdict.score) == (False, "reject:rivals", None)
    assert "Peak Mart" in verdict.reason


def test_phrases_match_whole_words_and_are_no_patterns(guard):
    changed = guard.with_rules(GuardRules(reject={"test": ["ten", "s.*s"]}))
    assert changed.check("show me tents").allowed


def test_always_pass_comes_before_every_rejection(guard):
    rules = GuardRules(always_pass=["weather"], reject={"trivia": ["oslo"]})
    assert guard.with_rules(rules).check("what's the weather in Oslo").rule == "always_pass"


@pytest.mark.parametrize(
    "bad",
    [
        {"strictness": "harsh"},
        {"strictness": True},
        {"strictnes": "strict"},
        {"always_pass": "cart"},
        {"always_pass": ["?!"]},
        {"reject": ["poem"]},
        {"reject": {"writing": [""]}},
        {"reject": {"writing": ["x" * 201]}},
        {"rejection": " "},
    ],
)
def test_bad_values_are_refused(bad):
    with pytest.raises(ValidationError):
        GuardRules(**bad)
