"""Tools that look and change nothing."""

from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator, Field

from jeolai_core.base.messages import Json
from jeolai_core.base.money import decimals_of, from_minor, to_minor
from jeolai_core.base.product import Product
from jeolai_core.shop.browsing import identify, search
from jeolai_core.shop.promotions import Promotion
from jeolai_core.shop.search import Filters, Sort, match_variants
from jeolai_core.shop.search.finder import MAX_RESULTS
from jeolai_core.tools.tool import Arguments, Numeric, ToolContext, tool

DESCRIPTION_CHARACTERS = 200
LISTING_CHARACTERS = 2_000
MOST_LISTED = 40

Amount = Annotated[float, Field(ge=0, le=1e12), Numeric]
# Models write a single word without its list. Refusing it would cost a call.
OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Excluded = Annotated[
    list[Annotated[str, Field(max_length=100)]],
    Field(max_length=10, description="Unwanted brands, materials, colours"),
    OneOrMany,
]


class Search(Arguments):
    query: str = ""
    category: str | None = None
    brand: str | None = None
    gender: str | None = None
    size: str | None = None
    min_price: Amount | None = None
    max_price: Amount | None = None
    attributes: Annotated[list[str], Field(max_length=20), OneOrMany] = Field([])
    exclude: Excluded = Field([])
    sort: Sort = "relevance"

    @property
    def filters(self) -> Filters:
        return Filters(
            category=self.category or None,
            brand=self.brand or None,
            gender=self.gender or None,
            size=self.size or None,
            min_price=self.min_price,
            max_price=self.max_price,
            attributes=tuple(self.attributes),
            exclude=tuple(self.exclude),
        )


class SearchPage(Search):
    offset: Annotated[int, Field(ge=0, le=MAX_RESULTS), Numeric] = 0


@tool(read_only=True, served_over_mcp=True)
def search_products(context: ToolContext, wanted: SearchPage) -> Json:
    """Find products, best first. Every filter is a hard constraint."""
    tier = context.read_tier().tier
    cap = context.config.policy.tiers[tier].search_results
    end = wanted.offset + cap
    found = search(
        context.store,
        context.config,
        wanted.query,
        wanted.filters,
        end + 1,
        wanted.sort,
    )
    how = f"Found by {found.ranking.method}. {found.ranking.source}".rstrip()
    context.policy_note = f"The {tier} tier shows at most {cap}. {how}"
    result: Json = {"products": [brief(product) for product in found.products[wanted.offset : end]]}
    return result | filled(
        corrected_query=found.ranking.corrected,
        # So that the model does not present a partial match as the thing that was asked for.
        words_in_no_product=[word for word in found.ranking.unknown if word.isalpha()],
        left_out=list(found.ranking.left_out),
        more=len(found.products) > end,
    )


class Inventory(Arguments):
    product: str = Field(description="SKU or name")
    size: str | None = None


@tool(read_only=True, served_over_mcp=True)
def check_inventory(context: ToolContext, wanted: Inventory) -> Json:
    """A product's full listing and stock by size. A null stock is untracked and can be bought."""
    product = identify(context.store, context.config, wanted.product)
    variants = match_variants(product, wanted.size or None, None)
    whole = filled(
        description=product.description[:LISTING_CHARACTERS],
        attributes=list(product.attributes[:MOST_LISTED]),
        use_cases=list(product.use_cases[:MOST_LISTED]),
    )
    return {
        "product": brief(product) | whole,
        "variants": [
            filled(size=each.size, option=each.option)
            | {"price": product.in_units(each.price), "stock": each.stock}
            for each in variants[:MOST_LISTED]
        ],
    }


class Comparison(Arguments):
    products: list[str] = Field(min_length=2, max_length=6, description="SKUs or names")


@tool(read_only=True, served_over_mcp=True)
def compare_products(context: ToolContext, wanted: Comparison) -> Json:
    """Two to six products side by side."""
    products = [identify(context.store, context.config, name) for name in wanted.products]
    return {"products": [brief(each) | filled(use_cases=list(each.use_cases)) for each in products]}


class Offers(Arguments):
    product: str | None = None


@tool(read_only=True, served_over_mcp=True)
def get_promotions(context: ToolContext, wanted: Offers) -> Json:
    """Today's promotions, all or for one product. The cart applies the best by itself."""
    idle = context.config.snapshot.idle_promotions
    promotions = [each for each in context.config.running_promotions if each not in idle]
    if wanted.product:
        product = identify(context.store, context.config, wanted.product)
        promotions = [promotion for promotion in promotions if promotion.covers(product)]
    decimals = decimals_of(context.config.policy.shop.currency)
    return {"promotions": [_terms(promotion, decimals) for promotion in promotions[:MOST_LISTED]]}


@tool(read_only=True, served_over_mcp=True)
def store_policies(context: ToolContext, _: Arguments) -> Json:
    """The shop's terms for returns, shipping and warranty, and how to reach a person."""
    own = filled(own_policies=context.memory.policies())
    contact = filled(contact=context.config.policy.shop.contact)
    return own | {"policies": context.config.shop_terms} | contact


def brief(product: Product) -> Json:
    """A product as the model reads it. Every byte of this is paid for on each later call."""
    variants = product.variants
    sizes = list(dict.fromkeys(each.size for each in variants if each.size))
    in_stock = {each.size for each in variants if each.has()}
    dearest = max(each.price for each in variants)
    price = product.in_units(product.price)
    return {"sku": product.sku, "name": product.name, "price": price} | filled(
        max_price=dearest > product.price and product.in_units(dearest),
        brand=product.brand,
        category=product.subcategory or product.category,
        gender=product.gender,
        attributes=list(product.attributes[:12]),
        description=product.description[:DESCRIPTION_CHARACTERS],
        sizes=[size for size in sizes if size in in_stock][:MOST_LISTED],
        sold_out_sizes=[size for size in sizes if size not in in_stock][:MOST_LISTED],
        options=list(dict.fromkeys(v.option for v in variants if v.option and v.has()))[:12],
        sold_out=not in_stock,
    )


def filled(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}


def _terms(promotion: Promotion, decimals: int) -> Json:
    def applied(amount: Decimal) -> float:
        return from_minor(to_minor(amount, decimals), decimals)

    return filled(
        code=promotion.code,
        description=promotion.description,
        scope=promotion.scope,
        target=promotion.target,
        percent_off=promotion.kind == "percent" and float(promotion.value),
        amount_off=promotion.kind == "amount" and applied(promotion.value),
        min_subtotal=applied(promotion.min_subtotal),
        ends=promotion.ends and promotion.ends.isoformat(),
    )
