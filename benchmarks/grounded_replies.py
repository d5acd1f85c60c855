"""How often the grounding check withholds a right reply, and how often it lets a wrong one pass.

    python benchmarks/grounded_replies.py [--catalog FILE] [--cases N] [--seed N]

Each case puts 8 to 40 products of a catalog in evidence, as the search tool words them, and fills
a template twice: with the right figure, and with one that is invented (5% to 40% off, in the
shop's style) or borrowed from another product. A model wrote the templates, so the rates show how
tight the arithmetic is. They do not show how much of a real model's wording is understood.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from jeolai_core.base.money import price_text
from jeolai_core.base.product import Product
from jeolai_core.guard.grounding.evidence import Evidence
from jeolai_core.guard.grounding.sentences import SentenceGate
from jeolai_core.shop.importers.catalog_file import read_catalog
from jeolai_core.tools.builtin.browse import brief

# `{x}` is the figure under test, `{a}` a product's name and `{pa}` its price.
TEMPLATES = {
    "price": [
        "The {a} is {x}.",
        "I'd go for the **{a}** at {x}, which suits that trip.",
        "Here are two:\n\n1. **{b}** ({pb})\n2. **{a}** ({x})",
        "| Product | Notes | Price |\n|---|---|---|\n| {a} | A good all-rounder | {x} |",
        "### {a}\n* **Price:** {x}\n* Light and tough",
        "The {a} is a solid pick. It costs {x}.",
        "For {x}, the {a} is hard to beat.",
        "The {a} will set you back {x}.",
    ],
    "multiple": ["Three of the {a} come to {x}.", "The {a} is {pa}, so 3 would be {x}."],
    "sum": [
        "The {a} and the {b} come to {x} together.",
        "The {a} is {pa} and the {b} is {pb}. That makes {x}.",
        "- {a}: {pa}\n- {b}: {pb}\n\n**Total:** {x}",
        "- {c}: {pc}\n- {a}: {pa}\n- {d}: {pd}\n- {b}: {pb}\n\nThe {a} with the {b} would be {x}.",
    ],
    "kit": ["- {a}: {pa}\n- {b}: {pb}\n- {c}: {pc}\n- {d}: {pd}\n\nAll four cost {x}."],
    "difference": [
        "The {a} ({pa}) and the {b} ({pb}) are {x} apart.",
        "The {a} is {pa}. The {b} is {pb}. The difference is {x}.",
    ],
    "percent off": [
        "With 20% off, the {a} drops to {x}.",
        "The {a} is normally {pa}, but today's promotion brings it to {x}.",
    ],
    "budget left": [
        "The {a} is {pa}, which leaves you {x}.",
        "After the {a} you would have {x} left of your budget.",
    ],
    "stock": ["The {a} has only {x} left.", "Good news: we have {x} in stock."],
}
BUDGET = 200_000
STOCK = 37
USUAL = "The {a} is {pa} and suits day hikes. The {b} is {pb}, a gap of {x}. Shall I check a size?"


def right_figure(kind: str, prices: Sequence[int]) -> int:
    a, b, *_ = prices
    figures = {"price": a, "multiple": 3 * a, "sum": a + b, "kit": sum(prices), "stock": STOCK}
    figures |= {"difference": abs(a - b), "percent off": round(a * 0.8), "budget left": BUDGET - a}
    return figures[kind]


def evidence_of(products: Sequence[Product], checked: Product) -> Evidence:
    evidence = Evidence()
    evidence.add_message(f"I need some gear and can spend {price_text(BUDGET / 100, 'USD')}")
    evidence.add_result({"promotions": [{"percent_off": 20}, {"percent_off": 15}]})
    for start in range(0, len(products), 8):
        evidence.add_result({"products": [brief(each) for each in products[start : start + 8]]})
    evidence.add_result({"product": brief(checked), "variants": [{"stock": STOCK}]})
    return evidence


def is_withheld(reply: str, evidence: Evidence) -> bool:
    gate = SentenceGate(evidence, "USD")
    gate.feed(reply)
    gate.finish()
    return bool(gate.withheld)


def replies(kind: str, shown: Sequence[Product], rng: random.Random) -> dict[str, str]:
    """One template about the first four products, filled rightly and wrongly."""
    right = right_figure(kind, [each.price for each in shown[:4]])
    unit = 1 if kind == "stock" else 100
    error = max(1, round(right * rng.uniform(0.05, 0.4) / unit)) * unit
    figures = {
        "right": right,
        "invented": right + rng.choice([error, -error if error < right else error]),
    }
    own = {variant.price for variant in shown[0].variants}
    if kind == "price" and (others := [p.price for p in shown if p.price not in own]):
        figures["borrowed"] = rng.choice(others)
    fields = {}
    for letter, product in zip("abcd", shown, strict=False):
        fields |= {letter: product.name, f"p{letter}": price_text(product.price / 100, "USD")}
    template = rng.choice(TEMPLATES[kind])
    return {
        case: template.format(x=x if kind == "stock" else price_text(x / 100, "USD"), **fields)
        for case, x in figures.items()
    }


def usual_milliseconds(shown: Sequence[Product], is_read: bool) -> float:
    """The processor time to check three sentences, with the evidence read already or not."""
    a, b, *_ = shown
    pa, pb, x = (price_text(c / 100, "USD") for c in (a.price, b.price, abs(a.price - b.price)))
    reply, times = USUAL.format(a=a.name, b=b.name, pa=pa, pb=pb, x=x), []
    for _ in range(500):
        evidence = evidence_of(shown, checked=a)
        if is_read:
            evidence.facts("USD")
        start = time.process_time()
        is_withheld(reply, evidence)
        times.append(time.process_time() - start)
    return median(times) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--catalog", type=Path, default=Path(__file__).parents[1] / "catalog.csv")
    parser.add_argument("--cases", type=int, default=400, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each mistake")
    options = parser.parse_args()
    rng, products = random.Random(options.seed), list(read_catalog(options.catalog).products)
    tried: Counter[tuple[str, str]] = Counter()
    mistakes: Counter[tuple[str, str]] = Counter()
    times = []
    for kind in [*TEMPLATES] * options.cases:
        shown = rng.sample(products, rng.randint(8, 40))
        for case, reply in replies(kind, shown, rng).items():
            evidence = evidence_of(rng.sample(shown, len(shown)), checked=shown[0])
            start = time.perf_counter()
            is_mistake = is_withheld(reply, evidence) == (case == "right")
            times.append(time.perf_counter() - start)
            for key in ((case, kind), (case, "ALL")):
                tried[key] += 1
                mistakes[key] += is_mistake
            if is_mistake and options.show:
                print(case, repr(reply))
    for case, kind in sorted(tried):
        count, of = mistakes[case, kind], tried[case, kind]
        verdict = "withheld" if case == "right" else "passed"
        print(f"{case:9}{kind:12}{verdict:9}{count:5} of {of:5}  {count / of:6.1%}")
    print(f"median {sorted(times)[len(times) // 2] * 1000:.1f} ms a reply, evidence read afresh")
    alone, whole = (usual_milliseconds(products[:8], is_read) for is_read in (True, False))
    print(f"three sentences on 8 products: {alone:.2f} ms, {whole:.2f} ms with reading the results")


if __name__ == "__main__":
    main()
