"""The values that JeolAI hands to its callers.

In Python, goods are in a currency's smallest unit, model spend is in nano-dollars and time is
seconds since 1970. As JSON they are whole currency units, dollars and ISO 8601.
"""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    field_serializer,
    model_serializer,
)
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import to_json

from jeolai_core.base.messages import Action
from jeolai_core.base.money import Minor, Nanos, from_minor, from_nanos, price_text
from jeolai_core.base.terms import Category, Role, Tier


def iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds")


Spend = Annotated[Nanos, PlainSerializer(from_nanos, when_used="json")]
Moment = Annotated[float, PlainSerializer(iso, when_used="json")]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    def as_json(self) -> dict[str, Any]:
        """As the HTTP API shows it."""
        return self.model_dump(mode="json", by_alias=True)


class Priced(Record):
    """A record with amounts for goods."""

    decimals: SkipJsonSchema[int] = 2
    """Of its amounts: with 2, 1999 is 19.99. A record that was stored without it has hundredths."""

    @field_serializer(
        *("price", "unit_price", "line_total", "subtotal", "discount", "total"),
        when_used="json",
        check_fields=False,
    )
    def in_units(self, amount: Minor) -> float:
        """One of this record's amounts in whole currency units."""
        return from_minor(amount, self.decimals)

    # A return type would take the place of the fields in the OpenAPI schema.
    @model_serializer(mode="wrap")
    def _dump(self, dump: SerializerFunctionWrapHandler, info: SerializationInfo):  # type: ignore[no-untyped-def]
        fields = dump(self)
        if info.mode_is_json():
            fields.pop("decimals", None)
        return fields


def line_name(name: str, size: str | None, option: str | None) -> str:
    """Such as `Rain Shell (M, blue)`."""
    variant = ", ".join(filter(None, [size, option]))
    return f"{name} ({variant})" if variant else name


class CartItem(Priced):
    sku: str
    variant_id: str | None = None
    """None on a line that was stored without it."""
    name: str
    size: str | None
    option: str | None
    quantity: int
    unit_price: Minor
    discount: Minor
    promotion: str | None
    line_total: Minor

    @property
    def label(self) -> str:
        return f"{self.quantity} × {line_name(self.name, self.size, self.option)}"


class Cart(Priced):
    items: list[CartItem]
    subtotal: Minor
    discount: Minor
    total: Minor
    currency: str

    def price_text(self, amount: Minor) -> str:
        """One of the amounts of this cart or its items, as a shopper reads it."""
        return price_text(self.in_units(amount), self.currency)

    def receipt(self) -> list[str]:
        """A line of text for each item, and one for the total."""
        price, lines = self.price_text, []
        for item in self.items:
            line = f"{item.label} at {price(item.unit_price)}"
            if item.discount:
                line += f", less {price(item.discount)} ({item.promotion})"
            if item.line_total != item.unit_price:
                line += f": {price(item.line_total)}"
            lines.append(line)
        return [*lines, f"Total: {price(self.total)}"]


class Order(Cart):
    id: str
    session_id: str
    status: str
    approval_id: str | None
    created_at: Moment
    shop_order_id: str | None = None
    """What the shop's own system calls it."""
    payment_url: str | None = None

    @property
    def number(self) -> str:
        """What the shopper knows it by."""
        return self.shop_order_id or self.id

    @property
    def notice(self) -> str:
        """What code tells the shopper, in the chat and among a turn's actions."""
        number, total = self.number, self.price_text(self.total)
        if self.payment_url:
            return f"Order {number} for {total} awaits payment at {self.payment_url}"
        return f"Order {number} placed for {total}."

    def without_link(self) -> dict[str, Any]:
        """For a model, which could garble a payment link, and for the audit, which is kept."""
        return self.as_json() | {"payment_url": None}


