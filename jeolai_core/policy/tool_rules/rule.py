"""What a rule is, what it may read, and which rule decides a call."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, PlainSerializer
from pydantic_core import to_json

from jeolai_core.base.errors import Forbidden
from jeolai_core.base.messages import Json
from jeolai_core.base.plain import plain
from jeolai_core.base.records import Ruling
from jeolai_core.base.terms import Role, Tier
from jeolai_core.base.yaml_file import AnyCase, Section
from jeolai_core.policy.tool_rules.condition import Evaluation, Undecidable, condition_of
from jeolai_core.policy.tool_rules.look_back import tools_read

MOST_RULES = 100
MOST_CALLS = 5_000
"""In `calls`. With more, a rule that reads them cannot be evaluated."""
VALUE_CHARACTERS = 200
EVERY_TOOL = "*"


def _as_text(when: object) -> object:
    """YAML reads `when: true` as a truth value."""
    return str(when).lower() if isinstance(when, bool) else when


def _as_list(tool: object) -> object:
    return tool.split(",") if isinstance(tool, str) else tool


def _compiled(when: str) -> str:
    return condition_of(when).source


class Rule(Section):
    model_config = ConfigDict(str_strip_whitespace=True)

    name: str = Field(min_length=1, max_length=80)
    tool: Annotated[
        tuple[str, ...],
        BeforeValidator(_as_list),
        Field(min_length=1),
        PlainSerializer(lambda names: names[0] if len(names) == 1 else list(names)),
    ]
    when: Annotated[str, BeforeValidator(_as_text), AfterValidator(_compiled)]
    then: Annotated[Literal["hold", "deny"], AnyCase]
    why: str = Field(min_length=1, max_length=500)
    optional: bool = Field(False, exclude_if=lambda optional: not optional)
    """It may name tools that this shop lacks, so its names are not checked when it loads."""

    def covers(self, tool: str) -> bool:
        return tool in self.tool or EVERY_TOOL in self.tool


def _distinct(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    names = [rule.name for rule in rules]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"two rules are named {twice[0]}")
    return rules


def _listed(given: object) -> object:
    """A null is no rule. The count comes before any rule is compiled."""
    if not isinstance(given, list | tuple | None):
        raise ValueError("give a list, in which each rule starts with `- name:`")
    if given and len(given) > MOST_RULES:
        raise ValueError(f"give at most {MOST_RULES} rules")
    return given or ()


RuleList = Annotated[tuple[Rule, ...], BeforeValidator(_listed), AfterValidator(_distinct)]


@dataclass(frozen=True)
class Facts:
    """The variables of a condition. Those that take a query are read only if a rule names them."""

    tool: str
    args: Json
    role: Role
    actor: str
    tier: Callable[[], Tier]
    cart: Callable[[], Json]
    calls: Callable[[Collection[str] | None], Sequence[Json]]
    """Those of these tools, or of all."""

    def frozen(self) -> "Facts":
        """With all of them read now, so that other rules can judge the same call later."""
        tier, cart, calls = self.tier(), self.cart(), self.calls(None)
        return replace(
            self,
            tier=lambda: tier,
            cart=lambda: cart,
            calls=lambda tools: [each for each in calls if not tools or each["tool"] in tools],
        )


def judge(rules: Sequence[Rule], facts: Facts) -> Ruling | None:
    """The first rule that denies the call, or else the first that holds it."""
    if not (covering := [rule for rule in rules if rule.covers(facts.tool)]):
        return None
    evaluation, holding = Evaluation(_variables(facts, covering)), None
    for rule in covering:
        try:
            applies = evaluation.is_true(condition_of(rule.when))
        except Undecidable as problem:
            why = f"The rule {rule.name} could not be checked for this call."
            return _ruling(rule, evaluation, then="deny", why=why, error=str(problem))
        if applies and rule.then == "deny":
            return _ruling(rule, evaluation)
        holding = holding or (rule if applies else None)
    return _ruling(holding, evaluation) if holding else None


def denied_by(ruling: Ruling) -> Forbidden:
    return Forbidden(ruling.why, code="rule_denied", rule=ruling.name)


def _variables(facts: Facts, rules: Sequence[Rule]) -> dict[str, Callable[[], object]]:
    def calls() -> Sequence[Json]:
        read = [tools_read(condition_of(rule.when).tree, facts.tool) for rule in rules]
        tools = None if None in read else {tool for each in read for tool in each or ()}
        if len(found := facts.calls(tools)) > MOST_CALLS:
            raise Undecidable(f"the actor has made more than {MOST_CALLS:,} calls in a day")
        return found

    return {
        "tool": lambda: facts.tool,
        "args": lambda: facts.args,
        "role": lambda: facts.role,
        "actor": lambda: facts.actor,
        "tier": facts.tier,
        "cart": lambda: plain(facts.cart()),
        "calls": calls,
    }


def _ruling(rule: Rule, evaluation: Evaluation, **instead: object) -> Ruling:
    seen = evaluation.values_seen(condition_of(rule.when))
    saw = {written: _shortened(value) for written, value in seen.items()}
    fields = {"name": rule.name, "then": rule.then, "why": rule.why, "saw": saw}
    return Ruling.model_validate(fields | instead)


def _shortened(value: object) -> object:
    if len(to_json(value)) <= VALUE_CHARACTERS:
        return value
    return f"({len(value)} items)" if isinstance(value, list) else f"{value!s:.{VALUE_CHARACTERS}}…"
