"""What the tests compare of a catalog that was read."""


def offers(product):
    return [(v.size, v.option, v.price, v.stock) for v in product.variants]


def ids(product):
    return [product.variant_id(variant) for variant in product.variants]


def lines(rows):
    return [row.line for row in rows]
