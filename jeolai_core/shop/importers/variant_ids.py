"""Makes sure that no two variants of a catalog have the same id."""

from collections import Counter
from dataclasses import replace

from jeolai_core.base.product import Product, Variant


def with_unique_ids(products: list[Product]) -> tuple[list[Product], list[str]]:
    """A code that several variants share is no variant's code. Also returns the shared ones."""
    ids = Counter(product.variant_id(each) for product in products for each in product.variants)
    shared = [name for name, count in ids.items() if count > 1]
    if not shared:
        return products, []
    taken = set(ids).difference(shared)

    def renamed(product: Product, variant: Variant) -> Variant:
        if ids[product.variant_id(variant)] == 1:
            return variant
        # Even a made-up id can be taken, as when a sku has a colon in it.
        made = name = product.variant_id(replace(variant, code=""))
        while name in taken:
            repeats[made] += 1
            name = f"{made}~{repeats[made] + 1}"
        taken.add(name)
        return replace(variant, code="" if name == made else name)

    repeats: Counter[str] = Counter()
    return [
        replace(product, variants=tuple(renamed(product, each) for each in product.variants))
        for product in products
    ], shared
