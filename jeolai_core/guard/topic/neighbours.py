"""A nearest-neighbour vote over the mean embeddings of known messages, called landmarks.

The classifier's regression is linear, and overconfident far from its training data. This vote is
local, so the two make different mistakes.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

STEPS = 64
"""A coordinate is kept as a whole number of 64ths, which compresses well."""

_BANDWIDTH = 0.05
"""A landmark that is this much less similar has about a third of the weight."""
_BASELINE = 0.4
"""Every kind gets one vote at this similarity, so a message far from all landmarks is a tie."""


@dataclass(frozen=True)
class Neighbours:
    landmarks: NDArray[np.int8]
    """Each row is the mean embedding of a few like messages of one kind."""
    kinds: NDArray[np.int8]
    """The classifier's column for each landmark. Every kind has at least one."""

    @cached_property
    def _directions(self) -> NDArray[np.float32]:
        rows = self.landmarks.astype(np.float32)
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        return rows

    def votes(self, embedding: NDArray[np.float32]) -> NDArray[np.float64]:
        """The logarithm of each kind's vote."""
        # Unlike `@`, einsum starts no pool of threads, which would cost more than the sums.
        similarity = np.einsum("ij,j->i", self._directions, embedding)
        votes = np.bincount(self.kinds, np.exp((similarity - _BASELINE) / _BANDWIDTH))
        return np.log1p(votes, dtype=np.float64)
