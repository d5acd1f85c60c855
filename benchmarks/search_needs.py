"""How well search answers a described need in the shipped shop, and how often it invents one.

    python benchmarks/search_needs.py [--split tune|report]

The queries are model-written and model-labelled. Every second one is in each split.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

from jeolai_core.base.product import Catalog
from jeolai_core.base.settings import DEFAULT_EMBEDDING_MODEL, shipped
from jeolai_core.shop.importers import read_catalog
from jeolai_core.shop.search import Filters, Finder
from jeolai_core.text.embeddings import OFF, local_embedder

# A product answers the need if its subcategory or its name holds one of these.
NEEDS = {
    "something to keep me dry on a hike": "Rain",
    "something to stop me getting soaked in a storm": "Rain",
    "something to keep my hands warm": "Gloves",
    "my head gets cold in winter": "Beanie",
    "I need to see in the dark": "Headlamp|Flashlight|Lantern",
    "something to light up the campsite": "Lantern|Headlamp|Flashlight",
    "what can I use to make stream water safe to drink": "Filter",
    "I want to boil water in the morning": "Stove|Pot",
    "my phone keeps dying on long trips": "Power",
    "so I don't get lost": "Navigation|GPS",
    "something to sit on by the fire": "Chair",
    "the ground is too hard to sleep on": "Pad",
    "protect my eyes from the sun": "Sunglasses|Sun Hat",
    "something to keep drinks cold": "Cooler|Insulated Bottle",
    "I need to carry my stuff for a week in the mountains": "Backpacking Packs",
    "somewhere for the family to sleep outdoors": "Tent",
    "my knees hurt going downhill": "Poles",
    "in case I cut myself": "First Aid",
    "something to watch birds with": "Binoculars",
    "I want to film my ski runs": "Camera",
    "something to keep me warm at night in the tent": "Sleeping Bag|Insulated Sleeping",
    "what should I wear on my feet in the snow": "Winter Boots|Mountaineering Boots",
    "call for help with no signal": "Satellite",
    "something to eat my dinner with": "Tableware|Cookset",
    "something warm to wear when it is freezing": "Insulated Jackets|Fleece|Base Layers|Vests",
    "something to wear for jogging": "Running|Tempo|Mistrunner",
    "I want to stay dry in the rain": "Rain",
    "something to drink from on the trail": "Bottle|Reservoir",
    "I need something to cook on": "Stove",
    "something to keep my electronics dry in a kayak": "Dry Bag",
}
NOT_SOLD = """
    dishwasher, microwave, washing machine, vacuum cleaner, electric guitar, wedding dress, sofa,
    lipstick, dog food, car tires, printer ink, lawn mower, television, tennis racket, diapers,
    perfume, piano, office desk, paint, chainsaw, toaster, necklace, headphones, skateboard,
    hair dryer, video games, air conditioner, golf clubs, bananas, shampoo
"""


def measure(finder: Finder, half: int) -> tuple[float, float, float]:
    """The shares of needs met by the first product and by the first three, and of empty answers."""
    right = []
    for query, labels in list(NEEDS.items())[half::2]:
        first = finder.search(query, Filters()).products[:3]
        wanted = labels.split("|")
        right.append([any(w in f"{p.subcategory} {p.name}" for w in wanted) for p in first])
    unsold = [finder.search(query, Filters()).products for query in NOT_SOLD.split(",")[half::2]]
    return (
        mean(any(hits[:1]) for hits in right),
        mean(any(hits) for hits in right),
        mean(not products for products in unsold),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["tune", "report"], default="report")
    half = int(parser.parse_args().split == "report")
    catalog = Catalog(read_catalog(shipped("catalog.csv")).products)
    print("| Embeddings | Right first | Right in the first three | Nothing for unsold goods |")
    for model in (OFF, DEFAULT_EMBEDDING_MODEL):
        embedder = local_embedder(model)
        if model != OFF and not embedder.wait():
            raise SystemExit(embedder.status)
        with tempfile.TemporaryDirectory() as cache:
            finder = Finder(catalog, Path(cache), embedder)
            finder.wait_for_vectors(None)
            print(f"| {model} |", *(f"{share:.0%} |" for share in measure(finder, half)))


if __name__ == "__main__":
    main()