class Ruling(Record):
    """What one of the policy's rules said of a call."""

    name: str
    then: Literal["hold", "deny"]
    why: str
    saw: dict[str, Any]
    """The values that its condition read, by how they are written there."""
    error: str | None = None
    """Why the condition could not be evaluated. Such a rule denies."""

    @property
    def evidence(self) -> str:
        """Such as `cart.total = 584`."""
        seen = [f"{name} = {to_json(value).decode()}" for name, value in self.saw.items()]
        return "; ".join([self.error, *seen] if self.error else seen)

    @property
    def note(self) -> str:
        """For the trace."""
        verb = "holds" if self.then == "hold" else "denies"
        evidence = f" ({self.evidence})" if self.evidence else ""
        return f"The rule {self.name} {verb} it. {self.why}{evidence}"


ApprovalStatus = Literal["pending", "approved", "denied", "expired", "stale", "withdrawn"]


class _Held(Record):
    id: str
    session_id: str
    actor_id: str
    status: ApprovalStatus
    reason: str
    """Why it was held."""
    rule: str | None = Field(None, exclude_if=lambda rule: rule is None)
    """The name of the rule that held it, if one did."""
    fingerprint: str
    """A hash of exactly what is asked for. An approval covers nothing else."""
    for_instructor: bool
    created_at: Moment
    expires_at: Moment
    decided_by: str | None = None
    note: str | None = None


class Approval(_Held):
    """A checkout, held for a decision. Its fingerprint covers lines, prices and discounts."""

    cart: Cart


class ToolApproval(_Held):
    """A tool call, held for a decision. Its fingerprint covers server, tool and arguments."""

    tool: str
    arguments: dict[str, Any]
    role: Role
    result: dict[str, Any] | None = None
    """What the call gave, once it has run."""


InstallStatus = Literal["pending", "installed", "denied", "removed"]


class Install(Record):
    """An MCP server that someone asked for in chat."""

    id: str
    url: str
    name: str
    status: InstallStatus
    session_id: str
    actor_id: str
    roles: list[Role]
    tools: list[str] = Field(default_factory=list)
    """Those that the instructor picked."""
    created_at: Moment


Held = Approval | ToolApproval | Install
"""All that can wait for a person's decision."""


class Outcome(Record):
    """What came of a checkout, or of a decision on a checkout or a tool call."""

    status: Literal["placed", "pending_approval", "approved", "denied"]
    order: Order | None = None
    approval: Approval | ToolApproval | None = None


class Offer(Priced):
    """A variant with today's stock. None means that stock is not tracked."""

    id: str
    size: str | None
    option: str | None
    price: Minor
    stock: int | None


class Listing(Priced):
    sku: str
    name: str
    brand: str
    category: str
    subcategory: str
    gender: str
    price: Minor
    attributes: list[str]
    description: str
    image: str | None
    url: str | None
    variants: list[Offer]


class ProductCard(Listing):
    """A product that goes with a reply."""

    promotion: str | None
    """The code of the one that the cart would apply, or else of one that is aimed at it."""
    discount: Minor
    """What that takes off `price` when one unit is bought alone."""


class BudgetStatus(Record):
    session_id: str
    spent: Spend = Field(serialization_alias="dollars_spent")
    real_spent: Spend = Field(serialization_alias="real_dollars_spent")
    budget_cap: Spend
    remaining: Spend
    percent_used: float
    tier: Tier
    reason: str
    floor: Spend
    """What the instructor set. The attendee's slider stops there."""
    attendee_spent: Spend
    attendee_cap: Spend


StepType = Literal[
    "request",
    "guard",
    "policy",
    "reserve",
    "model",
    "tool",
    "charge",
    "memory",
    "grounding",
    "reply",
    "error",
    "approval",
    "order",
    "slider",
]


Control = Literal[
    "secrets",
    "guard",
    "tier",
    "budget",
    "quota",
    "output cap",
    "step limit",
    "allowlist",
    "arguments",
    "repeat check",
    "consent",
    "quantity limit",
    "rule",
    "approval",
    "reply check",
]
CallOutcome = Literal["done", "held", "asked", "refused", "repeated", "unknown"]
"""`held` awaits an approval, `asked` awaits the shopper's yes, and `unknown` may have run."""


