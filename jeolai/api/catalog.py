"""Keeping the catalog up to date from the shop's own system."""

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field

from jeolai.api.requests import MOST_IDS, App, Body, By, Write, signed_router
from jeolai_core.base.records import Offer
from jeolai_core.workshop.room.variants import VariantChange

router = signed_router("catalog")


class VariantChanges(Body):
    model_config = ConfigDict(extra="forbid")

    variants: list[VariantChange] = Field(min_length=1, max_length=MOST_IDS)


class Variants(BaseModel):
    variants: list[Offer]


@router.patch("/products", response_model=Variants)
def update_variants(body: VariantChanges, app: App, by: By, write: Write) -> Response:
    """For the instructor: new prices and stock counts, all or nothing.

    Each holds until the catalog file's own figure for that variant changes.
    """
    return write(body, lambda: Variants(variants=app.room.variants.update(by, body.variants)))
