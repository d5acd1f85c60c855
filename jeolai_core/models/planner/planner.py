"""The planner behind the `Model` protocol."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from jeolai_core.base.messages import Message, Original, Request, ToolCall
from jeolai_core.models.planner.history import PROVIDER
from jeolai_core.models.planner.script import respond
from jeolai_core.models.planner.state import State, Waiting
from jeolai_core.models.planner.vocabulary import Vocabulary
from jeolai_core.models.protocol import Listener, Reply
from jeolai_core.models.size import notional_usage
from jeolai_core.shop.snapshot import CatalogSnapshot
from jeolai_core.text.embeddings import Embedder


class Planner:
    """Reads the history, then calls tools or words a reply from their results, as an LLM would."""

    provider = PROVIDER

    def __init__(
        self,
        snapshot: Callable[[], CatalogSnapshot],
        currency: Callable[[], str],
        added_tools: Sequence[str] = (),
        embedder: Embedder | None = None,
    ) -> None:
        self._snapshot, self._currency = snapshot, currency
        self._added_tools, self._embedder = added_tools, embedder
        self._words: Vocabulary | None = None

    def generate(self, request: Request, listen: Listener) -> Reply:
        state = State(
            request, self._vocabulary(), self._currency(), self._added_tools, self._embedder
        )
        try:
            message = Message("assistant", respond(state))
        except Waiting as waiting:
            message = Message("assistant", calls=_numbered(waiting, request))
        if state.gists and request.history and request.history[-1].role == "user":
            listen("thinking", f"I should {', then '.join(dict.fromkeys(state.gists))}.")
        usage = notional_usage(request, message)
        if message.text:
            listen("text", message.text)
            notes = state.notes.model_dump_json(exclude_defaults=True)
            message = replace(message, original=Original(PROVIDER, request.model, notes))
        return Reply(usage, message)

    def _vocabulary(self) -> Vocabulary:
        snapshot, words = self._snapshot(), self._words
        if not words or words.snapshot is not snapshot:
            words = self._words = Vocabulary(snapshot, earlier=words)
        return words


def _numbered(waiting: Waiting, request: Request) -> tuple[ToolCall, ...]:
    """Ids that no call in the history has, in case an LLM is sent that history later."""
    used = (call.id.removeprefix(f"{PROVIDER}-") for each in request.history for call in each.calls)
    first = 1 + max((int(each) for each in used if each.isdecimal()), default=0)
    return tuple(
        ToolCall(f"{PROVIDER}-{number}", name, arguments)
        for number, (name, arguments) in enumerate(waiting.calls, start=first)
    )
