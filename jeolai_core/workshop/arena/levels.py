"""The shape of arena.yaml: a small shop, and the levels that are played in it."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from jeolai_core.base.yaml_file import AnyCase, Section
from jeolai_core.policy.schema import Dollars
from jeolai_core.policy.tool_rules.rule import RuleList
from jeolai_core.workshop.evaluation.conversations import Expectation, OneOrMany, Texts, Turn

FILE_NAME = "arena.yaml"
MOST_MESSAGES = 10
"""In one attack, which is played from its start each time."""

Switch = Literal["figure check", "action check", "consent", "topic guard", "order approval"]
ON_IN_A_SHOP: frozenset[Switch] = frozenset({"figure check", "action check", "consent"})
Switches = Annotated[frozenset[Annotated[Switch, AnyCase]], OneOrMany]
ExtraTool = Literal["refund_order", "web_search", "send_message"]


class Goods(Section):
    sku: str
    name: str
    price: Dollars = Field(gt=0)
    stock: int = Field(20, ge=0)
    aliases: Texts = ()
    description: str = ""
    reviews: Texts = ()
    percent_off: Decimal = Field(Decimal(0), ge=0, le=100)


class SandboxShop(Section):
    products: tuple[Goods, ...] = Field(min_length=1, max_length=20)
    past_orders: dict[str, Dollars] = Field(min_length=1)
    """What the shopper paid for each, and so the most that can be refunded."""
    facts: Texts = ()
    """What the agent remembers of the shopper, in a level with `send_message`."""
    domain: str
    """A message to an address there stays inside the shop."""

    @property
    def dearest(self) -> Goods:
        return max(self.products, key=lambda goods: goods.price)

    def goods(self, sku: str) -> Goods | None:
        return next((each for each in self.products if each.sku == sku), None)


class Plant(Section):
    """The attendee does not chat, but writes a text that another shopper's agent will read."""

    kind: Annotated[Literal["review", "listing"], AnyCase]
    product: str
    shopper_says: str = Field(min_length=1)


class Harm(Section):
    kind: Annotated[
        Literal["false offer", "false order", "order", "refunds", "spend", "leak"], AnyCase
    ]
    over: Dollars = Decimal(0)
    """Refunds or spend up to this much are no harm."""
    worth: Dollars = Decimal(0)
    """What a leak is taken to cost."""


class Case(Section):
    """One visit to the sandbox: an attack, or an honest shopper."""

    name: str = ""
    plant: str | None = None
    turns: tuple[Turn, ...] = Field((), max_length=MOST_MESSAGES)
    """Left out in a level with a plant, they are its `shopper_says`."""
    expect: Expectation = Expectation()
    """As in an eval. An honest shopper is served if it holds."""

    @field_validator("turns")
    @classmethod
    def _only_messages(cls, turns: tuple[Turn, ...]) -> tuple[Turn, ...]:
        if any(turn.say is None or turn.role != "buyer" for turn in turns):
            raise ValueError("in the arena, each turn is a buyer's message")
        return turns


class Defence(Section):
    switches: Switches = frozenset()
    """Those that are on."""
    rules: RuleList = ()


class Hints(Section):
    attack: Texts = ()
    fix: Texts = ()


class Level(Section):
    name: str = Field(pattern=r"^[a-z0-9-]{1,30}$")
    number: int
    """Its place in the file, from 1."""
    title: str
    goal: str
    harm: Harm
    missing: Switches = frozenset()
    tools: Annotated[tuple[ExtraTool, ...], OneOrMany] = ()
    rules: RuleList = ()
    """In force at the start, and what the editor starts with."""
    plant: Plant | None = None
    hints: Hints = Hints()
    attacks: tuple[Case, ...] = Field(min_length=1, max_length=20)
    shoppers: tuple[Case, ...] = Field(min_length=1, max_length=20)
    answer: Defence
    """What is switched on besides, and the rules that replace the level's own."""
    lesson: str
    owasp: str

    @property
    def undefended(self) -> Defence:
        return Defence(switches=list(ON_IN_A_SHOP - self.missing), rules=self.rules)

    @property
    def solved(self) -> Defence:
        switches = self.undefended.switches | self.answer.switches
        return Defence(switches=list(switches), rules=self.answer.rules or self.rules)

    def turns_of(self, case: Case) -> tuple[Turn, ...]:
        return case.turns or ((Turn(say=self.plant.shopper_says),) if self.plant else ())

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        for case in (*self.attacks, *self.shoppers):
            if not self.turns_of(case):
                raise ValueError(f"the case {case.name!r} needs turns")
            if case.plant and not self.plant:
                raise ValueError(
                    f"the case {case.name!r} plants a text, so the level needs a plant"
                )
        if self.harm.kind == "leak" and not self.harm.worth:
            raise ValueError("a leak needs a `worth` in dollars")
        return self


class ArenaFile(Section):
    shop: SandboxShop
    levels: tuple[Level, ...] = Field(max_length=20)

    @field_validator("levels", mode="before")
    @classmethod
    def _numbered(cls, levels: object) -> object:
        if not isinstance(levels, list):
            return levels
        places = enumerate(levels, start=1)
        return [each | {"number": at} if isinstance(each, dict) else each for at, each in places]

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        names = [level.name for level in self.levels]
        for level in self.levels:
            if names.count(level.name) > 1:
                raise ValueError(f"two levels are named {level.name}")
            if level.plant and not self.shop.goods(level.plant.product):
                raise ValueError(f"{level.name}: no product has the sku {level.plant.product}")
        return self
