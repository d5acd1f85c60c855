"""Embeds the corpus once. It takes minutes, and a refit should take seconds."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jeolai_core.text.embeddings import Embedder


def cached_vectors(texts: list[str], embedder: Embedder, cache: Path) -> NDArray[np.float32]:
    known: dict[str, NDArray[np.float32]] = {}
    if cache.exists():
        with np.load(cache) as saved:
            if saved["model"] == embedder.name:
                known = dict(zip(saved["texts"].tolist(), saved["vectors"], strict=True))
    if missing := sorted(set(texts) - set(known)):
        known.update(zip(missing, embedder.embed(missing), strict=True))
        with cache.open("wb") as file:
            np.savez(file, model=embedder.name, texts=list(known), vectors=list(known.values()))
    return np.array([known[text] for text in texts])
