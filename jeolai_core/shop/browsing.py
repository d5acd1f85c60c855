"""Finding products, with today's stock. The search tool and `GET /products` share this."""

from dataclasses import dataclass
from itertools import islice

from jeolai_core.base.errors import BadRequest
from jeolai_core.base.messages import Json
from jeolai_core.base.product import Product, Variant
from jeolai_core.base.records import Listing, Offer
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.search import Filters, Ranking, Sort, match_variants
from jeolai_core.store import Store


@dataclass(frozen=True, slots=True)
class Found:
    products: list[Product]
    ranking: Ranking


def search(
    store: Store,
    config: Configuration,
    query: str,
    filters: Filters,
    limit: int,
    sort: Sort = "relevance",
    *,
    usual_first: bool = True,
) -> Found:
    """A size filter means in stock in that size."""
    ranking = config.snapshot.finder.search(query, filters, sort, usual_first=usual_first)
    if not filters.size:
        return Found(store.goods.stocked(ranking.products[:limit]), ranking)
    available = (
        product
        for product in store.goods.stocked(ranking.products)
        if any(variant.has() for variant in match_variants(product, filters.size, None))
    )
    return Found(list(islice(available, limit)), ranking)


def listed(
    store: Store, config: Configuration, query: str, filters: Filters, limit: int, sort: Sort
) -> list[Product]:
    """A search keeps only its best results. With nothing asked, this gives the whole catalog."""
    if query or filters != Filters() or sort != "relevance":
        # A program that asks for an order by price gets exactly that.
        usual_first = sort == "relevance"
        return search(store, config, query, filters, limit, sort, usual_first=usual_first).products
    return store.goods.stocked(list(islice(config.catalog, limit)))


def identify(
    store: Store, config: Configuration, name: str, among: list[Product] | None = None
) -> Product:
    """The one product that `name` means. When unsure, this suggests and never guesses."""
    match = config.snapshot.finder.resolve(name, among)
    if match.product:
        return store.goods.stocked([match.product])[0]
    suggestions = [
        {"sku": each.sku, "name": each.name, "price": each.in_units(each.price)}
        for each in match.suggestions
    ]
    if suggestions:
        message = "That name does not pick out one product. Which is meant?"
        raise BadRequest(message, code="ambiguous_product", suggestions=suggestions)
    if among is not None:
        raise BadRequest("That product is not in the cart.", code="not_in_cart")
    raise BadRequest("The shop has no product by that name.", code="unknown_product")


def on_page(config: Configuration, reference: str) -> Json | None:
    """The product that a storefront names. It is a program, so only an exact name counts."""
    catalog, reference = config.catalog, reference.strip()
    if not catalog.get(reference) and catalog.has_variant(reference):
        product, variant = catalog.variant(reference)
        chosen = {"size": variant.size, "option": variant.option}
        return {"sku": product.sku, "name": product.name, **chosen}
    found = catalog.get(reference) or config.snapshot.finder.resolve(reference).product
    if found and reference.casefold() in (found.sku.casefold(), found.name.casefold()):
        return {"sku": found.sku, "name": found.name}
    return None


def listing(product: Product) -> Listing:
    return Listing(
        sku=product.sku,
        name=product.name,
        brand=product.brand,
        category=product.category,
        subcategory=product.subcategory,
        gender=product.gender,
        price=product.price,
        attributes=list(product.attributes),
        description=product.description,
        image=product.image or None,
        url=product.url or None,
        variants=[offer(product, each) for each in product.variants],
        decimals=product.decimals,
    )


def offer(product: Product, variant: Variant) -> Offer:
    return Offer(
        id=product.variant_id(variant),
        size=variant.size,
        option=variant.option,
        price=variant.price,
        stock=variant.stock,
        decimals=product.decimals,
    )
