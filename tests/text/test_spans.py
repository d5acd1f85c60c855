from decimal import Decimal

import pytest

from jeolai_core.text import read


def spans(text, currency="USD"):
    return [(each.kind, each.value, each.unit) for each in read(text, currency).spans]


@pytest.mark.parametrize(
    ("currency", "text", "value"),
    [
        ("MYR", "RM7777", "7777"),
        ("EUR", "999,- €", "999"),
        ("EUR", "1 299,50 €", "1299.5"),
        ("EUR", "1.299,5 EUR", "1299.5"),
        ("CHF", "CHF 1'299.50", "1299.5"),
        ("JPY", "1万2800円", "12800"),
        ("JPY", "一万二千八百円", "12800"),
        ("KRW", "1만 2800원입니다", "12800"),
        ("VND", "1 triệu 250 nghìn", "1250000"),
        ("VND", "1tr250", "1250000"),
        ("VND", "1.500.000đ", "1500000"),
        ("INR", "Rs. 2 lakh 50 thousand", "250000"),
        ("INR", "₹1,29,999", "129999"),
        ("KWD", "750 fils", "0.75"),
        ("USD", "79 dollars and 99 cents", "79.99"),
        ("USD", "$.99", "0.99"),
        ("USD", "**$**219", "219"),
        ("USD", "＄２１９", "219"),
    ],
)
def test_money_in_the_shops_currency(currency, text, value):
    assert spans(text, currency) == [("money", Decimal(value), "")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$50-80", [("money", 50, ""), ("money", 80, "")]),
        ("50 to 80 dollars", [("money", 50, ""), ("money", 80, "")]),
        ("5 to 7 business days", [("measure", 5, "day"), ("measure", 7, "day")]),
        ("2 $50 tents", [("number", 2, ""), ("money", 50, "")]),
        ("2 100 dollar tents", [("number", 2, ""), ("money", 100, "")]),
        ("€5", [("money", 5, "EUR")]),
        ("12,5 %", [("percent", Decimal("12.5"), "")]),
        ("x2 40l size 10w", [("number", 2, "x"), ("measure", 40, "liter"), ("size", 10, "10W")]),
        ("W5270061 484bk 看一下", []),
    ],
)
def test_what_stands_beside_a_figure_says_what_it_is(text, expected):
    assert spans(text) == expected
