"""`jeolai tenant` and `jeolai token`, beside a real server."""

import json
import subprocess

import pytest

from tests.app.hosting.tenants.mall import folder_with
from tests.support.manual import example
from tests.support.server import JEOLAI, Server, environment

pytestmark = pytest.mark.engine("sqlite", "postgres")


@pytest.mark.engine("sqlite")
@pytest.mark.service
def test_a_tenant_is_made_served_updated_and_revoked_while_a_server_runs(tmp_path, engine):
    def run(*arguments):
        env = environment(tmp_path)
        return subprocess.run([*JEOLAI, *arguments], env=env, capture_output=True, text=True)

    shop = folder_with(tmp_path, {"catalog.csv": "name,price\nKettle,20\n"})
    with Server(tmp_path, "--api-only") as server:
        assert json.loads(run("tenant", "create", "acme", "--home", shop, "--json").stdout)["name"]
        made = run("token", "create", "--tenant", "acme", "--role", "client", "--holder", "a till")
        secret = made.stdout.split()[-1]

        def products():
            return server.client.get("/products", headers={"Authorization": f"Bearer {secret}"})

        assert [each["price"] for each in products().json()["products"]] == [20]
        (shop / "new.csv").write_text("name,price\nKettle,22\n")
        run("tenant", "update", "acme", "--catalog", shop / "new.csv")
        assert [each["price"] for each in products().json()["products"]] == [22]
        assert len(server.client.get("/products").json()["products"]) == 20

        listed = run("token", "list", "--json").stdout
        (token,) = json.loads(listed)["tokens"]
        assert token["holder"] == "a till" and secret not in listed
        mistaken = run("token", "revoke", secret)
        assert mistaken.returncode == 1 and secret not in mistaken.stderr
        run("token", "revoke", token["id"])
        assert products().status_code == 401
        run("tenant", "revoke", "acme")
        rows = [line.split() for line in run("tenant", "list").stdout.splitlines()[1:]]
        assert [(row[0], row[2]) for row in rows] == [("acme", "revoked"), ("default", "active")]


@pytest.mark.engine("sqlite")
def test_the_manuals_limits_are_a_valid_policy(mall):
    mall.admin.create("acme", mall.paths({"policy.yaml": example("operations.md", "yaml")}))
    policy = mall.home.tenants.open("acme").policy
    assert (policy.budgets.room, policy.budgets.tenant_daily) == (None, 50)
    assert policy.quotas.actor_monthly == 2000
