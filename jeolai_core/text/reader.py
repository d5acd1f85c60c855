"""`read`, the one way by which a message's words are read."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from jeolai_core.text.clauses import Clause, clauses_of
from jeolai_core.text.spans import Span, spans_of
from jeolai_core.text.tokens import Token, tokens_of

LONGEST_CACHED = 2_000


@dataclass(frozen=True)
class Reading:
    """Each part is worked out when it is first asked for."""

    text: str
    currency: str

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        return tuple(tokens_of(self.text))

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The words of the tokens, with no signs."""
        return tuple(each.word for each in self.tokens if each.is_word)

    @cached_property
    def spans(self) -> tuple[Span, ...]:
        return tuple(spans_of(self.text, self.tokens, self.currency))

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        return tuple(clauses_of(self.text, self.tokens, self.spans))


def read(message: str, currency: str = "USD") -> Reading:
    """The shop's currency settles what `RM 50` or `8.500` is."""
    return (_cached if len(message) <= LONGEST_CACHED else Reading)(message, currency)


_cached = lru_cache(maxsize=512)(Reading)
"""The guard, consent, memory and each step of the planner read the same message."""
