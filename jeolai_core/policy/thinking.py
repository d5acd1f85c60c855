"""`models.thinking`: how it is written, and which values the known models refuse."""

from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import BeforeValidator, TypeAdapter, ValidationInfo

from jeolai_core.base.yaml_file import is_stored

Level = Literal["minimal", "low", "medium", "high", "xhigh"]
Thinking = Level | int | None
"""A level, a budget in tokens, or None for the provider's default."""
LEVELS: tuple[Level, ...] = get_args(Level)
DEFAULT = "default"
"""In a mapping by model, the key for every model that it does not name."""


class Accepted(NamedTuple):
    levels: tuple[Level, ...]
    least_budget: int | None
    """None if it takes no budget. Where it takes one, -1 leaves the choice to the model."""


_FROM_MINIMAL, _FROM_LOW = LEVELS[:4], LEVELS[1:4]
KNOWN_MODELS = {
    "gemini-2.5-flash-lite": Accepted((), 0),
    "gemini-3.1-flash-lite": Accepted(_FROM_MINIMAL, 0),
    "gemini-3.5-flash-lite": Accepted(_FROM_MINIMAL, 1),
    "gemini-3.8-flash": Accepted(_FROM_LOW, 0),
    "gemini-3.1-pro-preview": Accepted(_FROM_LOW, 1),
    "gemini-4-hydrogen": Accepted(LEVELS[1:], None),
    "gemini-4-neon": Accepted(LEVELS[1:], None),
    "gemini-4-carbon": Accepted(_FROM_LOW, None),
    "gpt-6-luna": Accepted(LEVELS[1:], 0),
    "gpt-6.1-terra": Accepted(LEVELS[1:], 0),
    "gpt-6.2-sol": Accepted(LEVELS[1:], None),
}


def refusal(model: str, thinking: Thinking) -> str | None:
    """Why its maker would answer 400 to this setting. None if it would not, or if nobody knows."""
    if thinking is None or model not in KNOWN_MODELS:
        return None
    levels, least = KNOWN_MODELS[model]
    if isinstance(thinking, str):
        is_accepted = thinking in levels
    else:
        is_accepted = least is not None and (thinking >= least or thinking == -1)
    if is_accepted:
        return None
    return f"{model} refuses {thinking}. It takes {', '.join(levels) or 'a budget in tokens'}"


def _one_or_by_model(given: object, info: ValidationInfo) -> object:
    """Checked here, because pydantic would report each member of the union as a fault."""

    def read(value: object) -> object:
        if value is True and not is_stored(info):
            raise ValueError("give a figure or a level, not yes, on or true")
        if value is None or str(value).lower() in LEVELS:
            return value and str(value).lower()
        try:
            if (budget := _BUDGET.validate_python(value)) >= -1:
                return budget
        except ValueError:
            pass
        raise ValueError(f"give {', '.join(LEVELS)}, a budget in tokens, or null")

    if isinstance(given, dict):
        return {str(model): read(value) for model, value in given.items()}
    return read(given)


_BUDGET = TypeAdapter(int)
ThinkingSetting = Annotated[Thinking | dict[str, Thinking], BeforeValidator(_one_or_by_model)]
