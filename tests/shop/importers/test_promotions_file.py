from datetime import date
from decimal import Decimal

import openpyxl
import pytest

from jeolai_core.base.errors import SetupError
from jeolai_core.shop.importers import read_promotions
from jeolai_core.shop.promotions import Promotion

HEADER = "code,description,scope,target,kind,value,min_subtotal,active,starts,ends\n"


def test_a_full_row(saved):
    path = saved(HEADER + "T,Tents,Category,Tents,AMOUNT,$30,200,No,2027-01-01,2027-01-31\n")
    days = date(2027, 1, 1), date(2027, 1, 31)
    assert read_promotions(path) == [
        Promotion("T", "Tents", "category", "Tents", "amount", Decimal(30), 200, False, *days)
    ]


def test_a_header_alone_is_no_promotions(saved):
    assert read_promotions(saved(HEADER)) == []


@pytest.mark.parametrize(
    "days",
    [
        "01/02/2027,28/02/2027",
        "2/1/27,2/28/27",
        "1.2.2027,28.2.2027",
        "2027/02/01,2027-02-28T23:59:00",
        '1st Feb 2027,"February 28, 2027"',
        "46419,46446",
    ],
)
def test_dates_as_people_write_them(saved, days):
    (promotion,) = read_promotions(saved(f"{HEADER}A,,all,,percent,10%,,,{days}\n"))
    assert (promotion.starts, promotion.ends) == (date(2027, 2, 1), date(2027, 2, 28))


def test_a_workbook_holds_twenty_percent_as_a_fifth(workbook):
    row = ["A", "", "all", "", "percent", 0.2, None, True, date(2027, 2, 1)]
    path = workbook(Offers=[HEADER.strip().split(","), row])
    book = openpyxl.load_workbook(path)
    book.active["F2"].number_format = "0%"
    book.save(path)
    (promotion,) = read_promotions(path)
    assert (promotion.value, promotion.active, promotion.starts) == (20, True, date(2027, 2, 1))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",,all,,percent,10", "the code is missing"),
        ("a,,all,,percent,10", "already used on line 2"),
        ("B,,shop,,percent,10", "is not one of all, category, brand, product"),
        ("B,,brand,,percent,10", "the target is missing"),
        ("B,,all,Tents,percent,10", "would not count"),
        ("B,,all,,percent,120", "not a percentage"),
        ("B,,all,,percent,$10", "not a percentage"),
        ("B,,all,,percent,0.2", "write 20% or 0.2%"),
        ("B,,all,,amount,10%", "is not a number"),
        ("B,,all,,amount,-5", "is negative"),
        ("B,,all,,amount,5,,maybe", "not true or false"),
        ("B,,all,,amount,5,,,01/02/2027", "write 2027-01-02 or 2027-02-01"),
        ("B,,all,,amount,5,,,2027-02-30", "is not a date"),
        ("B,,all,,amount,5,,,2027-02-02,2027-02-01", "before it starts"),
    ],
)
def test_a_fault_names_the_file_the_line_and_the_cause(saved, row, cause):
    with pytest.raises(SetupError, match=rf"^offers\.csv, line 3: .*{cause}"):
        read_promotions(saved(f"{HEADER}A,,all,,percent,10\n{row}\n", "offers.csv"))


def test_an_unknown_column_is_a_fault(saved):
    with pytest.raises(SetupError, match='line 1: unknown column "end"; did you mean "ends"'):
        read_promotions(saved(HEADER.replace("ends", "end")))
