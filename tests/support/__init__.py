"""What the tests share: loopback servers, scripted models and the way to the public data."""

import os
from pathlib import Path

import pytest

from jeolai_core.text.embeddings import local_embedder

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared" / "data"
FOREIGN_VARIABLES = ("JEOLAI_", "GEMINI_", "GOOGLE_", "OPENAI_", "TAVILY_", "OTEL_")
needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="the public data in ../shared/data is absent"
)


def missing(what):
    """Skips the test on a developer's machine, and fails it in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")


def loaded_embedder():
    """The default embedding model, which is downloaded once."""
    embedder = local_embedder()
    if not embedder.wait(300):
        missing(f"the embedding model: {embedder.status}")
    return embedder
