"""A long result is stored, and the model gets its head and an id."""

from pydantic_core import to_json

from jeolai_core.base.codes import new_code
from jeolai_core.base.messages import Json
from jeolai_core.shop.configuration import Configuration
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session

HEAD_CHARACTERS = 2_000


def as_text(result: Json) -> str:
    """An outside tool's plain text stays plain, so that a page is not escaped twice over."""
    if list(result) == ["content"] and isinstance(result["content"], str):
        return result["content"]
    return to_json(result).decode()


def shortened(
    store: Store,
    config: Configuration,
    session: Session,
    result: Json,
    stored_as: str | None = None,
) -> Json:
    """The result itself or, past the policy's limit, its head and an id."""
    text, limit = as_text(result), config.policy.limits.result_characters
    if len(text) <= limit:
        return result
    output_id = stored_as or f"OUT-{new_code(10)}"
    if not stored_as:
        store.outputs.add(session, output_id, text)
    head = text[: min(HEAD_CHARACTERS, limit // 2)]
    return {
        "truncated": True,
        "id": output_id,
        "head": head,
        "characters": len(text),
        "next_offset": len(head),
        "message": "read_output gives the rest.",
    }
