"""`jeolai tenant` and `jeolai token`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer, prompt

from jeolai.cli.terminal import aligned, plain
from jeolai_core.app.commands import open_admin
from jeolai_core.app.hosting.tenants.admin import Admin, files_in
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.records import Tenant, Token, TokenRole
from jeolai_core.base.settings import read_settings

tenant = Typer(help="Shops that share this database.", no_args_is_help=True)
token = Typer(help="API tokens, each for one tenant, role and holder.", no_args_is_help=True)

AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Name = Annotated[str, Argument(help="Lower-case letters, digits, - and _.")]
Folder = Annotated[Path | None, Option(help="A folder with any of the four editable files.")]
File = Annotated[Path | None, Option(help="In place of the folder's.")]


@tenant.command("create")
def create_tenant(
    name: Name,
    home: Folder = None,
    catalog: File = None,
    promotions: File = None,
    policy: File = None,
    pricing: File = None,
    as_json: AsJson = False,
) -> None:
    """Store a new tenant's files in the database. One that is not given is the shipped one."""
    paths = _paths(home, catalog, promotions, policy, pricing)
    with open_admin(read_settings()) as admin:
        made = admin.create(name, paths)
        notice = _demo_notice(admin, name)
    files = ", ".join(map(str, paths.values())) or "the shipped files"
    hint = f'jeolai token create --tenant {name} --role client --holder "NAME"'
    _say(as_json, made.as_json(), f"Created {name} from {files}.{notice}\nGive it a token: {hint}")


@tenant.command("update")
def update_tenant(
    name: Name,
    home: Folder = None,
    catalog: File = None,
    promotions: File = None,
    policy: File = None,
    pricing: File = None,
    as_json: AsJson = False,
) -> None:
    """Replace some of a tenant's files. Running servers follow, with no restart."""
    paths = _paths(home, catalog, promotions, policy, pricing)
    with open_admin(read_settings()) as admin:
        shown = admin.update(name, paths).as_json() | {"updated": list(paths)}
        notice = _demo_notice(admin, name)
    _say(as_json, shown, f"In force for {name}: {', '.join(map(str, paths.values()))}.{notice}")


@tenant.command("list")
def list_tenants(as_json: AsJson = False) -> None:
    """Every tenant, with those that were revoked."""
    with open_admin(read_settings()) as admin:
        found = admin.tenants()
    _list(as_json, "tenants", found, ["name"])


@tenant.command("revoke")
def revoke_tenant(name: Name, as_json: AsJson = False) -> None:
    """Stop all of a tenant's tokens, at once and for good. Its records stay."""
    with open_admin(read_settings()) as admin:
        _say(as_json, admin.revoke(name).as_json(), f"Revoked {name} and all its tokens.")


@tenant.command("delete")
def delete_tenant(
    name: Name,
    yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete a tenant with all its records, tokens and indexes. This cannot be undone."""
    with open_admin(read_settings()) as admin:
        admin.removable(name)
        question = f"All of {name}'s chats, orders and usage go for good. Type its name to go on"
        if not yes and prompt(question, err=True) != name:
            raise BadRequest("That is not its name, so nothing was deleted.")
        _say(as_json, admin.delete(name).as_json(), f"Deleted {name} and all its records.")


@token.command("create")
def create_token(
    holder: Annotated[str, Option(help="Who or what will use it. The audit shows this name.")],
    tenant: Annotated[str | None, Option(help="JEOLAI_TENANT if not given.")] = None,
    role: Annotated[TokenRole, Option(case_sensitive=False)] = "client",
    as_json: AsJson = False,
) -> None:
    """Make a token. It is printed once, and only its hash is kept."""
    with open_admin(read_settings()) as admin:
        made, secret = admin.create_token(admin.home if tenant is None else tenant, role, holder)
    text = f"{made.id}: {made.role} of {made.tenant}, held by {made.holder}. It is shown only once."
    _say(as_json, made.as_json() | {"token": secret}, f"{text}\n{secret}")


@token.command("list")
def list_tokens(
    tenant: Annotated[str | None, Option(help="Only this tenant's.")] = None,
    as_json: AsJson = False,
) -> None:
    """Each token's id, tenant, role and holder."""
    with open_admin(read_settings()) as admin:
        found = admin.tokens(tenant)
    _list(as_json, "tokens", found, ["id", "tenant", "role", "holder"])


@token.command("revoke")
def revoke_token(
    token_id: Annotated[str, Argument(metavar="ID", help="As `jeolai token list` shows it.")],
    as_json: AsJson = False,
) -> None:
    """Stop a token, at once on every replica."""
    with open_admin(read_settings()) as admin:
        gone = admin.revoke_token(token_id)
    _say(as_json, gone.as_json(), f"Revoked {gone.id}, held by {gone.holder}.")


def _demo_notice(admin: Admin, name: str) -> str:
    notice = admin.demo_notice(name)
    return f"\n{notice}" if notice else ""


def _paths(home: Path | None, *given: Path | None) -> dict[str, Path]:
    names = ("catalog.csv", "promotions.csv", "policy.yaml", "pricing.yaml")
    named = {name: path for name, path in zip(names, given, strict=True) if path}
    return (files_in(home) if home else {}) | named


def _say(as_json: bool, value: dict[str, Any], text: str) -> None:
    print(json.dumps(value, indent=1) if as_json else plain(text))


def _list(as_json: bool, title: str, found: Sequence[Tenant | Token], columns: list[str]) -> None:
    records = [each.as_json() for each in found]
    rows = [[name.upper() for name in (*columns, "created", "status")]]
    for record in records:
        status = f"revoked {record['revoked_at'][:10]}" if record["revoked_at"] else "active"
        rows.append([*(record[name] for name in columns), record["created_at"][:10], status])
    _say(
        as_json, {title: records}, "\n".join(aligned(rows)) if records else f"There are no {title}."
    )
