"""The Dockerfile, the compose file and the Cloud Run service name only what JeolAI has."""

import json
import os
import re
import subprocess
import sys
import tomllib

import pytest
import typer
import yaml

from jeolai.api import create_api
from jeolai.cli import commands
from jeolai_core import Settings
from jeolai_core.base.settings import DEFAULT_EMBEDDING_MODEL, read_settings
from tests.support import ROOT


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


DOCKERFILE, CADDYFILE = read("Dockerfile"), read("deploy/Caddyfile")
PROJECT = tomllib.loads(read("pyproject.toml"))
SERVICES = yaml.safe_load(read("compose.yaml"))["services"]
REPLICAS = {name: service for name, service in SERVICES.items() if "build" in service}
REVISION = yaml.safe_load(read("deploy/cloud-run.yaml"))["spec"]["template"]
(CONTAINER,) = REVISION["spec"]["containers"]
ENVIRONMENTS = {
    "image": dict(re.findall(r"^(?:ENV|   ) ([A-Z_]+)=(\S+)", DOCKERFILE, re.MULTILINE)),
    "compose": REPLICAS["replica-1"]["environment"],
    "cloud-run": {each["name"]: each.get("value", "secret") for each in CONTAINER["env"]},
}
READ_BY_OTHERS = (
    r"PATH|PORT|TZ|PYTHON\w+|PGPASSWORD|FORWARDED_ALLOW_IPS|FASTEMBED_CACHE_PATH|OTEL_\w+"
)
SECRET = r".*(PASSWORD|TOKEN|KEY|SECRET)"


@pytest.mark.parametrize("where", ENVIRONMENTS)
def test_every_variable_is_a_setting(where):
    known = set()
    for name, field in Settings.model_fields.items():
        alias = field.validation_alias or f"JEOLAI_{name.upper()}"
        known.update(getattr(alias, "choices", [alias]))
    ours = {name for name in ENVIRONMENTS[where] if not re.fullmatch(READ_BY_OTHERS, name)}
    assert ours
    assert ours - known == set()


@pytest.mark.parametrize(("where", "provider"), [("compose", "offline"), ("cloud-run", "vertex")])
def test_replicas_get_what_they_must_share(where, provider, monkeypatch):
    for name, value in ENVIRONMENTS[where].items():
        monkeypatch.setenv(name, re.sub(r"\$\{\w+:-(.*)\}", r"\1", value or ""))
    settings = read_settings()
    assert all([settings.postgres_url, settings.api_token, settings.instructor_token])
    assert settings.public_url
    assert settings.chosen_provider == provider


@pytest.mark.parametrize("where", ENVIRONMENTS)
def test_secrets_stay_out_of_the_logs(where, monkeypatch):
    monkeypatch.setenv("JEOLAI_LOG_SECRETS", ENVIRONMENTS[where]["JEOLAI_LOG_SECRETS"])
    assert not read_settings().log_secrets


def test_no_secret_has_a_default_or_is_written_down():
    for service in SERVICES.values():
        for name, value in service.get("environment", {}).items():
            if re.fullmatch(SECRET, name) and value is not None:
                assert re.fullmatch(r"\$\{\w+:\?.*\}", value), name
    written = [each["name"] for each in CONTAINER["env"] if "value" in each]
    assert [name for name in written if re.fullmatch(SECRET, name)] == []


def test_probes_ask_routes_that_exist_and_need_no_token():
    probed = {
        CONTAINER["startupProbe"]["httpGet"]["path"],
        CONTAINER["livenessProbe"]["httpGet"]["path"],
        re.search(r"health_uri (\S+)", CADDYFILE)[1],
        re.search(r"'(/[\w/]+)'\)", DOCKERFILE)[1],
    }
    routes = create_api().openapi()["paths"]
    assert not any(routes[path]["get"].get("security") for path in probed)


def test_the_image_serves_on_the_port_it_is_given(monkeypatch):
    program, name, *flags = json.loads(re.search(r"^CMD (.*)", DOCKERFILE, re.MULTILINE)[1])
    monkeypatch.setenv("PORT", "8080")
    command = typer.main.get_command(commands()).commands[name]
    given = command.make_context(name, flags).params
    assert program in PROJECT["project"]["scripts"]
    assert (given["host"], given["port"]) == ("0.0.0.0", 8080)


def test_the_build_gets_the_files_of_the_wheel_and_no_others():
    wheel = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {"pyproject.toml", "README.md", *wheel["packages"], *wheel["force-include"]}
    lines = [line for line in read(".dockerignore").splitlines() if not line.startswith("#")]
    assert lines[0] == "*"
    assert {line[1:] for line in lines if line.startswith("!")} == needed
    extras = re.search(r'"\.\[(.*)\]"', DOCKERFILE)[1].split(",")
    assert set(extras) <= set(PROJECT["project"]["optional-dependencies"])
    assert f"ARG EMBEDDING_MODEL={DEFAULT_EMBEDDING_MODEL}\n" in DOCKERFILE


def test_the_builds_python_command_runs():
    """With embeddings off, so that it downloads nothing."""
    program = re.search(r'^RUN python -c "(.*?)"', DOCKERFILE.replace("\\\n", ""), re.MULTILINE)[1]
    variables = os.environ | {"JEOLAI_EMBEDDING_MODEL": "off"}
    subprocess.run([sys.executable, "-c", program], env=variables, check=True)


def test_only_the_proxy_can_be_reached_from_outside():
    upstreams = re.search(r"reverse_proxy (.*) \{", CADDYFILE)[1].split()
    assert upstreams == [f"{name}:{ENVIRONMENTS['image']['PORT']}" for name in REPLICAS]
    assert not any("ports" in replica for replica in REPLICAS.values())
    ports = [(name, port) for name, each in SERVICES.items() for port in each.get("ports", [])]
    assert {name for name, port in ports if not port.startswith("127.0.0.1:")} == {"proxy"}


def test_mounted_files_exist_and_litellm_gets_its_variables():
    mounts = [each.split(":")[0] for s in SERVICES.values() for each in s.get("volumes", [])]
    assert [each for each in mounts if each.startswith(".") and not (ROOT / each).exists()] == []
    wanted = set(re.findall(r"os\.environ/(\w+)", read("examples/litellm.yaml")))
    assert wanted <= set(SERVICES["litellm"]["environment"])


def test_litellm_is_pinned_to_the_version_that_the_manual_names():
    pinned = re.search(r":-v(\d+\.\d+\.\d+)}$", SERVICES["litellm"]["image"])
    assert pinned and f"litellm[proxy]=={pinned[1]}" in read("docs/models.md")
