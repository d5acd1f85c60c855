"""The two tokens, and the key that signs cookies."""

import json
import os
import secrets
from dataclasses import dataclass, field
from typing import Annotated

from filelock import FileLock
from pydantic import StringConstraints, TypeAdapter

from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import SECRETS_FILE, Settings
from jeolai_core.store.database import Database
from jeolai_core.store.opening import explain_file_errors

# An empty token would match a request that has none.
Secret = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


@dataclass(frozen=True)
class Keys:
    api_token: Secret = field(repr=False)
    instructor_token: Secret = field(repr=False)
    cookie_key: Secret = field(repr=False)


def _stored_keys(settings: Settings) -> Keys:
    """Generated at the first start, in a file that only its owner can read."""
    path = settings.data_path / SECRETS_FILE
    with explain_file_errors(path), FileLock(path.with_suffix(".lock")):
        if not path.exists():
            made = {name: secrets.token_urlsafe(32) for name in Keys.__dataclass_fields__}
            unfinished = path.with_suffix(".new")
            descriptor = os.open(unfinished, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
            with os.fdopen(descriptor, "w") as file:
                json.dump(made, file, indent=2)
            unfinished.replace(path)
        try:
            return TypeAdapter(Keys).validate_json(path.read_bytes())
        except ValueError:
            raise SetupError(f"{path} is damaged. Delete it to make new tokens.") from None


def shared_secret(db: Database, name: str, proposal: str) -> str:
    """The value that all replicas use: the first that was ever proposed."""
    sql = "INSERT INTO shared_secrets (name, value) VALUES (?, ?) ON CONFLICT DO NOTHING"
    db.write(sql, name, proposal)
    (row,) = db.query("SELECT value FROM shared_secrets WHERE name = ?", name)
    return str(row["value"])


def load_keys(settings: Settings, db: Database) -> Keys:
    """The environment overrides the stored keys."""
    stored = _stored_keys(settings)
    api, instructor = settings.api_token, settings.instructor_token
    shared = bool(settings.postgres_url)  # a cookie must be good on every replica
    keys = Keys(
        api.get_secret_value() if api else stored.api_token,
        instructor.get_secret_value() if instructor else stored.instructor_token,
        shared_secret(db, "cookie_key", stored.cookie_key) if shared else stored.cookie_key,
    )
    if keys.api_token == keys.instructor_token:
        raise SetupError("JEOLAI_API_TOKEN and JEOLAI_INSTRUCTOR_TOKEN must differ.")
    return keys
