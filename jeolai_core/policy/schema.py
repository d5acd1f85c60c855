"""The shape of policy.yaml. Its default values are in the shipped file, not here."""

import codecs
import hashlib
import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import available_timezones

from babel.numbers import is_currency
from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from jeolai_core.base.clock import Clock
from jeolai_core.base.files import File
from jeolai_core.base.settings import shipped
from jeolai_core.base.terms import TIERS, Role, Tier
from jeolai_core.base.yaml_file import AnyCase, Section, is_stored, lower_case, read_yaml
from jeolai_core.guard.topic import GuardRules
from jeolai_core.policy.thinking import DEFAULT, Thinking, ThinkingSetting
from jeolai_core.policy.tool_rules.rule import RuleList

Transport = Literal["http", "sse"]
MAX_DOLLARS = 1_000_000
NAME_CHARACTERS = 64
"""The longest name of a tool that both providers accept."""


def _without_sign(value: object) -> object:
    """People type `$0.25` and `70%`."""
    return value.strip(" $%") if isinstance(value, str) else value


def _some_money(cap: Decimal) -> Decimal:
    if cap < Decimal("0.000001"):
        raise ValueError("a budget must be at least $0.000001")
    return cap


def _unless_off(value: object) -> object:
    """YAML reads a bare `off` as false, and `on` as true."""
    if value is True:
        raise ValueError("give a figure, or off")
    return None if value is False or lower_case(value) == "off" else value


Dollars = Annotated[Decimal, BeforeValidator(_without_sign), Field(ge=0, le=MAX_DOLLARS)]
Cap = Annotated[Dollars, AfterValidator(_some_money)]
Percent = Annotated[Decimal, BeforeValidator(_without_sign), Field(ge=0, le=100)]
CapOrOff = Annotated[Cap | None, BeforeValidator(_unless_off)]
Quota = Annotated[Annotated[int, Field(ge=1, le=10**12)] | None, BeforeValidator(_unless_off)]
Days = Annotated[Annotated[int, Field(ge=1, le=36_500)] | None, BeforeValidator(_unless_off)]


class Budgets(Section):
    session: Cap
    attendee: CapOrOff
    room: CapOrOff
    tenant_daily: CapOrOff = None
    tenant_monthly: CapOrOff = None
    actor_daily: CapOrOff = None
    actor_monthly: CapOrOff = None


class Quotas(Section):
    tenant_daily: Quota = None
    tenant_monthly: Quota = None
    actor_daily: Quota = None
    actor_monthly: Quota = None


class TierRules(Section):
    from_percent: Percent
    search_results: int = Field(ge=1, le=50)
    capable_model: bool
    needs_approval: bool
    web_search: bool


class Tiers(Section):
    normal: TierRules
    downgraded: TierRules
    gated: TierRules
    exhausted: TierRules

    def __getitem__(self, tier: Tier) -> TierRules:
        rules: TierRules = getattr(self, tier)
        return rules

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        starts = [self[tier].from_percent for tier in TIERS]
        if starts[0] != 0 or starts != sorted(starts):
            raise ValueError("from_percent must be 0 for normal and must not fall from there on")
        return self


class Models(Section):
    economy: str
    capable: str
    max_output_tokens: int = Field(ge=1, le=1_000_000)
    min_output_tokens: int = Field(ge=1)
    thinking_tokens: int = Field(ge=0, le=1_000_000)
    thinking: ThinkingSetting
    timeout_seconds: float = Field(gt=0, le=600)
    retries: int = Field(ge=0, le=10)
    concurrent_calls: int = Field(ge=1, le=1000)

    @model_validator(mode="after")
    def _floor_under_cap(self) -> Self:
        if self.min_output_tokens > self.max_output_tokens:
            raise ValueError("min_output_tokens is above max_output_tokens")
        return self

    def thinking_for(self, model: str) -> Thinking:
        if isinstance(self.thinking, dict):
            return self.thinking.get(model, self.thinking.get(DEFAULT))
        return self.thinking

    def output_needed(self, model: str) -> int:
        """Thinking shares the output cap. Even `minimal` is no promise of none."""
        thinking = 0 if self.thinking_for(model) == 0 else self.thinking_tokens
        return min(self.min_output_tokens + thinking, self.max_output_tokens)


class Limits(Section):
    steps: int = Field(ge=1, le=50)
    history_messages: int = Field(ge=1, le=1000)
    message_characters: int = Field(ge=1, le=100_000)
    messages_per_minute: int = Field(ge=1)
    joins_per_minute: int = Field(ge=1)
    item_quantity: int = Field(ge=1, le=10_000)
    approval_minutes: float = Field(gt=0, le=525_600)
    result_characters: int = Field(ge=1000, le=1_000_000)
    outside_seconds: float = Field(gt=0, le=600)


