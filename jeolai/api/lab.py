"""What-if replay. It calls no model and writes nothing, so it needs no idempotency key."""

from typing import Annotated, Any

from fastapi import Body

from jeolai.api.requests import App, By, signed_router
from jeolai_core.workshop.lab import Replay

router = signed_router("lab")
Overrides = Annotated[
    dict[str, Any] | None,
    Body(
        description="Any keys of policy.yaml, and `budget_cap`, `prices` and `sliders`.",
        examples=[{"budget_cap": 0.01, "guard": {"strictness": "strict"}}],
    ),
]


@router.post("/replay/{session_id}")
def replay(session_id: str, app: App, by: By, overrides: Overrides = None) -> Replay:
    """The session's turns as they would have gone under other rules."""
    return app.lab.replay(by, session_id, overrides)


@router.post("/room/replay")
def replay_room(app: App, by: By, overrides: Overrides = None) -> Replay:
    """Every session of this workshop together, sharing their budgets. For the instructor."""
    return app.lab.replay(by, None, overrides)
