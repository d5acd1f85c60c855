"""A kit under a budget: the model names the needs, and code picks the products."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from jeolai_core.base.errors import BadRequest
from jeolai_core.base.messages import Json
from jeolai_core.base.money import decimals_of, from_minor, to_minor
from jeolai_core.base.product import Line, Product, Variant
from jeolai_core.shop.carts import as_cart
from jeolai_core.shop.kits import best_kit
from jeolai_core.shop.needs import NeedSearch
from jeolai_core.shop.search import match_variants
from jeolai_core.shop.search.exclusions import Unwanted
from jeolai_core.tools.builtin.browse import Amount, Excluded, filled
from jeolai_core.tools.tool import Arguments, Numeric, ToolContext, tool

BEST_FITTING = 20
CHEAPEST = 10
SOLVED = "Solved in code: the best fit whose total after promotions is in budget."
CUT_SHORT = "Searched in code up to its step limit: the best kit found, and a better one may exist."


class Kit(Arguments):
    needs: list[Annotated[str, Field(min_length=1)]] = Field(
        min_length=1, max_length=8, description="Such as tent, stove, or a SKU"
    )
    quantities: list[Annotated[int, Field(ge=1), Numeric]] = Field(
        [], max_length=8, description="Of each need"
    )
    budget: Amount | None = None
    sizes: list[str] = Field([], max_length=8, description="The shopper's, such as M, 10")
    gender: str | None = None
    use_case: str | None = None
    exclude: Excluded = Field([])


@dataclass(frozen=True, slots=True)
class _Choices:
    lines: list[Line]
    size_known: bool


@tool(read_only=True, served_over_mcp=True)
def recommend_bundle(context: ToolContext, wanted: Kit) -> Json:
    """One in-stock product for each need, within a total budget. It adds nothing to the cart."""
    currency = context.config.policy.shop.currency
    decimals = decimals_of(currency)
    finder = NeedSearch(context.store, context.config, tuple(wanted.exclude))
    choices = {
        need: _choices(finder.products_for(need, wanted.gender), quantity, wanted)
        for need, quantity in _quantities(wanted, context.config.policy.limits.item_quantity)
    }
    context.policy_note = source = " ".join(finder.sources) or None
    met = {need: each for need, each in choices.items() if each.lines}
    missing = filled(
        unavailable=[need for need in choices if need not in met], left_out=list(finder.left_out)
    )
    if not met:
        return {"items": [], "fits": False} | missing
    budget = None if wanted.budget is None else to_minor(wanted.budget, decimals)
    kit = best_kit([each.lines for each in met.values()], budget, context.config.running_promotions)
    result = as_cart(kit.lines, currency).as_json()
    for item, picked, (need, each) in zip(result["items"], kit.lines, met.items(), strict=True):
        item["need"] = need
        if not each.size_known and item["size"]:
            sizes = _open_sizes(picked.line, at_its_price=budget is not None)
            item |= {"size": None, "choose_size_from": sizes}
    if budget is not None:
        verdict = {"left_over": budget - kit.total} if kit.fits else {"cheapest_total": kit.total}
        amounts = verdict | {"budget": budget}
        result |= {name: from_minor(amount, decimals) for name, amount in amounts.items()}
    context.policy_note = " ".join(filter(None, [SOLVED if kit.proven else CUT_SHORT, source]))
    return result | {"fits": kit.fits} | missing


def _quantities(wanted: Kit, limit: int) -> list[tuple[str, int]]:
    """Each need once, with how many of it."""
    if len(wanted.quantities) > len(wanted.needs):
        raise BadRequest("quantities: give one for each need.", code="invalid_arguments")
    counts: Counter[str] = Counter()
    for at, need in enumerate(wanted.needs):
        counts[need] += wanted.quantities[at] if at < len(wanted.quantities) else 1
    if max(counts.values()) > limit:
        raise BadRequest(f"An order can hold at most {limit} of one item.", code="quantity_limit")
    return list(counts.items())


def _choices(products: list[Product], quantity: int, wanted: Kit) -> _Choices:
    """The best fits in the shopper's sizes, and the cheapest, so that a tight budget is met."""
    if wanted.use_case:
        uses = set(wanted.use_case.lower().split())
        products.sort(key=lambda each: uses.isdisjoint(" ".join(each.use_cases).lower().split()))
    size_known = any(_in_sizes(product, wanted.sizes) for product in products)
    unwanted = [Unwanted(text) for text in wanted.exclude]
    lines = []
    for product in products:
        sized = size_known and any(variant.size for variant in product.variants)
        variants = _in_sizes(product, wanted.sizes) if sized else product.variants
        on_offer = [
            variant
            for variant in variants
            if variant.has(quantity) and not any(each.is_option_of(variant) for each in unwanted)
        ]
        if on_offer:
            lines.append(Line(product, min(on_offer, key=lambda each: each.price), quantity))
    cheapest = sorted(lines[BEST_FITTING:], key=lambda line: line.amount)[:CHEAPEST]
    return _Choices(lines[:BEST_FITTING] + cheapest, size_known)


def _open_sizes(line: Line, *, at_its_price: bool) -> list[str | None]:
    """The sizes that could take the line's place. A dearer one could pass the budget."""
    sizes = (
        variant.size
        for variant in line.product.variants
        if variant.option == line.variant.option and variant.has(line.quantity)
        if not at_its_price or variant.price == line.variant.price
    )
    return list(dict.fromkeys(sizes))


def _in_sizes(product: Product, sizes: list[str]) -> list[Variant]:
    matches = (variant for size in sizes for variant in match_variants(product, size, None))
    return [variant for variant in matches if variant.size]