def _matching(pattern: str, advice: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(advice)
        return text

    return AfterValidator(check)


ServerName = Annotated[
    str,
    Field(max_length=24),
    _matching(r"[a-z][a-z0-9]*([_-][a-z0-9]+)*", "name it in lower case, such as parcels"),
]
ServerUrl = Annotated[
    str,
    _matching(r"https?://[^\s/?#@]+([/?]\S*)?", "give an http or https address with no password"),
]
Host = Annotated[
    str,
    AnyCase,
    _matching(r"([a-z0-9_.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?", "give a host, or host:port"),
]
Variable = Annotated[
    str, _matching(r"[A-Z_][A-Z0-9_]*", "give the name of an environment variable, in capitals")
]


class McpServer(Section):
    url: ServerUrl
    transport: Annotated[Transport, AnyCase] = "http"
    token_env: Variable | None = None
    tools: tuple[str, ...]
    read_only: tuple[str, ...] = ()
    roles: tuple[Role, ...] = ("buyer",)
    timeout_seconds: float | None = Field(None, gt=0, le=600)

    @model_validator(mode="after")
    def _read_only_are_listed(self) -> Self:
        if unlisted := [name for name in self.read_only if name not in self.tools]:
            raise ValueError(f"{unlisted[0]} is under read_only but not under tools")
        return self


def offered_name(server: str, tool: str) -> str:
    """`server__tool`. A name that had to be changed ends in a hash, so no two can meet."""
    whole = f"{server}__{tool}"
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", whole)[:NAME_CHARACTERS]
    if plain == whole:
        return whole
    return f"{plain[: NAME_CHARACTERS - 9]}_{hashlib.sha256(tool.encode()).hexdigest()[:8]}"


class Mcp(Section):
    allowed_hosts: tuple[Host, ...]
    servers: dict[ServerName, McpServer]

    @property
    def is_on(self) -> bool:
        return bool(self.servers or self.allowed_hosts)


def _known_currency(code: str, info: ValidationInfo) -> str:
    if not (is_currency(code.upper()) or is_stored(info)):
        raise ValueError("give a currency's ISO 4217 code, such as USD or JPY")
    return code.upper()


def _known_timezone(name: str) -> str:
    known = {each.lower(): each for each in available_timezones() - {"localtime", "Factory"}}
    if name.lower() not in known:
        raise ValueError("give a time zone's IANA name, such as Asia/Tokyo or UTC")
    return known[name.lower()]


class ShopTerms(Section):
    name: str = Field(min_length=1, max_length=80)
    currency: Annotated[str, AfterValidator(_known_currency)]
    timezone: Annotated[str, AfterValidator(_known_timezone)] | None = None
    """None is the server's."""
    contact: str | None = Field(None, max_length=500)
    """How a shopper reaches a person."""
    policies: dict[str, str]

    def today(self, clock: Clock) -> date:
        return clock.local(self.timezone).date()


Meaning = Literal[
    "name", "sku", "price", "sale_price", "sale_starts", "sale_ends", "discount_percent",
    "discount_amount", "currency", "inventory", "availability", "sold_out", "status", "hidden",
    "group", "sizes", "colors", "variant", "category", "subcategory", "brand", "gender",
    "description", "attributes", "use_cases", "aliases", "image", "url",
]  # fmt: skip
_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape")


def known_encoding(name: str) -> str:
    with suppress(LookupError, ValueError):
        if "a".encode(name) and codecs.lookup(name).name not in _NOT_FOR_FILES:
            return name
    raise ValueError("give the name of a text encoding, such as cp1251 or shift_jis")


class CatalogMapping(Section):
    """What the shop says about its catalog file. It goes before what the titles suggest."""

    columns: dict[Meaning, str] = Field(default_factory=dict)
    """The title of the column that has each meaning."""
    ignore: tuple[str, ...] = ()
    encoding: Annotated[str, AfterValidator(known_encoding)] | None = None


NO_MAPPING = CatalogMapping()


class Policy(Section):
    budgets: Budgets
    quotas: Quotas
    tiers: Tiers
    when_exhausted: Annotated[Literal["offline", "refuse"], AnyCase]
    self_service: bool
    retention_days: Days = None
    """A chat that has been idle for this long is erased. None keeps every chat."""
    models: Models
    limits: Limits
    tools: dict[Role, tuple[str, ...]]
    rules: RuleList = ()
    mcp: Mcp
    shop: ShopTerms
    catalog: CatalogMapping = NO_MAPPING
    guard: GuardRules


def read_policy(source: Path | File) -> Policy:
    return read_yaml(source, Policy, defaults=shipped("policy.yaml"))
