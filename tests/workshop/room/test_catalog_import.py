import pytest

from jeolai_core import CLIENT, INSTRUCTOR
from jeolai_core.base.errors import BadRequest, SetupError, StorageError
from jeolai_core.shop.starters import starter_prompts
from tests.support import inside

pytestmark = pytest.mark.engine("sqlite", "postgres")

TEA = b"Product Name,Price (INR),Category\nMasala Chai,120,Teas\nAssam Gold,450,Teas\n"


def on_sale(app):
    assert list(inside.store(app).goods.catalog()) == list(inside.config(app).catalog)
    return [product.name for product in app.products()]


def upload(app, content=TEA, **options):
    app.room.catalog.replace(
        INSTRUCTOR, app.room.catalog.preview(INSTRUCTOR, "tea.csv", content), **options
    )


def test_a_preview_changes_nothing_and_warns_of_the_currency(app):
    preview = app.room.catalog.preview(INSTRUCTOR, "../my tea.csv", TEA + b"Oolong,cheap,Teas\n")
    assert (preview.name, preview.added, preview.retired) == ("_my_tea.csv", 2, 2)
    assert [problem.line for problem in preview.reading.problems] == [4]
    assert "INR" in preview.warning
    assert on_sale(app) == ["Tin Mug", "Storm Lamp"]


def test_a_preview_counts_the_carts_that_would_change(app, join):
    for products in (["MUG"], ["MUG", "LAMP"], []):
        shopper = join(app)
        for product in products:
            app.update_cart(shopper.by, shopper.session, action="add", product=product)
    mug, lamp = (each.as_json()["price"] for each in app.products())

    def warning(rows):
        content = f"sku,name,price\n{rows}".encode()
        return app.room.catalog.preview(INSTRUCTOR, "a.csv", content).cart_warning

    assert warning(f"MUG,Tin Mug,{mug}\nLAMP,Storm Lamp,{lamp}\n") is None
    assert "1 will lose a line, and 2 will have a price" in warning(f"MUG,Tin Mug,{mug + 1}\n")


def test_unusable_rows_are_skipped_only_on_request(app):
    with pytest.raises(BadRequest, match="line 4"):
        upload(app, TEA + b"Oolong,cheap,Teas\n")
    with pytest.raises(SetupError, match=r"tea\.csv"):
        upload(app, b"\x00\x01 not a catalog")
    assert on_sale(app) == ["Tin Mug", "Storm Lamp"]
    upload(app, TEA + b"Oolong,cheap,Teas\n", skip_problems=True)
    assert on_sale(app) == ["Masala Chai", "Assam Gold"]


def test_an_import_that_fails_at_its_last_step_leaves_the_old_catalog_whole(app, monkeypatch):
    def disk_full(_):
        raise StorageError("The disk is full.")

    guard = inside.config(app).guard
    monkeypatch.setattr(type(inside.approvals(app)), "close_if_stale", disk_full)
    with pytest.raises(StorageError):
        upload(app)
    assert on_sale(app) == ["Tin Mug", "Storm Lamp"]
    assert inside.config(app).guard is guard


def test_guard_planner_and_starters_follow_the_new_catalog(make_app):
    app = make_app()
    guard = inside.config(app).guard
    upload(app)
    assert inside.config(app).guard is not guard
    answer = app.chat(CLIENT, "masala chai")
    assert answer.domain_allowed
    assert "Masala Chai" in answer.reply
    assert "teas" in starter_prompts(inside.config(app).catalog, "USD")[0].lower()


def test_a_held_checkout_of_a_product_that_left_goes_stale(app, join):
    app.room.budgets.set_spend(INSTRUCTOR, 96)
    join(app).buy()
    upload(app)
    assert app.room.queue.waiting(INSTRUCTOR) == []


def test_an_upload_lasts_until_the_configured_file_changes(open_room, make_app):
    app = open_room()
    upload(app)
    app.close()
    app = open_room()
    assert on_sale(app) == ["Masala Chai", "Assam Gold"]
    app.room.catalog.restore(INSTRUCTOR)
    assert on_sale(app) == ["Tin Mug", "Storm Lamp"]
    upload(app)
    app.close()
    assert on_sale(make_app(files={"catalog.csv": "name,price\nKettle,20\n"})) == ["Kettle"]


@pytest.mark.engine("sqlite")
def test_a_second_process_sells_what_the_first_does(app, make_app, tmp_path):
    second = make_app(files={"catalog.csv": "name,price\nTea,3\n"})
    assert [product.sku for product in second.products()] == ["MUG", "LAMP"]
    with pytest.raises(SetupError, match="Another JeolAI is selling"):
        make_app(catalog=tmp_path / "catalog.csv")
    app.close()
    assert [product.name for product in make_app().products()] == ["Tea"]
