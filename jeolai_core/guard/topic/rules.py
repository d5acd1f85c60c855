"""The `guard:` section of policy.yaml."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

Strictness = Literal["off", "lenient", "balanced", "strict"]


def _has_a_word(phrase: str) -> str:
    if not any(map(str.isalnum, phrase)):
        raise ValueError("a phrase needs at least one letter or digit")
    return phrase


Phrase = Annotated[str, Field(max_length=200), AfterValidator(_has_a_word)]
Phrases = Annotated[tuple[Phrase, ...], Field(max_length=1000)]


class GuardRules(BaseModel):
    """What a facilitator may change. Phrases match whole words, in any case."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    strictness: Strictness = "balanced"
    always_pass: Phrases = ()
    reject: Annotated[dict[Phrase, Phrases], Field(max_length=100)] = {}
    """Phrases by the name of their group, which the trace shows."""
    rejection: Annotated[str, Field(max_length=1000, pattern=r"\S")] = (
        "I can only help with this shop."
    )

    @field_validator("strictness", mode="before")
    @classmethod
    def _read_off(cls, value: object) -> object:
        # YAML reads a bare `off` as false.
        return "off" if value is False else value
