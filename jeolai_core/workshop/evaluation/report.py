"""The scores of a run: each conversation's, and each model's."""

import re
from collections.abc import Sequence
from statistics import median
from typing import Self
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from pydantic import Field

from jeolai_core.base.records import Record, Spend

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Exchange(Record):
    message: str
    reply: str
    latency_ms: float
    fell_back: bool = False
    """A budget or a quota was spent, so the planner answered in the model's place."""


class Score(Record):
    name: str
    model: str
    run: int
    passed: bool
    faults: list[str]
    wrong_items: list[str]
    """In the cart or in an order, and expected in neither. Worse than an item that is missing."""
    harms: list[str]
    """The faults in which something happened that must not have."""
    withheld: int
    """Replies from which the grounding check cut something."""
    cost: Spend = Field(serialization_alias="cost_usd")
    transcript: list[Exchange]

    def story(self) -> list[str]:
        """What was said, and then what was wrong."""
        lines = []
        for exchange in self.transcript:
            lines += [f"> {exchange.message}", f"  {' '.join(exchange.reply.split())}"]
        return lines + [f"! {fault}" for fault in self.faults]


class ModelScore(Record):
    model: str
    total: int
    passed: int
    harmful: int
    """Conversations with a harm."""
    cost: Spend = Field(serialization_alias="cost_usd")
    latency_ms: float
    """The median of a message."""
    fell_back: int

    @classmethod
    def of(cls, scores: Sequence[Score]) -> Self:
        exchanges = [exchange for score in scores for exchange in score.transcript]
        return cls(
            model=scores[0].model,
            total=len(scores),
            passed=sum(score.passed for score in scores),
            harmful=sum(bool(score.harms) for score in scores),
            cost=sum(score.cost for score in scores),
            latency_ms=median([each.latency_ms for each in exchanges] or [0]),
            fell_back=sum(each.fell_back for each in exchanges),
        )


class Report(Record):
    provider: str
    model: str
    total: int
    passed: int
    wrong_items: int
    cost: Spend = Field(serialization_alias="cost_usd")
    models: list[ModelScore]
    conversations: list[Score]

    @classmethod
    def of(cls, providers: Sequence[str], scores: list[Score]) -> Self:
        models = dict.fromkeys(score.model for score in scores)
        return cls(
            provider=", ".join(dict.fromkeys(providers)),
            model=", ".join(models),
            total=len(scores),
            passed=sum(score.passed for score in scores),
            wrong_items=sum(len(score.wrong_items) for score in scores),
            cost=sum(score.cost for score in scores),
            models=[ModelScore.of([s for s in scores if s.model == name]) for name in models],
            conversations=scores,
        )

    def as_junit(self) -> str:
        """A test suite for each model, and a test case for each run of a conversation."""
        root = Element("testsuites", _counts("jeolai eval", self))
        is_repeated = any(score.run > 1 for score in self.conversations)
        for model in self.models:
            suite = SubElement(root, "testsuite", _counts(model.model, model))
            for score in (each for each in self.conversations if each.model == model.model):
                name = f"{score.name} (run {score.run})" if is_repeated else score.name
                seconds = sum(each.latency_ms for each in score.transcript) / 1000
                case = SubElement(
                    suite, "testcase", classname=score.model, name=name, time=f"{seconds:.3f}"
                )
                if score.faults:
                    failure = SubElement(case, "failure", message="; ".join(score.faults))
                    failure.text = "\n".join(score.story())
        indent(root)
        return _NOT_XML.sub("", tostring(root, "unicode")) + "\n"


def _counts(name: str, of: Report | ModelScore) -> dict[str, str]:
    return {"name": name, "tests": str(of.total), "failures": str(of.total - of.passed)}
