"""What the tools give to answer a question from: a product's listing, and the shop's contact."""

from tests.support.shop import Shop


def test_one_product_comes_with_its_whole_listing(make_app):
    description = "Roomy. " * 100 + "Wash by hand." + " Dry." * 400
    attributes = [f"feature {n}" for n in range(15)]
    row = f"TENT,Moor Tent,90,camping|festivals,{'|'.join(attributes)},{description}"
    catalog = f"sku,name,price,use_cases,attributes,description\n{row}\n"
    shop = Shop(make_app, files={"catalog.csv": catalog})
    product = shop.use("check_inventory", product="TENT")["product"]
    assert "Wash by hand." in product["description"] and len(product["description"]) <= 2000
    assert (product["attributes"], product["use_cases"]) == (attributes, ["camping", "festivals"])
    assert len(shop.use("search_products", query="tent")["products"][0]["description"]) == 200


def test_the_contact_is_given_only_when_the_shop_has_one(make_app):
    shop = Shop(make_app)
    assert "contact" not in shop.use("store_policies")
    shop = Shop(make_app, policy={"shop": {"contact": "Ask at the desk."}})
    assert shop.use("store_policies")["contact"] == "Ask at the desk."
