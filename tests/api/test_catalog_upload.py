"""`PUT /catalog`."""

import io

import openpyxl
import pytest

from tests.support.shop import room_audit

SHEET = "Name,Price,Remarks,Status\nAxe,20,,active\nSaw,15,,draft\n"


def names(shop):
    return [each.name for each in shop.app.products(limit=10_000)]


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for line in SHEET.splitlines():
        book.active.append(line.split(","))
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "sent",
    [
        {"content": SHEET},
        {"content": SHEET, "headers": {"Content-Type": "application/x-www-form-urlencoded"}},
        {"content": SHEET.encode("utf-16"), "headers": {"Content-Type": "text/csv"}},
        {"content": workbook()},
        {"files": {"file": ("stock.csv", SHEET)}},
    ],
    ids=["plain", "curl", "utf-16", "workbook", "form"],
)
def test_the_file_goes_on_sale_and_the_answer_says_what_did_not(shop, instructor, sent):
    shop.add("MUG")
    told = instructor.put("/catalog", **sent).json()
    assert (told["products"], told["added"], told["retired"]) == (1, 1, 5)
    assert [row["line"] for row in told["left_out"]] == [3]
    assert "Remarks" in str(told["notices"]) and "carts" in str(told["notices"])
    shop.restart()
    assert (names(shop), shop.cart) == (["Axe"], [])


@pytest.mark.parametrize(
    "sent",
    [
        {"content": ""},
        {"content": "Name,Cost\nAxe,4\n"},
        {"content": "Name,Price\nAxe,20\nSaw,cheap\n"},
        {"files": {"file": (None, SHEET)}},
    ],
)
def test_a_bad_file_changes_nothing(shop, instructor, sent):
    before = names(shop)
    assert instructor.put("/catalog", **sent).status_code == 422
    assert names(shop) == before


def test_bad_rows_are_skipped_only_on_request(shop, instructor):
    sheet = "Name,Price\nAxe,20\nSaw,cheap\n"
    told = instructor.put("/catalog?skipProblems=true", content=sheet).json()
    assert ([row["line"] for row in told["problems"]], names(shop)) == ([3], ["Axe"])


def test_a_catalog_may_be_larger_than_any_other_body_but_has_a_limit(shop, instructor):
    rows = "".join(f"Axe {n},20,{'long ' * 400}\n" for n in range(600))
    assert instructor.put("/catalog", content=f"Name,Price,Description\n{rows}").is_success
    assert len(names(shop)) == 600
    too_long = {"Content-Length": str(101 * 2**20)}
    assert instructor.put("/catalog", content=SHEET, headers=too_long).status_code == 413


def test_a_key_covers_one_file(shop, instructor):
    key = {"Idempotency-Key": "k"}
    first, again = (instructor.put("/catalog", content=SHEET, headers=key) for _ in range(2))
    assert first.json() == again.json()
    assert [each.action for each in room_audit(shop.app) if each.who != "system"].count(
        "catalog.apply"
    ) == 1
    assert instructor.put("/catalog", content=SHEET + "\n", headers=key).status_code == 422


def test_a_client_may_not(client):
    assert client.put("/catalog", content=SHEET).status_code == 403
