"""Errors, named for who must act. Every message is safe to show to that person."""

from collections.abc import Mapping


class JeolError(Exception):
    """The base of every error that JeolAI raises on purpose."""

    code = "error"

    def __init__(self, message: str, *, code: str | None = None, **details: object) -> None:
        super().__init__(message)
        self.message = message
        self.details = details
        if code:
            self.code = code

    def as_json(self) -> dict[str, object]:
        """The one shape of an error, for an HTTP caller and for a model alike."""
        return {"error": {"code": self.code, "message": self.message, **self.details}}


class SetupError(JeolError):
    """The facilitator must fix a file or a setting."""

    code = "setup"


class StorageError(JeolError):
    """The operator must look at the database or its disk. The failed write changed nothing."""

    code = "storage"


class LeaseExpired(StorageError):
    """The caller must try again: another replica counted this one as dead, and ended its work."""

    code = "interrupted"

    def __init__(self) -> None:
        super().__init__("This server was out of touch with the database for too long. Try again.")


class BadRequest(JeolError):
    """The caller must change what they sent."""

    code = "bad_request"


class NotSignedIn(JeolError):
    """The caller must present a valid token, link or code."""

    code = "unauthorized"


class Forbidden(JeolError):
    """Someone with another role must do this."""

    code = "forbidden"


class NotFound(JeolError):
    """The caller named something that does not exist, or that is not theirs to see."""

    code = "not_found"


class Conflict(JeolError):
    """The caller must read the state again, because it has changed."""

    code = "conflict"


class StaleView(Conflict):
    """The caller must read the present state in this error. It then counts as shown to them."""


class RateLimited(JeolError):
    """The caller must wait."""

    code = "rate_limited"


class Overloaded(JeolError):
    """The caller must try again: the server has more work waiting than it can do."""

    code = "overloaded"


class ModelError(JeolError):
    """The model gave no usable answer. Sending the same message again resumes the turn."""

    code = "model_failed"


class OutcomeUnknown(JeolError):
    """A person must check whether a call that changes something ran. It has not failed."""

    def __init__(self, cause: str, *, code: str, advice: str = "") -> None:
        advice = advice or "The call may have run. Check whether it did before repeating it."
        super().__init__(f"{cause} {advice}", code=code, may_have_run=True)


def may_have_run(result: Mapping[str, object] | None) -> bool:
    """Whether a tool's result, as it is stored and as the model reads it, is `OutcomeUnknown`."""
    error = result and result.get("error")
    return isinstance(error, dict) and error.get("may_have_run") is True
