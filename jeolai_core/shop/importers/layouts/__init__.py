"""The layouts that are known. Each is a table of column meanings, and what is odd about it."""

from jeolai_core.shop.importers.layout import Layout
from jeolai_core.shop.importers.layouts.etsy import Etsy
from jeolai_core.shop.importers.layouts.google_feed import GoogleFeed
from jeolai_core.shop.importers.layouts.magento import Magento
from jeolai_core.shop.importers.layouts.own import OwnLayout
from jeolai_core.shop.importers.layouts.prestashop import PrestaShop
from jeolai_core.shop.importers.layouts.shopify import Shopify
from jeolai_core.shop.importers.layouts.spreadsheet import Spreadsheet
from jeolai_core.shop.importers.layouts.squarespace import Squarespace
from jeolai_core.shop.importers.layouts.wix import Wix
from jeolai_core.shop.importers.layouts.woocommerce import WooCommerce
from jeolai_core.shop.importers.table import Table

LAYOUTS: tuple[type[Layout], ...] = (
    *(Wix, Squarespace, Shopify, Magento, WooCommerce, PrestaShop, Etsy, GoogleFeed),
    *(OwnLayout, Spreadsheet),
)
TITLE_KEYS = frozenset().union(*(layout.title_keys() for layout in LAYOUTS))


def layout_of(table: Table) -> type[Layout]:
    return next(layout for layout in LAYOUTS if layout.matches(table))
