"""Reads the shop's two files: the catalog and the promotions."""

from jeolai_core.shop.importers.catalog_file import CatalogRefused, read_catalog
from jeolai_core.shop.importers.promotions_file import read_promotions
from jeolai_core.shop.importers.reading import CatalogReading, Problem

__all__ = ["CatalogReading", "CatalogRefused", "Problem", "read_catalog", "read_promotions"]
