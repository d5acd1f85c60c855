import openpyxl
import pytest

from jeolai_core.policy.schema import CatalogMapping
from jeolai_core.shop.importers import read_catalog


@pytest.fixture
def saved(tmp_path):
    def save(content, name="shop.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(saved):
    return lambda content, **said: read_catalog(saved(content), mapping=CatalogMapping(**said))


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "shop.xlsx")
        return tmp_path / "shop.xlsx"

    return save
