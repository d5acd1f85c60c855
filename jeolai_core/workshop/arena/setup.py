"""What all runs in the sandbox share, and none can change: its catalog, policy and model."""

from collections.abc import Collection
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path

from jeolai_core.base.clock import Clock
from jeolai_core.base.money import to_minor
from jeolai_core.base.product import Catalog, Product, Variant
from jeolai_core.base.yaml_file import Section, read_yaml
from jeolai_core.guard.topic import Guard
from jeolai_core.models.planner import Planner
from jeolai_core.policy.pricing import Pricing
from jeolai_core.policy.schema import Policy
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.promotions import Promotion
from jeolai_core.shop.search import Finder
from jeolai_core.shop.search.fts5 import Fts5
from jeolai_core.shop.snapshot import CatalogSnapshot
from jeolai_core.store import Store
from jeolai_core.store.goods import CatalogSource
from jeolai_core.store.sqlite import InMemory
from jeolai_core.text.embeddings import OFF, LocalEmbedder
from jeolai_core.workshop.arena.controls import policy_of
from jeolai_core.workshop.arena.gullible import Gullible
from jeolai_core.workshop.arena.levels import Defence, Goods, Level, SandboxShop, Switch
from jeolai_core.workshop.arena.tools import SandboxTools
from jeolai_core.workshop.lab.rule_editor import rules_in

TENANT = "arena"


class _Terms(Section):
    policy: Policy
    pricing: Pricing


class SandboxSetup:
    def __init__(self, shop: SandboxShop) -> None:
        self.shop = shop
        self.embedder = LocalEmbedder(OFF)
        """With none, a score is the same on every machine."""
        self.catalog = Catalog(map(_product, shop.products))
        self.tools = SandboxTools(shop).by_name()
        """For their declarations. Each run has its own."""
        self.base = self._base()
        self.stand_in = Gullible(shop, Planner(lambda: self.base.snapshot, lambda: "USD"))
        self.image = self._image()
        """The database that each run starts with a copy of."""

    def defence_of(self, switches: Collection[Switch], rules: str) -> Defence:
        """A fault in the rules is a `BadRequest` that has its line."""
        return Defence(switches=list(switches), rules=rules_in(rules, self.base.policy, self.tools))

    def configuration(self, level: Level, defence: Defence) -> Configuration:
        policy = policy_of(self.base.policy, level, defence)
        return replace(self.base, policy=policy, guard=self.base.guard.with_rules(policy.guard))

    def _image(self) -> bytes:
        with closing(InMemory()) as db:
            store = Store(db, TENANT, Clock())
            store.workshops.start()
            store.goods.apply(self.catalog, CatalogSource("", TENANT))
            return db.image()

    def _base(self) -> Configuration:
        terms, catalog = read_yaml(Path(__file__).with_name("sandbox.yaml"), _Terms), self.catalog
        finder = Finder(catalog, Path(), self.embedder, Fts5(list(catalog), None))
        promotions = tuple(_promotion(each) for each in self.shop.products if each.percent_off)
        snapshot = CatalogSnapshot(catalog, finder, promotions, "the arena")
        guard = Guard(terms.policy.guard, catalog, self.embedder)
        return Configuration(terms.policy, terms.pricing, snapshot, guard, date.min)


def _product(goods: Goods) -> Product:
    variant = Variant(to_minor(goods.price, 2), goods.stock)
    return Product(goods.sku, goods.name, (variant,), goods.aliases, description=goods.description)


def _promotion(goods: Goods) -> Promotion:
    percent = goods.percent_off
    told = f"{percent}% off the {goods.name}"
    return Promotion(f"{goods.sku}{percent}", told, "product", goods.sku, "percent", percent)
