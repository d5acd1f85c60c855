import random
from decimal import Decimal
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jeolai_core.base.product import Line, Product, Variant
from jeolai_core.shop import kits
from jeolai_core.shop.kits import best_kit
from jeolai_core.shop.promotions import Promotion, price_lines, total_of


def line(sku, cents, brand="", quantity=1):
    variant = Variant(cents)
    return Line(Product(sku, sku, (variant,), brand=brand), variant, quantity)


def offer(kind, value, scope="all", target="", min_subtotal=0):
    return Promotion(f"{kind}{value}", "", scope, target, kind, Decimal(value), min_subtotal)


def skus(kit):
    return [each.line.product.sku for each in kit.lines]


TENTS = [line("big", 30000), line("small", 15000)]
BAGS = [line("down", 20000), line("fleece", 4000)]


@pytest.mark.parametrize(
    ("budget", "chosen", "total", "fits"),
    [
        (None, ["big", "down"], 50000, True),
        (50000, ["big", "down"], 50000, True),
        (49999, ["big", "fleece"], 34000, True),
        (19000, ["small", "fleece"], 19000, True),
        (0, ["small", "fleece"], 19000, False),
    ],
)
def test_the_best_fit_within_budget_with_ties_to_the_cheaper(budget, chosen, total, fits):
    kit = best_kit([TENTS, BAGS], budget, [])
    assert (skus(kit), kit.total, kit.fits) == (chosen, total, fits)


def test_a_dearer_item_can_make_the_kit_cheaper_by_earning_a_promotion():
    needs = [[line("a", 9000), line("b", 10000)]]
    kit = best_kit(needs, 8500, [offer("percent", 20, min_subtotal=100)])
    assert (skus(kit), kit.total, kit.fits) == (["b"], 8000, True)


def test_an_amount_comes_off_once():
    assert best_kit([TENTS, BAGS], None, [offer("amount", 10)]).total == 49000


def test_a_product_serves_two_needs_only_when_nothing_else_can():
    assert skus(best_kit([TENTS, TENTS[:1]], None, [])) == ["small", "big"]
    assert skus(best_kit([TENTS[:1], TENTS[:1]], None, [])) == ["big", "big"]
    assert not best_kit([TENTS, TENTS], 30000, []).fits


def test_no_needs_make_an_empty_kit_and_an_empty_need_is_a_mistake():
    assert best_kit([], 100, []) == kits.Kit([], 0, True)
    with pytest.raises(ValueError, match="candidate"):
        best_kit([TENTS, []], None, [])


def score(ranks, lines, budget, promotions):
    total = total_of(price_lines(lines, promotions))
    repeats = len(lines) - len({each.product.sku for each in lines})
    fits = budget is None or total <= budget
    return (repeats, False, sum(ranks), total) if fits else (repeats, True, total, sum(ranks))


def random_case(rng):
    prices = [0, 500, 999, 1000, *(rng.randrange(100, 12000) for _ in range(8))]
    shelf = [
        line(f"p{n}", rng.choice(prices), rng.choice("xyz"), rng.choice([1, 1, 1, 2]))
        for n in range(rng.randint(2, 14))
    ]
    needs = [
        rng.sample(shelf, rng.randint(1, min(4, len(shelf)))) for _ in range(rng.randint(1, 4))
    ]
    scopes = [("all", ""), ("brand", "x"), ("brand", "y"), ("product", "p0"), ("product", "p1")]
    promotions = [
        offer(
            rng.choice(["percent", "amount"]),
            rng.choice(["5", "12.5", "20", "50", "100"]),
            *rng.choice(scopes),
            rng.choice([0, Decimal(rng.randrange(25000)) / 100]),
        )
        for _ in range(rng.randint(0, 5))
    ]
    return needs, rng.choice([None, *(rng.randrange(20000) for _ in range(5))]), promotions


@settings(max_examples=1000, derandomize=True, deadline=None)
@given(st.integers(0, 2**32))
def test_it_agrees_with_brute_force(seed):
    needs, budget, promotions = random_case(random.Random(seed))
    best = min(
        score(ranks, [need[r] for need, r in zip(needs, ranks, strict=True)], budget, promotions)
        for ranks in product(*(range(len(need)) for need in needs))
    )
    kit = best_kit(needs, budget, promotions)
    lines = [each.line for each in kit.lines]
    ranks = [need.index(each) for need, each in zip(needs, lines, strict=True)]
    assert score(ranks, lines, budget, promotions) == best
    assert kit.lines == price_lines(lines, promotions)
    assert (kit.total, kit.fits, kit.proven) == (total_of(kit.lines), not best[1], True)


def wide_needs():
    rng = random.Random(1)
    return [[line(f"{n}-{r}", rng.randrange(1000, 30000)) for r in range(30)] for n in range(8)]


def test_the_widest_input_is_solved_within_the_bound():
    kit = best_kit(wide_needs(), 50000, [offer("percent", 10, min_subtotal=300)])
    assert kit.proven
    assert kit.fits


def test_a_search_that_is_cut_short_says_so_and_is_still_priced_right(monkeypatch):
    monkeypatch.setattr(kits, "MOST_STEPS", 100)
    kit = best_kit(wide_needs(), 50000, [])
    assert not kit.proven
    assert kit.fits
    assert kit.total == sum(each.line.amount for each in kit.lines)
