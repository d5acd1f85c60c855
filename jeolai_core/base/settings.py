"""Settings from the environment and `.env`, and where the four editable files are."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, Self

from dotenv import dotenv_values
from pydantic import AliasChoices, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from jeolai_core.base.errors import SetupError

DEFAULT_EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
Provider = Literal["offline", "gemini", "vertex", "openai"]
Signal = Literal["traces", "metrics"]
SIGNALS: tuple[Signal, ...] = ("traces", "metrics")
TENANT_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
SECRETS_FILE = "secrets.json"
EDITABLE_FILES = ("policy.yaml", "pricing.yaml", "catalog.csv", "promotions.csv")


def shipped(name: str) -> Path:
    """A file that comes with JeolAI: inside the package in a wheel, at the top of a clone."""
    package = Path(__file__).parents[1]
    packed = package / "shipped"
    return (packed if packed.is_dir() else package.parent) / name


@contextmanager
def needs_extra(extra: str, asked_by: str) -> Iterator[None]:
    """Turn the failed import of an optional dependency into advice on installing it."""
    try:
        yield
    except ImportError:
        raise SetupError(
            f"{asked_by} needs the `{extra}` extra. In a clone, start the command with"
            f' `uv run --extra {extra}`, or run `pip install ".[{extra}]"`.'
        ) from None


class Settings(BaseSettings):
    """Each field is read from `JEOLAI_<NAME>`, or from the vendor's variable named beside it."""

    model_config = SettingsConfigDict(
        env_prefix="JEOLAI_",
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        validate_by_name=True,
    )

    home: Path = Path()
    data_dir: Path | None = None
    database_url: SecretStr | None = None
    database_connections: int = Field(10, ge=2, le=1000)
    tenant: str = Field("default", pattern=f"^{TENANT_NAME.pattern}$")
    """The one whose pages are served, and whose catalog and rules are the files in `home`."""
    meilisearch_url: str | None = None
    meilisearch_key: SecretStr | None = None
    approval_webhook_url: SecretStr | None = None
    approval_webhook_secret: SecretStr | None = None
    approval_reminder_minutes: float | None = Field(None, gt=0)
    telemetry: bool = True
    """Off, the OTEL_* variables are left to the program that embeds JeolAI."""
    catalog: Path | None = None
    promotions: Path | None = None
    tools: Path | None = None
    """A Python file whose `@tool` functions join the built-in ones."""
    simulate_orders: bool = False
    """No order goes to that file's `OrderSystem`."""
    provider: Provider | None = None
    api_token: SecretStr | None = None
    instructor_token: SecretStr | None = None
    public_url: str | None = None
    room_code: str | None = None
    """`off` opens the room. Without one, pages that other machines can reach get one made."""
    log_secrets: bool = True
    """Off, the room code and the instructor's link stay out of the output and of request logs."""
    embedding_model: str = DEFAULT_EMBEDDING_MODEL
    """A model's name on Hugging Face, a folder that holds one, or `off`."""
    memory_embedding_model: str | None = None
    """A model at the OpenAI-compatible /embeddings endpoint. Without it, memory embeds locally."""

    gemini_api_key: SecretStr | None = Field(
        None, validation_alias=AliasChoices("GOOGLE_API_KEY", "GEMINI_API_KEY")
    )
    gemini_base_url: str | None = Field(None, validation_alias="GOOGLE_GEMINI_BASE_URL")
    use_vertex: bool = Field(
        False,
        validation_alias=AliasChoices("GOOGLE_GENAI_USE_ENTERPRISE", "GOOGLE_GENAI_USE_VERTEXAI"),
    )
    vertex_project: str | None = Field(None, validation_alias="GOOGLE_CLOUD_PROJECT")
    vertex_location: str | None = Field(None, validation_alias="GOOGLE_CLOUD_LOCATION")
    vertex_base_url: str | None = Field(None, validation_alias="GOOGLE_VERTEX_BASE_URL")
    vertex_access_token: SecretStr | None = None
    """Used in place of Google's default credentials."""
    openai_api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")
    openai_base_url: str | None = Field(None, validation_alias="OPENAI_BASE_URL")
    tavily_api_key: SecretStr | None = Field(None, validation_alias="TAVILY_API_KEY")
    tavily_base_url: str = "https://api.tavily.com"
    openai_cap_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"

    def __init__(self, **values: Any) -> None:
        file = values.get("_env_file", self.model_config["env_file"])
        values.setdefault("_env_file_encoding", _env_encoding(file))
        super().__init__(**values)

    @field_validator("provider", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value

    @field_validator("database_url")
    @classmethod
    def _postgres(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(("postgresql://", "postgres://")):
            raise ValueError("give a postgresql:// address. For SQLite, set JEOLAI_DATA_DIR")
        return url

    @field_validator("public_url")
    @classmethod
    def _whole_site(cls, url: str | None) -> str | None:
        if url and not re.fullmatch(r"https?://[^/\s]+/?", url):
            raise ValueError("give an address with no path, such as https://shop.example.com")
        return url and url.rstrip("/")

    @property
    def chosen_provider(self) -> Provider:
        if self.provider:
            return self.provider
        if self.use_vertex:
            return "vertex"
        return "gemini" if self.gemini_api_key else "offline"

    @property
    def postgres_url(self) -> str | None:
        return self.database_url.get_secret_value() if self.database_url else None

    @property
    def exports_telemetry(self) -> bool:
        return self.telemetry and bool(exported_signals(otel_variables()))

    def with_scratch_database(self, folder: Path) -> Self:
        """The same shop on a new SQLite database in `folder`, with no service or telemetry."""
        unset = ("database_url", "meilisearch_url", "approval_webhook_url")
        changes = {"data_dir": folder, "telemetry": False, "simulate_orders": True}
        return self.model_copy(update=changes | dict.fromkeys(unset))

    @property
    def data_path(self) -> Path:
        return self.data_dir or self.home / ".jeolai"

    def named_file(self, name: str) -> Path | None:
        return {"catalog.csv": self.catalog, "promotions.csv": self.promotions}.get(name)

    def file(self, name: str) -> Path:
        """One of the editable files: the one named by a flag, the home's, or the shipped one."""
        own = self.home / name
        return self.named_file(name) or (own if own.exists() else shipped(name))


def read_settings(**overrides: object) -> Settings:
    """Read the environment. A value that cannot be used is named, but never repeated."""
    given = {name: value for name, value in overrides.items() if value is not None}
    try:
        return Settings(**given)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        variable = name if name.isupper() else f"JEOLAI_{name.upper()}"
        raise SetupError(f"{variable}: {first['msg'].removeprefix('Value error, ')}.") from None


def environment() -> dict[str, str]:
    """Every variable that is set. As with every setting, the environment comes before `.env`."""
    file = Settings.model_config["env_file"]
    written = dotenv_values(str(file), encoding=_env_encoding(file)) if file else {}
    return {
        name: value.strip()
        for name, value in (*written.items(), *os.environ.items())
        if value and value.strip()
    }


def _env_encoding(file: object) -> str:
    """Windows PowerShell writes UTF-16, and some editors put a byte order mark before UTF-8."""
    if not (isinstance(file, str | Path) and Path(file).is_file()):
        return "utf-8-sig"
    try:
        content = Path(file).read_bytes()
    except OSError as error:
        raise SetupError(f"{file}: {error.strerror}.") from None
    encoding = json.detect_encoding(content)
    with suppress(UnicodeError):
        if "\0" not in content.decode(encoding):
            return encoding
    raise SetupError(
        f"{file}: this is not UTF-8 or UTF-16 text throughout. PowerShell's `>>` can mix the two."
        " Write the file again in an editor, and save it as UTF-8."
    )


def otel_variables() -> dict[str, str]:
    return {name: value for name, value in environment().items() if name.startswith("OTEL_")}


def otlp_variable(variables: Mapping[str, str], signal: Signal, option: str) -> str:
    """The name that counts: the signal's own if it is set, or else the common one."""
    own = f"OTEL_EXPORTER_OTLP_{signal.upper()}_{option}"
    return own if own in variables else f"OTEL_EXPORTER_OTLP_{option}"


def exported_signals(variables: Mapping[str, str]) -> list[Signal]:
    """Only those with a collector named for them, so that none goes to a default address."""
    if variables.get("OTEL_SDK_DISABLED", "").lower() == "true":
        return []
    return [
        signal
        for signal in SIGNALS
        if otlp_variable(variables, signal, "ENDPOINT") in variables
        and variables.get(f"OTEL_{signal.upper()}_EXPORTER", "").lower() != "none"
    ]