class Step(Record):
    """One entry of a session's log. The trace, the chat and the summary are all read from it."""

    type: StepType
    label: str
    name: str | None = None
    arguments: Any = None
    result: Any = None
    input_tokens: int = 0
    output_tokens: int = 0
    cost: Spend = Field(0, serialization_alias="cost_usd")
    latency_ms: float = 0
    policy: str | None = None
    """The rule at work, and why."""
    rule: Ruling | None = None
    """The one of the policy's `rules` that held or denied a tool call."""
    own_tier: Tier | None = None
    """Where the person's own budgets stood. On a button, and in a turn once the tier is read."""
    turn: int = 0
    """0 for what happens between turns: a button, the slider, a decision."""
    timestamp: Moment = 0

    # The decision as data. It is stored with the step, and is no part of the HTTP API.
    control: Control | None = Field(None, exclude=True)
    """The control that stopped, held or limited something at this step."""
    outcome: CallOutcome | None = Field(None, exclude=True)
    """Of a tool call."""
    tier: Tier | None = Field(None, exclude=True)
    """The tier that a tool call was decided by, if the decision got as far as reading it."""
    args: dict[str, Any] | None = Field(None, exclude=True)
    """A tool call's arguments as rules read them, if the decision got as far as the rules."""


class TurnUsage(Record):
    input_tokens: int
    output_tokens: int
    cost: Spend = Field(serialization_alias="cost_usd")


class Answer(Record):
    session_id: str
    reply: str
    domain_allowed: bool
    model_used: str | None
    usage: TurnUsage
    budget: BudgetStatus
    requires_approval: bool
    approval: Approval | ToolApproval | None
    """The newest of those that are waiting."""
    needs_confirmation: bool
    """The reply ends with code's own question, and a yes places the order."""
    actions: list[Action]
    """What the turn changed, or was kept from changing, in code's words."""
    products: list[ProductCard]
    """The reply's cards, in their order."""
    cart: Cart | None
    """None for a role that has no cart."""
    order: Order | None
    """The one that this turn placed."""
    truncated: bool = False
    """The model reached its output cap before it had finished. The reply says so too."""
    notice: str | None = None
    """Why the model that was asked for did not answer, if its quota or credit is spent."""


class Utterance(Record):
    role: Literal["user", "assistant", "notice"]
    content: str
    kind: Literal["message", "rejected", "error", "approval", "order"]
    timestamp: Moment
    actions: list[Action] = Field(default_factory=list)


class Totals(Record):
    session_id: str
    message_count: int
    rejections: int
    duration_s: float
    input_tokens: int
    output_tokens: int
    total_tokens: int
    cost: Spend = Field(serialization_alias="cost_usd")
    model_calls: int
    tool_calls: int
    total_latency_ms: float
    tier: Tier


class Summary(Totals):
    history: list[Utterance]
    orders: list[Order]


class SessionInfo(Record):
    session_id: str
    actor_id: str
    role: Role
    message_count: int
    last_reply: str | None
    created_at: Moment
    active_at: Moment


class AuditEntry(Record):
    who: str
    action: str
    before: Any
    after: Any
    actor_id: str | None
    session_id: str | None
    timestamp: Moment


class Tenant(Record):
    name: str
    created_at: Moment
    revoked_at: Moment | None = None


TokenRole = Literal["client", "instructor", "reviewer"]


class Token(Record):
    """All that is kept of a token, besides its hash."""

    id: str
    tenant: str
    role: TokenRole
    holder: str
    created_at: Moment
    revoked_at: Moment | None = None


class Memory(Record):
    id: str
    fact: str
    category: Category
    role: Role
    actor_id: str
    created_at: Moment


class SupersededMemory(Memory):
    superseded_at: Moment
    superseded_by: str
    """The id of the fact that replaced it."""
