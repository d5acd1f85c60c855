"""Top-1 and wrong-pick rates of name resolution: Walmart's titles against Amazon's listings.

    python benchmarks/names.py [--split train|valid|test] [--catalog FILE]

The pairs are those of the Magellan benchmark, labelled by its authors. The catalog has names alone.
"""

import argparse
import csv
import random
import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from jeolai_core.base.product import Catalog, Product, Variant
from jeolai_core.shop.importers import read_catalog
from jeolai_core.shop.search import Finder, NameMatch
from jeolai_core.text.embeddings import OFF, LocalEmbedder

NAMES = Path(__file__).parents[2] / "shared" / "data" / "names"


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_cases(folder: Path, split: str) -> tuple[list[Product], list[tuple[str, set[str]]]]:
    """The catalog, and each title of the split with the SKUs of the same product."""
    products = [
        Product(f"amazon-listing-{row['id']}", row["name"], (Variant(100),))
        for row in read_rows(folder / "walmart_amazon_right.csv")
    ]
    titles = {row["id"]: row["name"] for row in read_rows(folder / "walmart_amazon_left.csv")}
    same: dict[str, set[str]] = defaultdict(set)
    splits: dict[str, set[str]] = defaultdict(set)
    for pair in read_rows(folder / "walmart_amazon_pairs.csv"):
        if pair["match"] == "1":
            same[pair["left_id"]].add(f"amazon-listing-{pair['right_id']}")
            splits[pair["left_id"]].add(pair["split"])
    # A title with pairs in several splits counts in the first, so none is both tuned and reported.
    home = {id: min(found, key=["train", "valid", "test"].index) for id, found in splits.items()}
    return products, [(titles[id], skus) for id, skus in same.items() if home[id] == split]


def outcomes(match: NameMatch, right: set[str]) -> dict[str, bool]:
    offered = [product.sku for product in ([match.product] if match.product else match.suggestions)]
    return {
        "top-1 (the pick, or the first suggestion)": bool(right.intersection(offered[:1])),
        "picked or among the suggestions": bool(right.intersection(offered)),
        "right pick": bool(match.product and match.product.sku in right),
        "wrong pick": bool(match.product and match.product.sku not in right),
    }


def measure(products: list[Product], cases: list[tuple[str, set[str]]]) -> dict[str, float]:
    counts: Counter[str] = Counter()
    wanted = {sku for _, skus in cases for sku in skus}
    with tempfile.TemporaryDirectory() as cache:
        whole = Finder(Catalog(products), Path(cache), LocalEmbedder(OFF))
        others = Catalog(product for product in products if product.sku not in wanted)
        without = Finder(others, Path(cache), LocalEmbedder(OFF))
    for title, right in cases:
        counts.update(outcomes(whole.resolve(title), right))
        counts["a pick although the product is not sold"] += bool(without.resolve(title).product)
    return {outcome: count / len(cases) for outcome, count in counts.items()}


def retyped(name: str, chance: random.Random) -> dict[str, str]:
    """A product's name in the ways that shoppers get it wrong."""
    words = name.lower().split()
    longest = max(words, key=len)
    at = chance.randrange(1, len(longest) - 1)
    swapped = longest[:at] + longest[at + 1] + longest[at] + longest[at + 2 :]
    dropped = chance.randrange(len(words))
    return {
        "two letters swapped": " ".join(words).replace(longest, swapped),
        "a letter left out": " ".join(words).replace(longest, longest[:at] + longest[at + 1 :]),
        "last word without vowels": " ".join(
            [*words[:-1], words[-1][0] + re.sub("[aeiou]", "", words[-1][1:])]
        ),
        "a word left out": " ".join(words[:dropped] + words[dropped + 1 :]),
    }


def measure_retyped(path: Path) -> dict[str, Counter[str]]:
    products, chance = read_catalog(path).products, random.Random(1)
    with tempfile.TemporaryDirectory() as cache:
        finder = Finder(Catalog(products), Path(cache), LocalEmbedder(OFF))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for product in products:
        for way, text in retyped(product.name, chance).items():
            counts[way].update(outcomes(finder.resolve(text), {product.sku}) | {"of": 1})
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=NAMES)
    parser.add_argument("--split", choices=["train", "valid", "test"], default="test")
    parser.add_argument("--catalog", type=Path, help="retype this catalog's own names instead")
    args = parser.parse_args()
    if args.catalog:
        for way, counts in measure_retyped(args.catalog).items():
            total = counts.pop("of")
            print(f"{way} ({total}):", *(f"{key} {n / total:.1%};" for key, n in counts.items()))
        return
    products, cases = read_cases(args.data, args.split)
    print(f"{len(cases)} titles against {len(products)} listings")
    for outcome, share in measure(products, cases).items():
        print(f"| {outcome} | {share:.1%} |")


if __name__ == "__main__":
    main()
