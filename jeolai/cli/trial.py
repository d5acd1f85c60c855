"""`jeolai doctor`'s trial of a model: a tool round trip through the whole loop."""

from dataclasses import replace

from jeolai_core import CLIENT, JeolAI, JeolError, Settings
from jeolai_core.base.messages import Request
from jeolai_core.base.money import spend_text
from jeolai_core.models.protocol import Listener, Model, Reply
from jeolai_core.models.providers import open_model

MESSAGE = "Look up what is in my cart, and search the shop for a gift."
CAUSE_CHARACTERS = 600


class Trial:
    """Wraps the provider to keep each raw error, which the loop shows to nobody."""

    def __init__(self, settings: Settings) -> None:
        self._model = None if settings.chosen_provider == "offline" else open_model(settings)
        self._settings = settings
        self._attempts: list[tuple[Request, Reply]] = []

    @property
    def model(self) -> Model | None:
        """For `open_app`."""
        return self if self._model else None

    @property
    def provider(self) -> str:
        return self._settings.chosen_provider

    def generate(self, request: Request, listen: Listener) -> Reply:
        assert self._model
        reply = self._model.generate(request, listen)
        self._attempts.append((request, reply))
        # A room waits a minute for a busy provider. The facilitator wants to hear of it now.
        if reply.fault and reply.fault.overloaded:
            return replace(reply, fault=replace(reply.fault, retry=False))
        return reply

    def run(self, app: JeolAI, name: str) -> str:
        """How the model called `name` did. Each call is capped and priced like any other."""
        escalate = name != app.policy.models.economy
        if escalate and not app.policy.tiers.normal.capable_model:
            return f"{name} was not tried: the normal tier does not allow it"
        self._attempts.clear()
        app.diagnostics.forget_outages()  # so that each model is tried, whatever the other met
        try:
            answer = app.chat(CLIENT, MESSAGE, wants_escalation=escalate)
        except JeolError as error:
            raise JeolError(f"{name}: {error.message}{self._cause(name)}") from None
        steps = app.trace(CLIENT, answer.session_id)
        if out := next((step for step in steps if step.control == "quota"), None):
            raise JeolError(f"{name}: {out.label} {out.policy}{self._cause(name)}")
        if (answer.model_used or "").removeprefix("offline:") != name:
            why = (
                "The budgets leave too little for it."
                if answer.domain_allowed
                else "The guard rejects the trial's message."
            )
            raise JeolError(f"{name} gave no answer. {why}")
        cost = spend_text(answer.usage.cost)
        if not self._model:
            return f"{answer.model_used} answered for {cost} (notional: there is no key)"
        if not any(request.history[-1].results for request, _ in self._attempts):
            return (
                f"{name} answered for {cost}\nWARN  {name} called no tool when asked to."
                " A shop needs a model that does."
            )
        return f"{name} called a tool, read its result and answered, for {cost}"

    def _cause(self, name: str) -> str:
        errors = [reply.error for request, reply in self._attempts if request.model == name]
        if not (errors and (error := errors[-1])):
            return ""
        text = " ".join(str(error.__cause__ or error).split()) or type(error).__name__
        settings = self._settings
        for key in (settings.gemini_api_key, settings.vertex_access_token, settings.openai_api_key):
            if secret := key and key.get_secret_value().strip():
                text = text.replace(secret, "[key]")
        return f"\n      The cause: {text[:CAUSE_CHARACTERS]}"
