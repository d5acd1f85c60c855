"""How long the kit search takes, and how often it proves its answer within the bound on work.

python benchmarks/kit_search.py
"""

import random
import time
from decimal import Decimal

from jeolai_core.base.product import Line, Product, Variant
from jeolai_core.shop.kits import best_kit
from jeolai_core.shop.promotions import Promotion

PROMOTIONS = [
    Promotion("A", "", "category", "0", "amount", Decimal(30), Decimal(200)),
    Promotion("B", "", "category", "1", "percent", Decimal(20)),
    Promotion("C", "", "brand", "0", "percent", Decimal(15)),
    Promotion("D", "", "all", "", "percent", Decimal(10), Decimal(500)),
]
SHARED_AMOUNTS = [
    Promotion("E", "", "brand", "1", "amount", Decimal(50), Decimal(300)),
    Promotion("F", "", "all", "", "amount", Decimal(25), Decimal(150)),
]


def shelf(category: int, size: int, rng: random.Random) -> list[Line]:
    lines = []
    for number in range(size):
        variant = Variant(rng.randrange(15, 300) * 100 - rng.choice([0, 1, 5]))
        sku, brand = f"{category}-{number}", str(rng.randrange(6))
        product = Product(sku, sku, (variant,), category=str(category), brand=brand)
        lines.append(Line(product, variant))
    return lines


def measure(name: str, needs: int, size: int, shelves: int, promotions: list[Promotion]) -> None:
    rng, times, proven = random.Random(0), [], 0
    for _ in range(100):
        stock = [shelf(category, size, rng) for category in range(shelves)]
        lists = [stock[need % shelves] for need in range(needs)]
        budget = needs * rng.randrange(1000, 16000)
        start = time.process_time()
        proven += best_kit(lists, budget, promotions).proven
        times.append((time.process_time() - start) * 1000)
    times.sort()
    spread = f"median {times[50]:4.0f} ms, p95 {times[94]:4.0f}, worst {times[-1]:4.0f}"
    print(f"{name:44} {spread}, proven {proven}%")


if __name__ == "__main__":
    measure("4 needs of 10", 4, 10, 4, PROMOTIONS)
    measure("8 needs of 30", 8, 30, 8, PROMOTIONS)
    measure("8 of 30, amounts that any need could carry", 8, 30, 8, PROMOTIONS + SHARED_AMOUNTS)
    measure("8 of 30, each list serving two needs", 8, 30, 4, PROMOTIONS)
    measure("8 of 30, one list serving all", 8, 30, 1, PROMOTIONS)
