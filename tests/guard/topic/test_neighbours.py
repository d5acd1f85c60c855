import numpy as np

from jeolai_core.guard.topic.neighbours import STEPS, Neighbours

AXES = np.eye(3, dtype=np.float32)
TWO_KINDS = Neighbours((AXES[:2] * STEPS).astype(np.int8), np.array([0, 1], dtype=np.int8))


def test_the_nearest_landmark_wins():
    assert [TWO_KINDS.votes(axis).argmax() for axis in AXES[:2]] == [0, 1]


def test_far_from_every_landmark_there_is_no_opinion():
    assert np.allclose(TWO_KINDS.votes(AXES[2]), 0, atol=0.01)
