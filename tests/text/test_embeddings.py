import os
import socket
import subprocess
import sys

import numpy as np
import pytest

from jeolai_core.base.errors import SetupError
from jeolai_core.text import embeddings
from jeolai_core.text.embeddings import LocalEmbedder, local_embedder
from tests.support import ROOT, loaded_embedder


@pytest.fixture(scope="module")
def model():
    return loaded_embedder()


def test_vectors_have_length_one_and_follow_meaning(model):
    coat, jacket, piano = rows = model.embed(["raincoat", "waterproof jacket", "grand piano"])
    assert rows.dtype == np.float32
    assert np.allclose(np.linalg.norm(rows, axis=1), 1)
    assert coat @ jacket > coat @ piano + 0.2


def test_a_vector_does_not_depend_on_its_batch(model):
    alone = model.embed(["tent"])[0]
    assert np.array_equal(alone, model.embed(["a far longer text " * 9, "tent"])[1])


def test_a_single_text_is_embedded_once_and_a_batch_does_not_flush_it(model, monkeypatch):
    first = model.embed(["a remembered message"])
    expected, embedded = first.copy(), []
    first[:] = 0
    monkeypatch.setattr(embeddings, "_vector", lambda _, text: embedded.append(text) or expected[0])
    catalog = [f"product {number}" for number in range(2 * embeddings.REMEMBERED_TEXTS)]
    model.embed(catalog)
    assert np.array_equal(model.embed(["a remembered message"]), expected)
    assert embedded == catalog


def test_odd_texts_have_vectors(model):
    assert np.isfinite(model.embed(["", "\ud800", "x " * 100_000])).all()
    assert model.embed([]).shape == (0, 384)


def test_a_process_loads_a_model_once(model):
    assert local_embedder() is model


def test_a_folder_can_hold_the_model(model):
    embedder = LocalEmbedder(str(embeddings._fetch(model.name)))
    assert embedder.wait(60)
    assert np.array_equal(embedder.embed(["tent"]), model.embed(["tent"]))


def test_off_and_an_empty_folder_say_what_is_used_instead(tmp_path):
    for embedder in (LocalEmbedder("OFF"), LocalEmbedder(str(tmp_path))):
        assert not embedder.wait(60)
        assert "the guard uses rules and search uses full text" in embedder.status
        with pytest.raises(SetupError):
            embedder.embed(["tent"])


def test_without_fastembed_the_status_says_so_at_once_and_nothing_is_logged(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "fastembed", None)
    embedder = LocalEmbedder()
    embedder.start()
    assert embedder.status.startswith("not installed on this kind of machine, so the guard")
    assert not embedder.wait() and not caplog.records


def status_with_a_silent_hub(seconds, **environment):
    """Start in a new process whose hub is a loopback port that never answers."""
    script = (
        "from jeolai_core.text.embeddings import local_embedder as e;"
        f"e().wait({seconds}); print(e().status)"
    )
    with socket.create_server(("127.0.0.1", 0)) as hub:
        environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}", "NO_PROXY": "*"}
        return subprocess.run(
            [sys.executable, "-c", script],
            env=os.environ | environment,
            cwd=ROOT,
            capture_output=True,
            text=True,
            timeout=120,
            check=True,
        ).stdout


def test_a_cached_model_needs_no_network(model):
    assert "is ready" in status_with_a_silent_hub(60)


def test_a_download_that_hangs_holds_up_neither_start_nor_exit(tmp_path):
    assert "loading" in status_with_a_silent_hub(2, FASTEMBED_CACHE_PATH=str(tmp_path))


def test_offline_with_no_cached_model_is_said(tmp_path):
    status = status_with_a_silent_hub(60, FASTEMBED_CACHE_PATH=str(tmp_path), HF_HUB_OFFLINE="1")
    assert "not available" in status
