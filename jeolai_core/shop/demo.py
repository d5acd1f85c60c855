"""Tells the demo's files, products, promotions and terms from a shop's own, by their content."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml
from pydantic import TypeAdapter

from jeolai_core.base.errors import SetupError
from jeolai_core.base.files import read_file
from jeolai_core.base.product import Catalog
from jeolai_core.shop.promotions import Promotion

LARGEST_FILE = 1_000_000


@dataclass(frozen=True)
class Demo:
    files: frozenset[str]
    terms: frozenset[str]
    promotions: frozenset[Promotion]
    products: frozenset[tuple[str, str]]


@cache
def record() -> Demo:
    text = Path(__file__).with_suffix(".yaml").read_bytes()
    return TypeAdapter(Demo).validate_python(yaml.load(text, yaml.CSafeLoader))


def digest(content: bytes) -> str:
    """Git on Windows changes the line ends."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def is_demo_file(content: bytes) -> bool:
    """Whether some release shipped exactly this."""
    return digest(content) in record().files


def is_demo_path(path: Path) -> bool:
    try:
        return is_demo_file(read_file(path, LARGEST_FILE).content)
    except SetupError:
        return False  # whoever reads it next reports the fault


def is_demo_catalog(catalog: Catalog) -> bool:
    """Most of its products are the demo's, so a new price or a few more rows leave it the demo."""
    products = record().products
    return 2 * sum((each.sku, each.name) in products for each in catalog) > len(catalog)


def own_promotions(promotions: Sequence[Promotion]) -> tuple[Promotion, ...]:
    """A demo promotion that was changed in any way is the shop's own."""
    return tuple(each for each in promotions if each not in record().promotions)


def own_terms(terms: Mapping[str, str]) -> dict[str, str]:
    return {topic: text for topic, text in terms.items() if text not in record().terms}


def left_out_notice(
    catalog: Catalog, promotions: Collection[Promotion], terms: Mapping[str, str]
) -> str | None:
    """What does not apply to this catalog, in words for whoever runs the shop."""
    codes = [each.code for each in promotions if each in record().promotions]
    topics = [topic for topic, text in terms.items() if text in record().terms]
    if not (codes or topics) or is_demo_catalog(catalog):
        return None
    what, where = [], []
    if codes:
        what.append(f"promotions ({', '.join(codes)})")
        where.append("promotions.csv")
    if topics:
        what.append(f"terms ({', '.join(topics)})")
        where.append("shop.policies in policy.yaml")
    return (
        f"The demo's {' and '.join(what)} go only with the demo's catalog, so they do not apply."
        f" Write your own in {' and '.join(where)}."
    )
