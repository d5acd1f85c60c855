"""Opens the provider that the settings choose, importing only its SDK."""

from typing import TYPE_CHECKING

from pydantic import HttpUrl, SecretStr, ValidationError

from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import Settings
from jeolai_core.models.protocol import Model

if TYPE_CHECKING:
    from google.auth.credentials import Credentials


def open_model(settings: Settings) -> Model:
    """Make no model call. A setting that is missing or unusable raises `SetupError`."""
    openers = {"gemini": _gemini, "vertex": _vertex, "openai": _openai}
    if settings.chosen_provider not in openers:
        raise SetupError("JEOLAI_PROVIDER must be gemini, vertex or openai to use a model.")
    return openers[settings.chosen_provider](settings)


def _gemini(settings: Settings) -> Model:
    key = _secret(settings.gemini_api_key, "GEMINI_API_KEY")
    if not key:
        raise SetupError("Gemini needs GEMINI_API_KEY. Set it in the environment or in .env.")
    base_url = _address(settings.gemini_base_url, "GOOGLE_GEMINI_BASE_URL")

    from jeolai_core.models.gemini import Gemini

    return Gemini.with_key(key, base_url)


def _vertex(settings: Settings) -> Model:
    project = (settings.vertex_project or "").strip()
    location = (settings.vertex_location or "").strip()
    needed = {"GOOGLE_CLOUD_PROJECT": project, "GOOGLE_CLOUD_LOCATION": location}
    if missing := " and ".join(name for name, value in needed.items() if not value):
        raise SetupError(f"Vertex AI needs {missing}, in the environment or in .env.")
    # The location becomes part of the host name that the credentials are sent to.
    if not (location.isascii() and location.replace("-", "").isalnum()):
        raise SetupError("GOOGLE_CLOUD_LOCATION must be a name such as global or us-central1.")
    base_url = _address(settings.vertex_base_url, "GOOGLE_VERTEX_BASE_URL")

    from jeolai_core.models.gemini import Gemini

    return Gemini.on_vertex(project, location, _google_credentials(settings), base_url)


def _openai(settings: Settings) -> Model:
    key = _secret(settings.openai_api_key, "OPENAI_API_KEY")
    base_url = _address(settings.openai_base_url, "OPENAI_BASE_URL")
    if not key and not base_url:
        raise SetupError("Set OPENAI_API_KEY, or OPENAI_BASE_URL for a server that needs no key.")

    from jeolai_core.models.openai import OpenAICompatible

    return OpenAICompatible(key, base_url, settings.openai_cap_field)


def _google_credentials(settings: Settings) -> "Credentials":
    import google.auth
    from google.auth.exceptions import GoogleAuthError
    from google.oauth2.credentials import Credentials

    if token := _secret(settings.vertex_access_token, "JEOLAI_VERTEX_ACCESS_TOKEN"):
        return Credentials(token)  # type: ignore[no-untyped-call]
    try:
        found, _ = google.auth.default(scopes=["https://www.googleapis.com/auth/cloud-platform"])
    except GoogleAuthError:
        raise SetupError(
            "Vertex AI found no Google credentials. Run `gcloud auth application-default login`, "
            "or set GOOGLE_APPLICATION_CREDENTIALS or JEOLAI_VERTEX_ACCESS_TOKEN."
        ) from None
    return found


def _secret(value: SecretStr | None, variable: str) -> str:
    secret = value.get_secret_value().strip() if value else ""
    if not (secret.isascii() and secret.isprintable()):
        raise SetupError(f"{variable} has a character that no key has. Copy it again.")
    return secret


def _address(value: str | None, variable: str) -> str | None:
    if value is None:
        return None
    try:
        return str(HttpUrl(value))
    except ValidationError:
        raise SetupError(f"{variable} must be an address that starts with http(s)://.") from None
