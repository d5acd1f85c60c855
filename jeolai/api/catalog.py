"""Keeping the catalog up to date from the shop's own system."""

from typing import Annotated

from fastapi import Depends, Request, Response
from pydantic import BaseModel, ConfigDict, Field
from starlette.datastructures import UploadFile

from jeolai.api.requests import MOST_IDS, App, Body, By, Write, signed_router
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.files import File
from jeolai_core.base.records import Offer
from jeolai_core.shop.importers.reading import Problem
from jeolai_core.workshop.room.variants import VariantChange

router = signed_router("catalog")
ROWS_LISTED = 1_000
_A_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class VariantChanges(Body):
    model_config = ConfigDict(extra="forbid")

    variants: list[VariantChange] = Field(min_length=1, max_length=MOST_IDS)


class Variants(BaseModel):
    variants: list[Offer]


class Upload(BaseModel):
    """What an idempotency key is bound to."""

    sha256: str
    skip_problems: bool


class Imported(BaseModel):
    layout: str
    products: int
    added: int
    retired: int
    problems: list[Problem]
    left_out: list[Problem]
    notices: list[str]


@router.patch("/products", response_model=Variants)
def update_variants(body: VariantChanges, app: App, by: By, write: Write) -> Response:
    """For the instructor: new prices and stock counts, all or nothing.

    Each holds until the catalog file's own figure for that variant changes.
    """
    return write(body, lambda: Variants(variants=app.room.variants.update(by, body.variants)))


async def _file(request: Request, by: By, name: str = "catalog") -> File:
    """The body itself, or the one file of a form."""
    by.must_be_instructor()  # before up to 100 MB are read
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        return File(name, await request.body(), origin=name)
    async with request.form(max_files=1) as form:
        for part in form.values():
            if isinstance(part, UploadFile):
                return File(part.filename or name, await part.read(), origin=name)
    raise BadRequest("The form has no file.", code="invalid_request")


@router.put(
    "/catalog",
    response_model=Imported,
    openapi_extra={"requestBody": {"required": True, "content": _A_FILE}},
)
def replace_catalog(
    file: Annotated[File, Depends(_file)],
    app: App,
    by: By,
    write: Write,
    skip_problems: bool = False,
) -> Response:
    """For the instructor: puts a catalog file on sale, read with policy.yaml's `catalog`.

    If a row cannot be used, nothing changes, unless `skip_problems` is set.
    """

    def replace() -> Imported:
        preview = app.room.catalog.preview(by, file.name, file.content)
        app.room.catalog.replace(by, preview, skip_problems)
        reading = preview.reading
        notices = [preview.warning, *reading.notices(), preview.cart_warning, preview.demo_notice]
        return Imported(
            layout=reading.layout,
            products=len(reading.products),
            added=preview.added,
            retired=preview.retired,
            problems=reading.problems[:ROWS_LISTED],
            left_out=reading.left_out[:ROWS_LISTED],
            notices=list(filter(None, notices)),
        )

    asked = Upload(sha256=file.digest, skip_problems=skip_problems)
    return write.calling_out(asked, replace)  # an index is built, which no transaction waits for
