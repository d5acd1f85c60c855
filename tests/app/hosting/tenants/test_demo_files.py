"""The demo's catalog, promotions, terms and caps never stand in for a real shop's."""

import shutil

import pytest

from jeolai.web import banner
from jeolai_core import CLIENT, INSTRUCTOR, Settings, open_app
from jeolai_core.base import settings
from jeolai_core.base.errors import Conflict
from jeolai_core.base.files import File
from jeolai_core.base.settings import EDITABLE_FILES, shipped
from jeolai_core.policy.schema import read_policy
from jeolai_core.shop import demo
from jeolai_core.shop.configuration.home import Home
from jeolai_core.shop.importers import read_catalog, read_promotions
from tests.app.hosting.tenants.mall import folder_with
from tests.support import inside

pytestmark = pytest.mark.engine("sqlite", "postgres")

DEMO = {name: shipped(name).read_text(encoding="utf-8") for name in EDITABLE_FILES}
PIANOS = "sku,name,category,price,inventory\nP1,Upright Piano,Pianos,800.00,9\n"
OWN = {
    "catalog.csv": PIANOS,
    "promotions.csv": "code,scope,kind,value\nENCORE,all,amount,25\n",
    "policy.yaml": "budgets: {room: 3}\nshop: {policies: {returns: No returns on pianos.}}\n",
    "pricing.yaml": DEMO["pricing.yaml"].replace("web_search: 0.008", "web_search: 0.5"),
}
ON_WINDOWS = {name: text.replace("\n", "\r\n") for name, text in DEMO.items()}


@pytest.fixture
def start(tmp_path, database_url):
    """A server on the test's one database, in `home` or in a new folder of these files."""
    running = []

    def start(files=None, home=None, **fields):
        while running:
            running.pop().close()
        home = home or folder_with(tmp_path, files or {})
        data = None if database_url else tmp_path / ".jeolai"
        fields |= {"home": home, "data_dir": data, "database_url": database_url}
        running.append(open_app(Settings(embedding_model="off", **fields), folder="own"))
        return running[0]

    yield start
    for app in running:
        app.close()


def total(app, product="P1", quantity=1):
    session = app.new_session(CLIENT)
    return app.update_cart(CLIENT, session, action="add", product=product, quantity=quantity).total


def terms(app):
    return app.chat(CLIENT, "What are your terms for returns, shipping and warranty?").reply


def upload(app, text=PIANOS):
    preview = app.room.catalog.preview(INSTRUCTOR, "pianos.csv", text.encode())
    app.room.catalog.replace(INSTRUCTOR, preview)
    return preview


def printed(app, capsys):
    banner.api_started(app, "http://shop.test")
    return capsys.readouterr().out


def is_own_shop(app):
    search_price = inside.config(app).pricing.tools["web_search"]
    found = (app.policy.budgets.room, search_price, [each.sku for each in app.products()])
    return found == (3, 0.5, ["P1"]) and total(app) == 77_500


def test_the_record_of_the_demo_has_what_is_shipped():
    record = demo.record()
    digests = {name: demo.digest(shipped(name).read_bytes()) for name in EDITABLE_FILES}
    new = {name: digest for name, digest in digests.items() if digest not in record.files}
    assert not new, "Add these to jeolai_core/shop/demo.yaml"
    assert {
        (p.sku, p.name) for p in read_catalog(shipped("catalog.csv")).products
    } <= record.products
    assert set(read_promotions(shipped("promotions.csv"))) <= record.promotions
    assert set(read_policy(shipped("policy.yaml")).shop.policies.values()) <= record.terms


@pytest.mark.parametrize("way", ["flag", "home", "init", "clone", "upload", "tenant"])
def test_an_own_catalog_gets_no_demo_promotions_or_terms(start, tmp_path, monkeypatch, capsys, way):
    path = folder_with(tmp_path, {"catalog.csv": PIANOS}) / "catalog.csv"
    if way == "flag":
        app = start(catalog=path)
    elif way == "home":
        app = start(home=path.parent)
    elif way == "upload":
        assert "BIGTRIP10" in upload(app := start()).demo_notice
    elif way == "tenant":
        tenants = start().tenants
        tenants.admin.create("pianos", {"catalog.csv": path})
        assert "BIGTRIP10" in tenants.admin.demo_notice("pianos")
        app = tenants.open("pianos")
    else:
        home = folder_with(tmp_path, DEMO | {"catalog.csv": PIANOS})
        if way == "clone":  # the shipped files are the very ones that were replaced
            for name in ("exercises.yaml", "plans.yaml"):
                shutil.copy(shipped(name), home)
            monkeypatch.setattr(settings, "__file__", str(home / "jeolai_core/base/settings.py"))
        app = start(home=home)

    assert total(app) == 80_000
    assert terms(app) == "The shop has not given me its terms."
    if way != "tenant":
        assert "(returns, shipping, warranty) go only with the demo's" in printed(app, capsys)


