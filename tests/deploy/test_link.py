"""Cloud Run gives no shell, so the instructor's link is made on another machine."""

import pytest

from jeolai.cli.serve import link
from jeolai_core.base.errors import SetupError


@pytest.mark.engine("postgres")
def test_a_machine_that_never_served_makes_a_link(app, database_url, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("JEOLAI_DATA_DIR", str(tmp_path / "laptop"))
    monkeypatch.setenv("JEOLAI_DATABASE_URL", database_url)
    with pytest.raises(SetupError, match="JEOLAI_PUBLIC_URL"):
        link()

    monkeypatch.setenv("JEOLAI_PUBLIC_URL", "https://shop.example.com")
    link()
    address, _, code = capsys.readouterr().out.strip().partition("?code=")
    assert address == "https://shop.example.com/enter"
    app.sign_in.use_link(code)
