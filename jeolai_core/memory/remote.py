"""Vectors from an OpenAI-compatible /embeddings endpoint. Each request is reserved and settled."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from jeolai_core.base.errors import Conflict, SetupError
from jeolai_core.base.messages import Usage
from jeolai_core.base.settings import Settings
from jeolai_core.models.providers import open_model
from jeolai_core.policy.budget import SessionBudget
from jeolai_core.text.embeddings import MAX_CHARACTERS

if TYPE_CHECKING:
    from openai import OpenAI

log = logging.getLogger(__name__)
TIMEOUT_S = 5
MARKER_TOKENS = 4
"""A model may put start and end tokens around each text."""


def check_memory_model(settings: Settings) -> None:
    """Raise `SetupError` for an embedding model that the settings cannot reach."""
    if not settings.memory_embedding_model:
        return
    try:
        open_model(settings.model_copy(update={"provider": "openai"}))
    except SetupError as error:
        raise SetupError(f"JEOLAI_MEMORY_EMBEDDING_MODEL: {error.message}") from None


@dataclass(frozen=True)
class RemoteEmbedder:
    name: str
    settings: Settings
    budget: SessionBudget

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32] | None:
        """One row of length 1 for each text. None if the budget or the endpoint says no."""
        texts = [text[:MAX_CHARACTERS] for text in texts]
        price = self.budget.price(self.name)
        most_tokens = sum(len(text.encode()) + MARKER_TOKENS for text in texts)
        try:
            with self.budget.charge(self.name, price.cost(Usage(most_tokens))) as charge:
                try:
                    reply = self._post(texts)
                    tokens = (reply.get("usage") or {}).get("prompt_tokens")
                    if isinstance(tokens, int) and 0 < tokens <= most_tokens:
                        charge.cost = price.cost(Usage(input_tokens=tokens))
                    return _rows(reply["data"], len(texts))
                except Exception as error:  # Whatever went wrong, full text can carry the turn.
                    log.warning("An embedding call failed: %s", type(error).__name__)
                    charge.cost = 0 if _was_turned_away(error) else charge.cost
                    return None
        except Conflict:
            return None

    def _post(self, texts: Sequence[str]) -> Any:
        from jeolai_core.models.transport import within

        key = self.settings.openai_api_key
        client = _client(key.get_secret_value() if key else "", self.settings.openai_base_url)
        body = {"model": self.name, "input": texts, "encoding_format": "float"}
        (reply,) = within(
            TIMEOUT_S, lambda: [client.post("/embeddings", body=body, cast_to=object)]
        )
        return reply


@cache
def _client(key: str, base_url: str | None) -> "OpenAI":
    import openai

    from jeolai_core.models.transport import client_options

    return openai.OpenAI(
        api_key=key.strip() or "none",
        base_url=base_url or "https://api.openai.com/v1",
        timeout=TIMEOUT_S,
        max_retries=0,  # The SDK's retries would be paid requests that nothing has reserved.
        http_client=openai.DefaultHttpxClient(**client_options()),
    )


def _rows(data: list[dict[str, Any]], count: int) -> NDArray[np.float32]:
    in_order = sorted(data, key=lambda item: item.get("index", 0))
    rows = np.array([item["embedding"] for item in in_order], dtype=np.float32)
    if rows.ndim != 2 or len(rows) != count or not rows.size or not np.isfinite(rows).all():
        raise ValueError("not one vector for each text")
    rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12)
    return rows


def _was_turned_away(error: Exception) -> bool:
    """As for a model call: a refusal costs nothing, and an unknown cost the whole reservation."""
    from jeolai_core.models import faults

    if isinstance(status := getattr(error, "status_code", None), int):
        return faults.refused(status, faults.REJECTED).usage is not None
    return faults.broken(error.__cause__ or error).usage is not None
