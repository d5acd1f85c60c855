"""Reading a stored result, page by page."""

from typing import Annotated

from pydantic import Field

from jeolai_core.base.errors import NotFound
from jeolai_core.base.messages import Json
from jeolai_core.tools.tool import Arguments, Numeric, ToolContext, tool

PAGE_CHARACTERS = 4_000


class Paging(Arguments):
    id: str
    offset: Annotated[int, Field(ge=0, le=10**9), Numeric] = 0
    limit: Annotated[int, Field(ge=1), Numeric] = PAGE_CHARACTERS


@tool(read_only=True, served_over_mcp=True, shortened=False)
def read_output(context: ToolContext, wanted: Paging) -> Json:
    """Page a stored result."""
    store, config = context.store, context.config
    limit = min(wanted.limit, config.policy.limits.result_characters)
    page = store.outputs.page(context.session_id, wanted.id, wanted.offset, limit)
    if not page:
        raise NotFound("This session has no stored result with that id.", code="unknown_output")
    end = wanted.offset + len(page.text)
    return {
        "id": wanted.id,
        "text": page.text,
        "characters": page.characters,
        "next_offset": end if end < page.characters else None,
    }
