"""The commands that do not serve, run as the shell would run them."""

import json
import socket
import subprocess
import sys

import pytest

from jeolai.cli import main
from jeolai.web.banner import instructor_link
from jeolai_core import INSTRUCTOR
from jeolai_core.base.messages import Usage
from jeolai_core.base.settings import EDITABLE_FILES, shipped
from tests.shop.search.backends import backend_settings
from tests.support import inside
from tests.support.scripted import ScriptedModel, says
from tests.support.server import environment
from tests.support.shop import CATALOG, refused


@pytest.fixture
def jeolai(monkeypatch, capsys, tmp_path):
    """Runs a command in the test's folder, and gives its exit status or message, and its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JEOLAI_EMBEDDING_MODEL", "off")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["jeolai", *arguments])
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code, capsys.readouterr().out

    return run


def test_init_copies_the_four_files_and_keeps_edits(jeolai, tmp_path):
    assert jeolai("init", "my/shop")[0] == 0
    folder = tmp_path / "my" / "shop"
    for name in EDITABLE_FILES:
        assert (folder / name).read_bytes() == shipped(name).read_bytes()
    (folder / "policy.yaml").write_text("# mine")
    assert "kept" in jeolai("init", "my/shop")[1]
    assert (folder / "policy.yaml").read_text() == "# mine"
    assert "policy.yaml" in jeolai("init", "my/shop/policy.yaml")[0]


def test_link_makes_a_code_that_works_once(jeolai, app):
    assert "Start it first" in jeolai("link")[0]
    instructor_link(app, "http://127.0.0.1:8501")
    address, _, code = jeolai("link")[1].strip().partition("?code=")
    assert address == "http://127.0.0.1:8501/enter"
    app.sign_in.use_link(code)
    with refused("unauthorized"):
        app.sign_in.use_link(code)


def test_doctor_passes_a_fresh_folder(jeolai):
    status, output = jeolai("doctor")
    assert status == 0
    for check in ("Rules", "Catalog", "Promotions", "Database", "Model"):
        assert f"ok    {check}: " in output


def test_doctor_names_every_faulty_file(jeolai, tmp_path):
    (tmp_path / "policy.yaml").write_text("budgets: {sesion: 1}")
    (tmp_path / "catalog.csv").write_text("name,price\nMug,lots\n")
    status, output = jeolai("doctor")
    assert status == 1
    assert "policy.yaml, line 1" in output and "catalog.csv, line 2" in output


@pytest.mark.service
def test_doctor_checks_meilisearch(jeolai, monkeypatch):
    with backend_settings("meilisearch") as fields:
        monkeypatch.setenv("JEOLAI_MEILISEARCH_URL", fields["meilisearch_url"])
        monkeypatch.setenv("JEOLAI_MEILISEARCH_KEY", fields["meilisearch_key"])
        status, output = jeolai("doctor")
        assert status == 0 and "ok    Meilisearch" in output
        monkeypatch.setenv("JEOLAI_MEILISEARCH_KEY", "a-wrong-key")
        status, output = jeolai("doctor")
        assert status == 1 and "refuses the key" in output and "a-wrong-key" not in output


def test_doctor_names_a_missing_setting(jeolai, monkeypatch):
    monkeypatch.setenv("JEOLAI_PROVIDER", "gemini")
    status, output = jeolai("doctor")
    assert status and "GEMINI_API_KEY" in f"{status}{output}"


def test_catalog_shows_products_and_problems(jeolai, tmp_path):
    (tmp_path / "a.csv").write_text(CATALOG + "X,Bad,,,lots,,,\nY,\x1b[2JRed,,,1,,,\n")
    reading = json.loads(jeolai("catalog", "a.csv", "--json")[1])
    assert (len(reading["products"]), len(reading["problems"])) == (6, 1)
    status, output = jeolai("catalog", "a.csv")
    assert status == 1 and "Problem, line 7" in output and "\x1b" not in output
    assert "absent.csv" in jeolai("catalog", "absent.csv")[0]


def test_catalog_follows_the_policys_mapping_and_names_what_it_leaves(jeolai, tmp_path):
    text = "Item,Shop price,Web price,Status\nЧашка,9,8,active\nCap,5,4,draft\n"
    (tmp_path / "a.csv").write_bytes(text.encode("cp1251"))
    assert "could both be the price" in jeolai("catalog", "a.csv")[0]
    (tmp_path / "policy.yaml").write_text("catalog: {columns: {price: Web price}}")
    status, output = jeolai("catalog", "a.csv", "--encoding", "cp1251")
    assert status == 0 and "8.00" in output and "Read as cp1251: Чашка" in output
    assert "Columns not read: Shop price" in output and "Rows left out: 1" in output
    assert jeolai("catalog", "a.csv", "--encoding", "klingon")[0] == 2


def test_guard_answers_line_for_line(jeolai, tmp_path):
    lines = [
        {"text": "Show me jackets \ud83d", "source": "ignored"},
        {"text": "find the capital of France"},
        {"text": "M", "previous": "Which size?"},
    ]
    (tmp_path / "in.jsonl").write_text("\r\n".join(map(json.dumps, lines)), encoding="utf-8-sig")
    verdicts = [json.loads(line) for line in jeolai("guard", "in.jsonl")[1].splitlines()]
    assert [each["allowed"] for each in verdicts] == [True, False, True]
    assert all(each["reason"] for each in verdicts)


@pytest.mark.parametrize("line", ["hello", '{"txt": "a"}', "[" * 100_000], ids=range(3))
def test_guard_names_the_line_that_it_cannot_read(jeolai, tmp_path, line):
    (tmp_path / "in.jsonl").write_text('{"text": "hi"}\n' + line)
    assert "in.jsonl, line 2: " in jeolai("guard", "in.jsonl")[0]


def test_doctor_leaves_a_running_shop_and_its_room_alone(jeolai, make_app, tmp_path):
    app = make_app(files={"catalog.csv": CATALOG})
    store, before = inside.store(app), inside.store(app).goods.source()
    (tmp_path / "catalog.csv").write_text("name,price\nTea,3\n")
    status, output = jeolai("doctor")
    assert status == 0 and "1 products" in output
    assert store.goods.source() == before and app.room.overview.sessions(INSTRUCTOR) == []


def test_doctor_warns_of_a_room_that_is_paused_or_nearly_spent(jeolai, make_app):
    app = make_app(ScriptedModel(says("Hi.", Usage(output_tokens=6_000_000))))
    app.chat(INSTRUCTOR, "Show me tents")
    app.room.budgets.pause(INSTRUCTOR, True)
    output = jeolai("doctor")[1]
    assert "WARN  This workshop has spent $15.00 of its $20.00" in output
    assert "WARN  Paid calls are paused" in output


def test_doctor_warns_of_promotions_that_cover_nothing(jeolai, tmp_path):
    assert "WARN" not in jeolai("doctor")[1]
    (tmp_path / "catalog.csv").write_text("name,category,price\nScarf,apparel,3\n")
    (tmp_path / "promotions.csv").write_text(
        "code,scope,target,kind,value,active\nWARM,category,Apparel,percent,5,\n"
        "DRY,category,Tents,percent,5,\nALL,all,,percent,5,\nOVER,brand,Moor,percent,5,false\n"
    )
    status, output = jeolai("doctor")
    (warning,) = (line for line in output.splitlines() if line.startswith("WARN  Promotions"))
    assert status == 0 and "DRY (Tents)" in warning
    assert not any(code in warning for code in ("WARM", "ALL", "OVER"))


def test_doctor_names_an_unreachable_database_without_its_password(jeolai, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"postgresql://shop:hunter2@127.0.0.1:{closed.getsockname()[1]}/shop"
        monkeypatch.setenv("JEOLAI_DATABASE_URL", url)
        status, output = jeolai("doctor")
    assert status == 1
    assert "JEOLAI_DATABASE_URL cannot be used" in " ".join(output.split())
    assert "hunter2" not in output


def test_guard_gives_up_on_a_silent_model_hub_and_says_so(tmp_path):
    impatient = (
        "import jeolai_core.text.embeddings as e, jeolai.cli as c; e.HUB_WAIT_S = 0.2; c.main()"
    )
    with socket.create_server(("127.0.0.1", 0)) as hub:
        variables = environment(
            tmp_path,
            JEOLAI_EMBEDDING_MODEL="",
            HF_ENDPOINT=f"http://127.0.0.1:{hub.getsockname()[1]}",
            HF_HUB_OFFLINE="0",
            HF_HOME=str(tmp_path),
            FASTEMBED_CACHE_PATH=str(tmp_path),
            no_proxy="*",
        )
        done = subprocess.run(
            [sys.executable, "-c", impatient, "guard", "-"],
            input='{"text": "Show me tents"}',
            cwd=tmp_path,
            env=variables,
            capture_output=True,
            text=True,
            check=True,
        )
    assert json.loads(done.stdout)["allowed"]
    assert "is not available" in done.stderr and "Timeout" in done.stderr


def test_doctor_and_tenant_say_what_of_the_demo_is_left_out(jeolai, tmp_path):
    (tmp_path / "catalog.csv").write_text(CATALOG)
    checked, created = jeolai("doctor")[1], jeolai("tenant", "create", "hut", "--home", ".")[1]
    assert "Promotions: 0 of 0 run today" in checked
    assert all("go only with the demo's catalog" in each for each in (checked, created))
