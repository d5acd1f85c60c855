"""Finding products: by words, by meaning, by filters, and by a name as a shopper types it."""

from jeolai_core.shop.search.filters import Filters
from jeolai_core.shop.search.finder import Finder, Ranking, Sort
from jeolai_core.shop.search.names import NameMatch
from jeolai_core.shop.search.variants import match_variants

__all__ = ["Filters", "Finder", "NameMatch", "Ranking", "Sort", "match_variants"]
