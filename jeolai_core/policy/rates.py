"""How often one person may do what costs them nothing. Each limit is far above real use."""

from jeolai_core.base.errors import RateLimited
from jeolai_core.policy.schema import Policy
from jeolai_core.store import Store

ACTIONS_PER_MESSAGE = 4
FEWEST_ACTIONS = 240
EXPORTS_PER_MINUTE = 10
ERASURES_PER_MINUTE = 3
DELETIONS_PER_MINUTE = 30
"""Of facts. A deletion, like an erasure, rebuilds a SQLite file while other writes wait."""


def count(store: Store, key: str, per_minute: int, what: str) -> None:
    """Count one more, or raise `RateLimited`. Erasure must know a key that ends in an actor."""
    with store.db.syncing(False), store.db.together(f"rate/{key}"):
        if not store.attempts.allow(key, per_minute):
            raise RateLimited(f"More than {per_minute} {what} in a minute. Wait a moment.")


def actions_per_minute(policy: Policy) -> int:
    return max(FEWEST_ACTIONS, ACTIONS_PER_MESSAGE * policy.limits.messages_per_minute)


def count_action(store: Store, policy: Policy, actor: str) -> None:
    """A press of a button, a move of the slider, or another change that is no message."""
    count(store, f"actions/{actor}", actions_per_minute(policy), "actions")
