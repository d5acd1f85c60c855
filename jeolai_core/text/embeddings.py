"""Sentence vectors from a small model on this machine. They cost no tokens and are optional."""

import atexit
import logging
import os
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import DEFAULT_EMBEDDING_MODEL

if TYPE_CHECKING:
    from fastembed import TextEmbedding

OFF = "off"
ONNX_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
MAX_CHARACTERS = 1_000
"""Time and memory grow with the square of a text's length, so the rest is not read."""
REMEMBERED_TEXTS = 512
HUB_WAIT_S = 10
CACHED_LOAD_S = 4
WITHOUT = "so the guard uses rules and search uses full text"

log = logging.getLogger(__name__)
_registry_lock = threading.Lock()
_started: dict[str, "LocalEmbedder"] = {}


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors can be compared only with others made under the same name."""

    @property
    def ready(self) -> bool:
        """False while the model loads, and for good if it cannot."""

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of length 1 for each text. Call it only when `ready`."""


@runtime_checkable
class KnowsWords(Protocol):
    def knows(self, word: str) -> bool:
        """Whether this is an ordinary word. Search then does not correct `paint` to `pant`."""


class LocalEmbedder:
    """A fastembed model, named as on Hugging Face or by its folder, or `off`."""

    def __init__(self, model: str = DEFAULT_EMBEDDING_MODEL) -> None:
        self._name = OFF if model.strip().lower() == OFF else model.strip()
        self._model: TextEmbedding | None = None
        self._status = f"off, {WITHOUT}" if self._name == OFF else f"loading {self._name}"
        self._begun = threading.Lock()
        self._in_native_code = threading.Lock()
        self._settled = threading.Event()
        self._made_at = time.monotonic()
        self._remembered = lru_cache(REMEMBERED_TEXTS)(lambda text: self._rows([text]))

    @property
    def name(self) -> str:
        return self._name

    @property
    def ready(self) -> bool:
        return self._model is not None

    @property
    def status(self) -> str:
        """One line for the start banner and `jeolai doctor`."""
        return self._status

    def start(self) -> None:
        """Begin to load the model, and return at once."""
        if not self._begun.acquire(blocking=False):
            return
        if self._name == OFF:
            self._settled.set()
            return
        if not find_spec("fastembed"):  # pyproject.toml leaves it out where it has no wheels
            self._status = f"not installed on this kind of machine, {WITHOUT}"
            self._settled.set()
            return
        # Python aborts if it exits while a thread is inside ONNX Runtime, so an exit lets the
        # load finish. It does not wait for the network.
        atexit.register(self._in_native_code.acquire, timeout=10)
        threading.Thread(target=self._load, name="embedding-model", daemon=True).start()

    def wait(self, timeout: float | None = None) -> bool:
        """Wait until the load has worked or failed, and say whether the model is ready."""
        self.start()
        self._settled.wait(timeout)
        return self.ready

    def wait_if_new(self) -> None:
        """Give a cached model the moment that it needs. A download is not waited for."""
        self.wait(max(0, self._made_at + CACHED_LOAD_S - time.monotonic()))

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A single text is remembered, since several steps of a turn embed the same message."""
        if len(texts) == 1:
            return self._remembered(texts[0][:MAX_CHARACTERS]).copy()
        return self._rows(texts)

    def _rows(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if self._model is None:
            raise SetupError(f"The embedding model is not ready: {self._status}.")
        if not texts:
            return np.empty((0, self._model.embedding_size), dtype=np.float32)
        # One text a run. A quantized model scales its numbers by the whole batch, so a text's
        # vector would depend on its neighbours. No lock is held, so a query never queues.
        rows = np.array([_vector(self._model, text) for text in texts], dtype=np.float32)
        rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12)
        return rows

    def knows(self, word: str) -> bool:
        """A model's tokenizer keeps the commonest words of its language whole."""
        tokenizer = getattr(self._model.model, "tokenizer", None) if self._model else None
        return tokenizer is not None and tokenizer.token_to_id(word) is not None

    def _load(self) -> None:
        try:
            with self._in_native_code:
                _register(self._name)
            folder = _fetch(self._name)
            with self._in_native_code:
                self._model = _open(self._name, folder)
            self._status = f"{self._name} is ready"
        except Exception as error:  # The shop must open whatever went wrong with an optional model.
            self._status = f"{self._name} is not available, {WITHOUT}"
            log.warning("Embeddings: %s (%s).", self._status, type(error).__name__)
            log.debug("The embedding model did not load.", exc_info=True)
        finally:
            self._settled.set()


def local_embedder(model: str = DEFAULT_EMBEDDING_MODEL) -> LocalEmbedder:
    """The process's one embedder for this model, already loading."""
    with _registry_lock:
        embedder = _started.setdefault(model, LocalEmbedder(model))
    embedder.start()
    return embedder


def _register(name: str) -> None:
    """Describe a model that fastembed does not list as a mean-pooled sentence transformer."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    in_folder = (file for file in ONNX_FILES if (Path(name).expanduser() / file).is_file())
    usual_file = ONNX_FILES[0] if name.startswith("Xenova/") else ONNX_FILES[1]
    with _registry_lock:
        known = {model["model"].lower() for model in TextEmbedding.list_supported_models()}
        if name.lower() not in known:
            TextEmbedding.add_custom_model(
                name,
                pooling=PoolingType.MEAN,
                normalization=True,
                sources=ModelSource(hf=name),
                dim=384,  # Only a label: vectors are as wide as the model makes them.
                model_file=next(in_folder, usual_file),
            )


def _fetch(name: str) -> Path:
    """The model's folder: the one named, the cached one, or a new download."""
    from fastembed import TextEmbedding
    from huggingface_hub import model_info

    if (folder := Path(name).expanduser()).is_dir():
        return folder
    # `optional` makes one attempt, where the default retries for most of a minute.
    description = TextEmbedding._get_model_description(name)
    fetch = partial(TextEmbedding.download_model, description, _cache_folder(), optional=True)
    with suppress(ValueError):
        return fetch(local_files_only=True)
    # fastembed would wait for ever on a network that swallows requests, as guest Wi-Fi may.
    model_info(description.sources.hf or name, timeout=HUB_WAIT_S)
    return fetch()


def _open(name: str, folder: Path) -> "TextEmbedding":
    from fastembed import TextEmbedding

    # With one thread ONNX Runtime works in the caller's, and has no pool that spins when idle.
    model = TextEmbedding(
        name,
        cache_dir=_cache_folder(),
        specific_model_path=str(folder),
        threads=1,
        providers=["CPUExecutionProvider"],
        enable_cpu_mem_arena=False,
    )
    _vector(model, "a first run shows that the model works")
    return model


def _cache_folder() -> str:
    """fastembed's own default is the temp folder, which a reboot empties."""
    from huggingface_hub.constants import HF_HUB_CACHE

    return os.environ.get("FASTEMBED_CACHE_PATH") or HF_HUB_CACHE


def _vector(model: "TextEmbedding", text: str) -> NDArray[np.float32]:
    # JSON can carry half of a surrogate pair, which the tokenizer refuses.
    readable = text[:MAX_CHARACTERS].encode(errors="replace").decode()
    (row,) = model.embed([readable])
    return np.asarray(row, dtype=np.float32)
