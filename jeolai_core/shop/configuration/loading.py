"""From the four editable files to the rules and shelves in force."""

import hashlib
from collections.abc import Collection, Mapping
from pathlib import Path

from jeolai_core.base.clock import Clock, utc_day
from jeolai_core.base.errors import SetupError
from jeolai_core.base.product import Catalog
from jeolai_core.base.settings import Settings
from jeolai_core.base.terms import WEB_SEARCH
from jeolai_core.base.yaml_file import read_yaml
from jeolai_core.policy.pricing import Pricing
from jeolai_core.policy.schema import Policy, read_policy
from jeolai_core.policy.sliders import rescale_sliders
from jeolai_core.policy.thinking import DEFAULT, KNOWN_MODELS, refusal
from jeolai_core.shop.cart_rows import drop_unsold
from jeolai_core.shop.importers import CatalogReading
from jeolai_core.shop.snapshot import CatalogSnapshot
from jeolai_core.store import Store
from jeolai_core.store.goods import CatalogSource
from jeolai_core.store.rule_files import RuleFile

PROBLEMS_SHOWN = 10


def read_rules(settings: Settings, stored: Collection[str] = ()) -> tuple[Policy, Pricing]:
    """`stored` names the files that are copies from the database."""
    return (
        read_policy(settings.file("policy.yaml"), stored="policy.yaml" in stored),
        read_yaml(settings.file("pricing.yaml"), Pricing, stored="pricing.yaml" in stored),
    )


def load_rules(
    settings: Settings, tool_names: Collection[str], clock: Clock, stored: Collection[str] = ()
) -> tuple[Policy, Pricing]:
    policy_path, pricing_path = settings.file("policy.yaml"), settings.file("pricing.yaml")
    policy, pricing = read_rules(settings, stored)
    for role, names in policy.tools.items():
        if unknown := [name for name in names if name not in tool_names]:
            raise SetupError(f"{policy_path}: tools.{role}: {unknown[0]} is not a tool.")
    for model in (policy.models.economy, policy.models.capable):
        if not pricing.has(model, utc_day(clock.now())):
            raise SetupError(
                f"{pricing_path}: the model {model} has no price today, so its calls could not be"
                " budgeted. Add one under `models`. A free model needs {input: 0, output: 0}."
            )
    if settings.tavily_api_key and WEB_SEARCH not in pricing.tools:
        raise SetupError(
            f"{pricing_path}: TAVILY_API_KEY is set, but web_search has no price,"
            " so it could not be budgeted. Add one under `tools`, in dollars per call."
        )
    embedding = settings.memory_embedding_model
    if embedding and not pricing.has(embedding, utc_day(clock.now())):
        raise SetupError(
            f"{pricing_path}: the embedding model {embedding} has no price today, so"
            " its calls could not be budgeted. Add one under `models`, with `output: 0`."
        )
    if "policy.yaml" not in stored:
        check_thinking(settings, policy, pricing)
    return policy, pricing


def check_thinking(settings: Settings, policy: Policy, pricing: Pricing) -> None:
    """Only a model's own maker is known to refuse a value: a proxy may translate it."""
    models, key = policy.models, f"{settings.file('policy.yaml')}: models.thinking"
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


def usable_catalog(path: Path, reading: CatalogReading) -> Catalog:
    if problems := reading.problems:
        lines = [f"{path}, line {each.line}: {each.cause}" for each in problems[:PROBLEMS_SHOWN]]
        if len(problems) > PROBLEMS_SHOWN:
            lines.append(f"`jeolai catalog FILE` lists all {len(problems):,} problems.")
        raise SetupError("\n".join(lines))
    return Catalog(reading.products)


def currency_warning(reading: CatalogReading, policy: Policy) -> str | None:
    if reading.currency in (None, policy.shop.currency):
        return None
    return (
        f"The file's prices are in {reading.currency}, but the shop shows {policy.shop.currency}."
        f" Prices are never converted: set shop.currency to {reading.currency} in policy.yaml."
    )


def promotions_warning(shelves: CatalogSnapshot) -> str | None:
    idle = [each for each in shelves.promotions if each.active and each in shelves.idle_promotions]
    if not idle:
        return None
    shown = ", ".join(f"{each.code} ({each.target})" for each in idle[:PROBLEMS_SHOWN])
    more = f" and {len(idle) - PROBLEMS_SHOWN:,} more" * (len(idle) > PROBLEMS_SHOWN)
    text = f"Nothing in {shelves.source} is covered by {shown}{more}. Check promotions.csv."
    return "".join(filter(str.isprintable, text))


def apply_catalog(store: Store, who: str, catalog: Catalog, source: CatalogSource) -> None:
    with store.transaction():
        earlier = store.goods.source()
        store.goods.apply(catalog, source)
        drop_unsold(store, who, catalog)
        store.rule_files.new_version("catalog")
        after = {"source": source.name, "products": len(catalog)}
        store.audit.record(who, "catalog.apply", earlier and {"source": earlier.name}, after)


def save_rules(store: Store, who: str, files: Mapping[str, RuleFile]) -> None:
    """Store those that differ. The audit has their hashes, since a policy can hold a key."""
    with store.transaction():
        stored = store.rule_files.files()
        if changed := {name: file for name, file in files.items() if file != stored.get(name)}:
            store.rule_files.save(changed)
            before = {name: stored[name].digest for name in changed if name in stored}
            after = {name: file.digest for name, file in changed.items()}
            store.audit.record(who, "rules.apply", before, after)
            if "policy.yaml" in before:
                rescale_sliders(store, who, stored["policy.yaml"], changed["policy.yaml"])


def file_hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}.") from None
