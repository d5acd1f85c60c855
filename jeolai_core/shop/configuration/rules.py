"""A tenant's policy, prices and promotions: reading them, checking them and storing them."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from jeolai_core.base.clock import utc_day
from jeolai_core.base.errors import SetupError
from jeolai_core.base.files import File
from jeolai_core.base.messages import Tools
from jeolai_core.base.settings import Settings
from jeolai_core.base.terms import WEB_SEARCH
from jeolai_core.base.yaml_file import faults_in, read_yaml
from jeolai_core.policy.pricing import Pricing
from jeolai_core.policy.rule_faults import rule_faults
from jeolai_core.policy.schema import Policy, read_policy
from jeolai_core.policy.sliders import rescale_sliders
from jeolai_core.policy.thinking import DEFAULT, KNOWN_MODELS, refusal
from jeolai_core.shop.importers import read_promotions
from jeolai_core.shop.promotions import Promotion
from jeolai_core.store import Store

POLICY, PRICING, PROMOTIONS = "policy.yaml", "pricing.yaml", "promotions.csv"
RULE_FILES = (POLICY, PRICING, PROMOTIONS)
Files = Mapping[str, File]
"""By their usual names."""


class ParsedRules(NamedTuple):
    policy: Policy
    pricing: Pricing
    promotions: tuple[Promotion, ...]


def read_rules(
    settings: Settings, store: Store, tools: Tools, new_files: Files | None = None
) -> ParsedRules:
    """The tenant's stored rules, or what they would be with `new_files`. Nothing is stored."""
    files = {**store.rule_files.files(), **(new_files or {})}
    if absent := [name for name in RULE_FILES if name not in files]:
        raise SetupError(f"The tenant has no {absent[0]} yet. `jeolai tenant update` gives it one.")
    today = utc_day(store.clock.now())
    policy, pricing = checked_rules(files[POLICY], files[PRICING], settings, tools, today)
    promotions = read_promotions(files[PROMOTIONS], policy.shop.currency)
    return ParsedRules(policy, pricing, tuple(promotions))


def checked_rules(
    policy_file: File,
    pricing_file: File,
    settings: Settings,
    tools: Tools,
    today: date,
) -> tuple[Policy, Pricing]:
    """Every tool and field that the policy names must exist, and every paid call have a price."""
    policy, pricing = read_policy(policy_file), read_yaml(pricing_file, Pricing)
    for role, names in policy.tools.items():
        if unknown := [name for name in names if name not in tools]:
            hint = "" if settings.tools else " A tool of your own needs JEOLAI_TOOLS."
            place = f"{policy_file.origin}: tools.{role}"
            raise SetupError(f"{place}: {unknown[0]} is not a tool.{hint}")
    if faults := list(rule_faults(policy, tools)):
        raise faults_in(policy_file, faults)
    for model in (policy.models.economy, policy.models.capable):
        if not pricing.has(model, today):
            raise SetupError(
                f"{pricing_file.origin}: the model {model} has no price today, so its calls"
                " could not be budgeted. Add one under `models`."
                " A free model needs {input: 0, output: 0}."
            )
    if settings.tavily_api_key and WEB_SEARCH not in pricing.tools:
        raise SetupError(
            f"{pricing_file.origin}: TAVILY_API_KEY is set, but web_search has no price,"
            " so it could not be budgeted. Add one under `tools`, in dollars per call."
        )
    embedding = settings.memory_embedding_model
    if embedding and not pricing.has(embedding, today):
        raise SetupError(
            f"{pricing_file.origin}: the embedding model {embedding} has no price today, so"
            " its calls could not be budgeted. Add one under `models`, with `output: 0`."
        )
    if not policy_file.is_stored:
        check_thinking(settings, policy, pricing, policy_file.origin)
    return policy, pricing


def check_thinking(settings: Settings, policy: Policy, pricing: Pricing, origin: str) -> None:
    """Only a model's own maker is known to refuse a value: a proxy may translate it."""
    models, key = policy.models, f"{origin}: models.thinking"
    named = models.thinking.keys() if isinstance(models.thinking, dict) else set()
    if unknown := sorted(named - {DEFAULT, *KNOWN_MODELS, *pricing.models}):
        raise SetupError(f"{key}: {unknown[0]:.80} is neither `{DEFAULT}` nor a priced model.")
    is_openai = settings.chosen_provider == "openai" and not settings.openai_base_url
    if is_openai or settings.chosen_provider in ("gemini", "vertex"):
        for model in (models.economy, models.capable):
            if cause := refusal(model, models.thinking_for(model)):
                raise SetupError(
                    f"{key}: {cause}. To set it for this model alone, write"
                    f" thinking: {{{model}: VALUE}}."
                )


def save_rules(store: Store, who: str, files: Files) -> None:
    """Store those that differ. The audit has their hashes, since a policy can hold a key."""
    with store.transaction():
        stored = store.rule_files.files()
        if changed := {name: file for name, file in files.items() if file != stored.get(name)}:
            store.rule_files.save(changed)
            before = {name: stored[name].digest for name in changed if name in stored}
            after = {name: file.digest for name, file in changed.items()}
            store.audit.record(who, "rules.apply", before, after)
            if POLICY in before:
                rescale_sliders(store, who, stored[POLICY], changed[POLICY])
