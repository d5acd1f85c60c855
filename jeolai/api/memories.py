"""What is remembered about an actor."""

from fastapi import Response
from pydantic import BaseModel

from jeolai.api.requests import App, By, Write, signed_router
from jeolai_core.base.records import Memory, SupersededMemory
from jeolai_core.base.terms import Role

router = signed_router("memories")


class MemoryList(BaseModel):
    memories: list[Memory]


class SupersededList(BaseModel):
    memories: list[SupersededMemory]


class Forgotten(BaseModel):
    id: str
    deleted: bool = True


@router.get("/memories")
def list_memories(actor_id: str, app: App, by: By, role: Role | None = None) -> MemoryList:
    """The current facts, the newest first. Without a role, those of both roles."""
    return MemoryList(memories=app.memories.list(by, actor_id, role))


@router.get("/memories/superseded")
def list_superseded(actor_id: str, app: App, by: By, role: Role | None = None) -> SupersededList:
    """The facts that newer ones replaced, the last replaced first. No model reads them."""
    return SupersededList(memories=app.memories.superseded(by, actor_id, role))


@router.delete("/memories/{memory_id}", response_model=Forgotten)
def forget(memory_id: str, app: App, by: By, write: Write) -> Response:
    """Erases the fact and those that it superseded. The audit keeps only its id and category."""

    def erase() -> Forgotten:
        app.memories.forget(by, memory_id)
        return Forgotten(id=memory_id)

    return write(None, erase)
