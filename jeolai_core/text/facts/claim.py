"""What a fact asserts, in a form that can contradict another."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["size", "liking", "detail", "policy"]


@dataclass(frozen=True, slots=True)
class Claim:
    """An answer to a question that has one answer at a time, such as whose size in what."""

    kind: Kind
    topic: str
    """The garment, the thing that is liked, the personal detail, or the policy's subject."""
    value: str
    scope: frozenset[str] = frozenset()
    """What narrows the topic: a brand, `express`, any word that is not understood."""
    measure: str = ""
    """A size's system, such as `eu`, a policy's side, such as `time`, `allergy` or `region`."""
    denied: bool = False
    """It says only that `value` is not the answer: "I no longer live in Hue"."""
    whose: str = ""
    """Empty for the user."""
    is_update: bool = field(default=False, compare=False)
    """It is said to be a change: "my boot size is 10 now"."""
    is_addition: bool = field(default=False, compare=False)
    """It is said to hold beside another answer: "I also wear a 10"."""
    thing: str = field(default="", compare=False)
    """What is liked or disliked, in the person's own words."""
