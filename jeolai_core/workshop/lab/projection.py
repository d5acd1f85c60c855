"""What each control is worth: the same sessions replayed without it."""

from dataclasses import replace

from pydantic import Field

from jeolai_core.base.messages import Json
from jeolai_core.base.records import Record, Spend
from jeolai_core.base.spend import SCOPES
from jeolai_core.base.terms import TIERS
from jeolai_core.base.yaml_file import merged
from jeolai_core.policy.schema import MAX_DOLLARS, Policy
from jeolai_core.workshop.lab.overrides import Overrides
from jeolai_core.workshop.lab.replay import Recording

SESSIONS = 1000


class Projection(Record):
    scenario: str
    cost: Spend = Field(serialization_alias="cost_usd")
    """Of 1,000 sessions like these."""
    exact: bool


def project(recording: Recording, overrides: Overrides) -> list[Projection]:
    projections = []
    for scenario, changes in _scenarios(overrides.over(recording.config).policy).items():
        # With no budget there is no share for a slider to keep.
        sliders = "dollars" if "budgets" in changes else overrides.sliders
        policy = merged(overrides.policy, changes)
        replay = recording.replay(replace(overrides, policy=policy, sliders=sliders))
        cost = replay.cost * SESSIONS // max(1, replay.sessions)
        projections.append(Projection(scenario=scenario, cost=cost, exact=replay.cost_exact))
    return projections


def _scenarios(policy: Policy) -> dict[str, Json]:
    def every_tier(**rules: object) -> Json:
        return {"tiers": dict.fromkeys(TIERS, rules)}

    guard = {"guard": {"strictness": "off"}}
    budgets = {"budgets": dict.fromkeys(SCOPES) | {"session": MAX_DOLLARS}}
    results = policy.tiers.normal.search_results
    return {
        "With every control": {},
        "Without the guard": guard,
        "Without the model downgrade": every_tier(capable_model=True),
        "Without the lower result cap": every_tier(search_results=results),
        "Without budgets": budgets,
        "Without any of them": guard
        | budgets
        | every_tier(capable_model=True, search_results=results),
    }
