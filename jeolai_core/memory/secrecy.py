"""Whether a fact would store a secret, or what masking left of one."""

from itertools import pairwise

from jeolai_core.guard.secrets.masking import LABELS, find_secrets
from jeolai_core.text import read

_MASKS = [[token.word for token in read(label).tokens] for label in LABELS.values()]
_MASK_ENDS = {(*mask[:2],) for mask in _MASKS} | {(*mask[-2:],) for mask in _MASKS}
"""`[card` and `number]`: a mask that was cut keeps one of its brackets."""


def holds_secret(fact: str) -> bool:
    reading = read(fact)
    pairs = pairwise(token.word for token in reading.tokens)
    is_bare_mask = any(list(reading.words) == mask[1:-1] for mask in _MASKS)
    return is_bare_mask or not _MASK_ENDS.isdisjoint(pairs) or bool(find_secrets(fact))
