"""A provider that was chosen but cannot work stops the start, and names what to set."""

import os
import subprocess
import sys

import google.auth
import pytest
from google.auth.exceptions import DefaultCredentialsError

from jeolai_core import Settings
from jeolai_core.base.errors import SetupError
from jeolai_core.models.providers import open_model
from tests.support import ROOT
from tests.support.adapters import line_to
from tests.support.script import say

VERTEX = {"provider": "vertex", "vertex_project": "shop", "vertex_location": "global"}


@pytest.fixture(autouse=True)
def lookups(monkeypatch):
    """Stands in for Google's credential lookup, which may ask the network."""
    made = []

    def find_none(**arguments):
        made.append(arguments)
        raise DefaultCredentialsError("none")

    monkeypatch.setattr(google.auth, "default", find_none)
    for name in list(os.environ):
        if name.startswith(("JEOLAI_", "GOOGLE_", "GEMINI_", "OPENAI_")):
            monkeypatch.delenv(name)
    return made


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"provider": "gemini"}, "GEMINI_API_KEY"),
        ({"provider": "gemini", "gemini_api_key": "  "}, "GEMINI_API_KEY"),
        ({"gemini_api_key": "“hunter2”"}, "GEMINI_API_KEY"),
        ({"gemini_api_key": "k", "gemini_base_url": "hunter2:80"}, "GOOGLE_GEMINI_BASE_URL"),
        ({"use_vertex": True}, "GOOGLE_CLOUD_PROJECT and GOOGLE_CLOUD_LOCATION"),
        (VERTEX | {"vertex_project": None}, "needs GOOGLE_CLOUD_PROJECT,"),
        (VERTEX | {"vertex_location": " "}, "needs GOOGLE_CLOUD_LOCATION,"),
        (VERTEX | {"vertex_location": "us central/1"}, "GOOGLE_CLOUD_LOCATION"),
        ({"provider": "openai"}, "OPENAI_API_KEY"),
        ({"provider": "openai", "openai_api_key": "a\nhunter2"}, "OPENAI_API_KEY"),
        ({"provider": "openai", "openai_base_url": "localhost:11434"}, "OPENAI_BASE_URL"),
        ({"provider": "offline"}, "JEOLAI_PROVIDER"),
    ],
)
def test_a_bad_setting_is_named_before_any_lookup(lookups, fields, named):
    with pytest.raises(SetupError, match=named) as raised:
        open_model(Settings(_env_file=None, **fields))
    assert "hunter2" not in raised.value.message
    assert lookups == []


def test_missing_google_credentials_say_how_to_sign_in(lookups):
    with pytest.raises(SetupError, match="gcloud auth application-default login"):
        open_model(Settings(_env_file=None, **VERTEX))
    assert len(lookups) == 1


@pytest.mark.parametrize(("provider", "flag"), [("gemini", "true"), ("vertex", "false")])
def test_the_environment_cannot_flip_the_backend(monkeypatch, lookups, provider, flag):
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", flag)
    monkeypatch.setenv("GOOGLE_API_KEY", "another-key")
    with line_to(provider) as line:
        line.ask(say("Hi"))
        assert (line.model.provider, line.sent.backend, lookups) == (provider, provider, [])


@pytest.mark.parametrize(("provider", "sdk"), [("gemini", "google.genai"), ("openai", "openai")])
def test_only_the_chosen_sdk_is_imported(provider, sdk):
    program = f"""
import sys
from jeolai_core.models.providers import open_model
from jeolai_core import Settings
open_model(Settings(_env_file=None, provider="{provider}", {provider}_api_key="dummy"))
print(*[name for name in ("google.genai", "openai") if name in sys.modules])
"""
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert printed.strip() == sdk
