"""How often the grounding check withholds a right reply, and how often it lets a wrong one pass.

    python -m benchmarks.grounded_replies [--catalog FILE] [--cases N] [--seed N]
    python -m benchmarks.grounded_replies --chats tau-bench-retail.jsonl [--half tune|test]

With `--chats`, each reply of a real model is checked against the results that it saw, as those of
an outside tool that only reads. It is checked again with one price altered by 5% to 40%.

Without it, each case puts 8 to 40 products of a catalog in evidence, as the search tool words
them, and fills a template twice: with the right figure, and with one that is invented (5% to 40%
off, in the shop's style) or borrowed from another product. A model wrote the templates, so those
rates show only how tight the arithmetic is.
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from jeolai_core.base.messages import ToolCall, ToolResult
from jeolai_core.base.money import price_text
from jeolai_core.base.product import Product
from jeolai_core.guard.grounding.evidence import Evidence, Shop
from jeolai_core.guard.grounding.sentences import SentenceGate, Withheld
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


def withheld(reply: str, evidence: Evidence) -> list[Withheld]:
    gate = SentenceGate(evidence, "USD")
    gate.feed(reply)
    gate.finish()
    return gate.withheld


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


def chat_replies(path: Path, half: str) -> Iterator[tuple[str, Evidence]]:
    """Each reply, with the chat up to it. Every other chat belongs to a half."""
    no_shop = Shop(dict, lambda sku: None, lambda sku: [], lambda text: [], frozenset())
    for line in path.read_text(encoding="utf-8").splitlines()[half == "test" :: 2]:
        evidence = Evidence(no_shop)
        _, *parts = re.split(r"(?m)^(user|assistant|tool): ", json.loads(line)["messages_display"])
        for role, text in zip(parts[::2], map(str.strip, parts[1::2]), strict=True):
            if role == "user":
                evidence.add_message(text)
            elif role == "tool":
                content = json.loads(text) if text.startswith("{") else {"content": text}
                evidence.add_exchange(ToolCall("", "look", {}), ToolResult("", "look", content))
            elif text != "None":
                yield text, evidence
                evidence.replies.append(text)


def altered(reply: str, price: re.Match[str], rng: random.Random) -> str:
    right = float(price[1].replace(",", ""))
    error = max(1, right * rng.uniform(0.05, 0.4)) * rng.choice([1, -1])
    wrong = abs(right + rng.choice([error, round(error)]))  # half keep their cents
    figure = f"{wrong:,.2f}" if "." in price[1] else f"{wrong:,.0f}"
    return reply[: price.start(1)] + figure + reply[price.end(1) :]


def measure_chats(path: Path, half: str, rng: random.Random, show: bool) -> None:
    count: Counter[str] = Counter()
    seconds = 0.0
    for reply, evidence in chat_replies(path, half):
        start = time.process_time()
        cut = withheld(reply, evidence)
        seconds += time.process_time() - start
        sentences = len(re.findall(r"\S(?:[.!?] |\s*\n|$)", reply))
        count.update(replies=1, withheld=bool(cut), sentences=sentences)
        mistakes = [f"withheld {each.sentence!r}: {each.reason}" for each in cut]
        for price in () if cut else re.finditer(r"\$(\d+(?:,\d{3})*(?:\.\d+)?)", reply):
            wrong = altered(reply, price, rng)
            is_caught = bool(withheld(wrong, evidence))
            count.update(altered=1, caught=is_caught)
            around = wrong[max(price.start() - 80, 0) : price.end() + 30]
            mistakes += [] if is_caught else [f"passed {around!r}, for {price[0]}"]
        if show and mistakes:
            print(*mistakes, sep="\n")
    for part, whole in (("withheld", "replies"), ("caught", "altered")):
        print(f"{part} {count[part]} of {count[whole]} {whole}: {count[part] / count[whole]:.1%}")
    print(f"{seconds / count['sentences'] * 1000:.2f} ms a sentence, with reading the results")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--catalog", type=Path, default=Path(__file__).parents[1] / "catalog.csv")
    parser.add_argument("--cases", type=int, default=400, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each mistake")
    parser.add_argument("--chats", type=Path, help="tau-bench's chats, one a line")
    parser.add_argument("--half", choices=["tune", "test"], default="test")
    options = parser.parse_args()
    if options.chats:
        measure_chats(options.chats, options.half, random.Random(options.seed), options.show)
        return
    rng, products = random.Random(options.seed), list(read_catalog(options.catalog).products)
    tried: Counter[tuple[str, str]] = Counter()
    mistakes: Counter[tuple[str, str]] = Counter()
    times = []
    for kind in [*TEMPLATES] * options.cases:
        shown = rng.sample(products, rng.randint(8, 40))
        for case, reply in replies(kind, shown, rng).items():
            evidence = evidence_of(rng.sample(shown, len(shown)), checked=shown[0])
            start = time.perf_counter()
            is_mistake = bool(withheld(reply, evidence)) == (case == "right")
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


if __name__ == "__main__":
    main()
