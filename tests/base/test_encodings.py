"""Files as Windows' editors and shells save them."""

import codecs

import pytest

from jeolai_core import INSTRUCTOR, Settings
from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import environment, read_settings

VARIABLES = "GEMINI_API_KEY=not-a-real-key\r\nJEOLAI_ROOM_CODE=Übung\r\n"
saved_as = pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    monkeypatch.setitem(Settings.model_config, "env_file", tmp_path / ".env")
    return tmp_path / ".env"


@saved_as
def test_an_env_file_is_read(env_file, mark, encoding):
    env_file.write_bytes(mark + VARIABLES.encode(encoding))
    assert (Settings().chosen_provider, read_settings().room_code) == ("gemini", "Übung")
    assert environment()["GEMINI_API_KEY"] == "not-a-real-key"


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(b"# Settings\n" + "GEMINI_API_KEY=k\r\n".encode("utf-16-le"), id="appended"),
        pytest.param(VARIABLES.encode("cp1252"), id="ansi"),
        pytest.param(VARIABLES.encode("utf-16")[:-1], id="cut"),
    ],
)
def test_an_env_file_that_is_in_no_one_unicode_encoding_is_refused(env_file, content):
    env_file.write_bytes(content)
    with pytest.raises(SetupError, match=r"\.env: this is not UTF-8 or UTF-16 .* save it as UTF-8"):
        read_settings()


@saved_as
def test_rule_files_are_read_and_the_lab_can_rewrite_them(make_app, tmp_path, mark, encoding):
    files = {
        "policy.yaml": "shop: {name: Café Öst}\r\n",
        "pricing.yaml": "models:\r\n  gemini-3.8-flash: {input: 3, output: 4}\r\n"
        "  gemini-3.5-flash-lite: {input: 1, output: 2}\r\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_bytes(mark + text.encode(encoding))
    app = make_app()
    assert app.policy.shop.name == "Café Öst"
    texts = app.lab.files(
        INSTRUCTOR, {"budget_cap": 2, "prices": {"own": {"input": 0, "output": 0}}}
    )
    app.close()
    policy = make_app(files=texts).policy
    assert (policy.shop.name, policy.budgets.session) == ("Café Öst", 2)
