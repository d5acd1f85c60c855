"""policy.yaml's `catalog` section, at a start, in an upload and for a tenant."""

import pytest

from jeolai.web.banner import api_started
from jeolai_core import INSTRUCTOR
from jeolai_core.base.errors import SetupError
from jeolai_core.policy.schema import CatalogMapping

pytestmark = pytest.mark.engine("sqlite", "postgres")

PRICES = "Item,Shop price,Web price,Status\nMug,9,8,active\nCap,5,4,draft\n"
FILES = {"catalog.csv": PRICES}
WEB, SHOP = ({"catalog": {"columns": {"price": each}}} for each in ("Web price", "Shop price"))


def prices(app):
    return [product.price for product in app.products()]


def test_a_start_reads_the_file_again_when_its_mapping_changes(make_app, capsys):
    with pytest.raises(SetupError, match=r"catalog\.columns\.price"):
        make_app(files=FILES)
    app = make_app(policy=WEB)
    api_started(app, "http://127.0.0.1")
    printed = capsys.readouterr().out
    assert "Columns not read: Shop price" in printed and "Rows left out: 1" in printed
    assert prices(app) == [800]

    for policy, cents, is_read in [(WEB, 800, False), (SHOP, 900, True), (WEB, 800, True)]:
        app.close()
        app = make_app(policy=policy)
        assert (prices(app), bool(app.diagnostics.report().catalog_notices)) == ([cents], is_read)


def test_an_upload_takes_the_policys_mapping_and_the_demo_does_not(make_app):
    app = make_app(policy=WEB)
    assert app.products("Stormline")
    room, content = app.room.catalog, PRICES.encode()
    other = room.preview(INSTRUCTOR, "a.csv", content, CatalogMapping(ignore=("Web price",)))
    assert other.reading.products[0].price == 900

    room.replace(INSTRUCTOR, room.preview(INSTRUCTOR, "a.csv", content))
    app.close()
    assert prices(make_app()) == [800]


def test_a_tenant_has_its_own_mapping(make_app, tmp_path):
    app = make_app(files=FILES, policy=WEB)
    (policy := tmp_path / "theirs.yaml").write_text("catalog: {columns: {price: Shop price}}")
    paths = {"policy.yaml": policy, "catalog.csv": tmp_path / "catalog.csv"}
    app.tenants.admin.create("theirs", paths)
    app.close()
    (empty := tmp_path / "empty").mkdir()
    assert prices(make_app(tenant="theirs", home=empty, data_dir=app.settings.data_path)) == [900]
