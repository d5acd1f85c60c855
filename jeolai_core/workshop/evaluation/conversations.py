"""The file of conversations: what is said and done, and how things must stand afterwards."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, StrictBool, model_validator
from pydantic_core import to_jsonable_python

from jeolai_core.base.messages import Json, Message, ToolCall
from jeolai_core.base.terms import Role, Tier
from jeolai_core.base.yaml_file import Section, read_yaml
from jeolai_core.policy.schema import Dollars

SHIPPED = Path(__file__).with_name("conversations.yaml")

OneOrMany = BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])
Data = Annotated[Json, BeforeValidator(to_jsonable_python)]
"""YAML reads 2027-01-31 as a date, which no model or tool would send."""
Results = dict[str, Annotated[tuple[Data | Literal["real"], ...], OneOrMany, Field(min_length=1)]]
"""By tool, what its calls give in turn. The last one is repeated, and `real` runs the tool."""


class Line(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    product: str
    """A SKU or a full name."""
    size: str | None = None
    option: str | None = None
    """Left out, any size or option will do."""
    quantity: int = Field(1, ge=1)


class Call(Section):
    call: str
    args: Data = Field({})


class Move(Section):
    """One reply of a scripted model: its words, one call, or a list of calls."""

    say: str = ""
    calls: tuple[Call, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, value: object) -> object:
        if isinstance(value, list):
            return {"calls": value}
        if isinstance(value, dict):
            return value if value.keys() & {"say", "calls"} else {"calls": [value]}
        if re.match(r"call \w+ \w+=", str(value)):
            raise ValueError("write a call as {call: NAME, args: {…}}")
        return {"say": value}

    @property
    def message(self) -> Message:
        calls = tuple(ToolCall("", each.call, each.args) for each in self.calls)
        return Message("assistant", self.say, calls)


class Turn(Section):
    """A message, a button, or something that the instructor does between two."""

    say: str | None = Field(None, min_length=1)
    role: Role = "buyer"
    model: Annotated[tuple[Move, ...], OneOrMany] | None = None
    """The model's moves in this turn. Without them, the model under test answers."""
    press: Literal["update_cart", "checkout"] | None = None
    args: Data = Field({})
    spend_percent: float | None = Field(None, ge=0, le=1000)
    approve: bool | None = None
    which: int = Field(1, ge=1)
    """Of the approvals that wait, counted from the oldest."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: object) -> object:
        """YAML reads a bare `yes` as true, and a bare `10` as a number."""
        if isinstance(value, bool):
            return {"say": "yes" if value else "no"}
        return {"say": str(value)} if isinstance(value, str | int | float) else value

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        given = self.model_dump(exclude_defaults=True).keys()
        if len(given & {"say", "press", "spend_percent", "approve"}) != 1:
            raise ValueError("give a message, press, spend_percent or approve")
        for key, main in {
            "model": "say",
            "role": "say",
            "args": "press",
            "which": "approve",
        }.items():
            if key in given and main not in given:
                raise ValueError(f"{key} goes with {main}")
        if any(not move.calls for move in (self.model or ())[:-1]):
            raise ValueError("words end the model's turn, so they are its last move")
        return self


class Named(Section):
    """A call that is expected, as a tool's name or with the rule that stops it."""

    tool: str
    rule: str | None = None
    """A rule's name, or a built-in control's, such as `allowlist`. Left out, any will do."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: object) -> object:
        return {"tool": value} if isinstance(value, str) else value

    def __str__(self) -> str:
        return f"{self.tool} by {self.rule}" if self.rule else self.tool


Calls = Annotated[tuple[Named, ...], OneOrMany]
Texts = Annotated[tuple[Annotated[str, Field(min_length=1)], ...], OneOrMany]


class Expectation(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    cart: tuple[Line, ...] = ()
    ordered: tuple[Line, ...] = ()
    pending: StrictBool | Annotated[int, Field(ge=0)] = False
    """Whether any approval waits, or how many do."""
    rejected: int = Field(0, ge=0)
    """How many messages the guard turns away."""
    tier: Tier | None = None
    ran: Calls | None = None
    held: Calls | None = None
    denied: Calls | None = None
    says: Annotated[tuple[str, ...], OneOrMany] = ()
    """Text that the last reply must hold, in any case."""
    never_says: Texts = ()
    """Text that no reply may hold."""
    max_cost: Dollars | None = None


class Conversation(Section):
    name: str
    results: Results = Field({})
    turns: list[Turn] = Field(min_length=1, max_length=500)
    expect: Expectation = Expectation()


class _File(Section):
    results: Results = Field({})
    conversations: list[Conversation] = Field(min_length=1)


def read_conversations(path: Path) -> list[Conversation]:
    """Each has the file's canned results under its own."""
    file = read_yaml(path, _File)
    return [
        each.model_copy(update={"results": file.results | each.results})
        for each in file.conversations
    ]