def test_what_a_shop_adds_to_the_demos_files_applies_and_the_rest_does_not(start):
    promotions = DEMO["promotions.csv"] + "ENCORE,,all,,amount,25,,true,,\n"
    app = start(OWN | {"promotions.csv": promotions})
    assert total(app) == 77_500
    assert terms(app) == "**Returns**: No returns on pianos."
    assert "terms (shipping, warranty)" in inside.config(app).demo_notice()
    changed = DEMO["promotions.csv"].replace("percent,10,500", "percent,5,500")
    assert total(start(OWN | {"promotions.csv": changed})) == 76_000


def test_an_edited_demo_catalog_is_still_the_demos(start, capsys):
    header, first, *rows = DEMO["catalog.csv"].splitlines()
    added = {
        "sku": "P1",
        "name": "Upright Piano",
        "category": "Pianos",
        "price": "800",
        "inventory": "9",
    }
    row = ",".join(added.get(column, "") for column in header.split(","))
    renamed = first.replace("Stormline", "Monsoon")
    app = start({"catalog.csv": "\n".join([header, renamed, *rows[:20], row])})
    assert total(app) == 72_000
    assert "30 days" in terms(app)
    assert "demo's" not in printed(app, capsys)


def test_the_demos_promotions_and_terms_come_back_with_its_catalog(start):
    upload(app := start())
    app.room.catalog.restore(INSTRUCTOR)
    assert "BIGTRIP10" in app.chat(CLIENT, "Any promotions today?").reply
    assert "30 days" in terms(app)


@pytest.mark.parametrize("files", [{}, DEMO, ON_WINDOWS], ids=["empty", "clone", "windows"])
def test_a_stand_in_never_replaces_what_is_stored(start, capsys, files):
    start(OWN)
    app = start(files)
    assert is_own_shop(app)
    assert "policy.yaml, pricing.yaml, promotions.csv, catalog.csv stay" in printed(app, capsys)
    app.room.rules.reload(INSTRUCTOR)
    with pytest.raises(Conflict):
        app.room.catalog.restore(INSTRUCTOR)
    app.lab.apply(INSTRUCTOR, {"budget_cap": 1})
    assert is_own_shop(app) and is_own_shop(start(home=app.settings.home))


def test_a_new_clone_in_the_place_of_the_old_one_replaces_nothing(start, tmp_path):
    home = start(OWN).settings.home
    start(home=home).close()
    old = home.rename(tmp_path / "old")
    folder_with(tmp_path, DEMO).rename(home)
    shutil.copytree(old, home, dirs_exist_ok=True, ignore=shutil.ignore_patterns(*EDITABLE_FILES))
    assert is_own_shop(start(home=home))


def test_a_tenant_that_is_served_from_an_empty_folder_keeps_its_shop(start, tmp_path):
    folder = folder_with(tmp_path, OWN)
    start().tenants.admin.create("pianos", {name: folder / name for name in OWN})
    assert is_own_shop(start(tenant="pianos"))


def test_a_replica_that_loses_the_race_to_a_new_database_brings_no_demo(start, monkeypatch):
    goods = type(inside.store(start(OWN)).goods)
    changed_catalog = Home.changed_catalog

    def before_the_other_has_stored_its_own(home, *arguments):
        with monkeypatch.context() as early:
            early.setattr(goods, "source", lambda _: None)
            return changed_catalog(home, *arguments)

    monkeypatch.setattr(Home, "changed_catalog", before_the_other_has_stored_its_own)
    assert is_own_shop(start())


def test_a_file_that_was_given_replaces_only_its_own_part(start):
    start(OWN)
    app = start(DEMO | {"policy.yaml": DEMO["policy.yaml"].replace("room: 20.00", "room: 7")})
    assert (app.policy.budgets.room, total(app)) == (7, 77_500)
    assert len(start(catalog=shipped("catalog.csv")).products()) > 1


def test_undoing_ones_edits_brings_the_demo_back(start):
    app = start(OWN)
    home = app.settings.home
    for name, text in DEMO.items():
        (home / name).write_text(text, encoding="utf-8")
    app.room.rules.reload(INSTRUCTOR)
    assert app.policy.budgets.room == 20
    assert len(start(home=home).products()) > 1


def test_an_earlier_releases_demo_file_gives_way_to_this_ones(start, monkeypatch):
    earlier = File("policy.yaml", b"budgets: {room: 15}", "an earlier demo")
    start({"policy.yaml": earlier.content.decode()})
    record = demo.record()
    known = type(record)(**vars(record) | {"files": record.files | {earlier.digest}})
    monkeypatch.setattr(demo, "record", lambda: known)
    assert start().policy.budgets.room == 20
