import re

from jeolai_core.shop.importers import read_promotions
from tests.support import ROOT


def test_the_examples_in_the_manual_are_read(read, saved):
    page = (ROOT / "docs" / "catalogs.md").read_text(encoding="utf-8")
    catalog, promotions = re.findall(r"```csv\n(.*?)```", page, re.DOTALL)
    assert (len(read(catalog).products), read(catalog).problems) == (2, [])
    assert len(read_promotions(saved(promotions))) == 2
