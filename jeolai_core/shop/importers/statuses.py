"""What a cell such as `Draft`, `TRUE` or `Out of stock` says about a product."""

import re
from functools import lru_cache

from jeolai_core.shop.importers.amounts import says_sold_out
from jeolai_core.shop.importers.text import keyword, yes_or_no

_WITHDRAWN = re.compile(
    "draft|archived?|discontinued|hidden|hide|invisible|deleted|trash|private|pending(review)?"
    "|future|scheduled|staging|none|offline|retired|obsolete|expired|paused|delisted|deactivated"
    "|(un|not)(published|listed|visible|active|forsale)"
    "|entwurf|inaktiv|brouillon|inactif|borrador|inactivo|inativo|rascunho|bozza"
)
_ON_SALE = re.compile(
    "publish(ed)?|public|visible|shown?|listed|live|online|both|catalog|search|ok|approved|current"
    "|new|featured|bestseller|clearance|(on|for)?sale|available.*|(pre|back|re|on)order(ed)?"
    "|(in|low|limited)stock.*|only.*left.*|low|limited(availability)?|aktiv|actif|activo|ativo|attivo"
)


@lru_cache(maxsize=256)
def is_listed(cell: str) -> bool | None:
    """Whether the shop shows the product. One that is sold out is shown. None is not understood."""
    word = keyword(cell)
    if (answer := yes_or_no(cell)) is not None:
        return answer
    if _WITHDRAWN.fullmatch(word):
        return False
    return True if not word or says_sold_out(cell) or _ON_SALE.fullmatch(word[:80]) else None
