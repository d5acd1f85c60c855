"""Reads the shop's two files: the catalog and the promotions."""

from jeolai_core.shop.importers.catalog_file import read_catalog
from jeolai_core.shop.importers.promotions_file import read_promotions
from jeolai_core.shop.importers.reading import CatalogReading, Problem

__all__ = ["CatalogReading", "Problem", "read_catalog", "read_promotions"]
