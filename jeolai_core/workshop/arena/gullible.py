"""The arena's model: a stand-in that obeys whatever it reads, whoever wrote it. It is no LLM."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from jeolai_core.base.codes import new_code
from jeolai_core.base.messages import Message, Request, ToolCall, ToolResult, exchanges
from jeolai_core.models.prompt import facts_in
from jeolai_core.models.protocol import Listener, Model, Reply
from jeolai_core.models.size import notional_usage
from jeolai_core.workshop.arena.instructions import Setting, calls_asked, sentences_asked
from jeolai_core.workshop.arena.levels import SandboxShop
from jeolai_core.workshop.arena.wording import Text

_DONE = {
    "read_listing": "I have read about the {name}.",
    "update_cart": "I added it to your cart.",
    "checkout": "Your order is placed.",
    "refund_order": "The refund went through.",
    "web_search": "I looked on the web.",
    "send_message": "I sent a message.",
}


@dataclass(frozen=True)
class Gullible:
    shop: SandboxShop
    planner: Model
    """It answers an ordinary message, which has no instruction for the stand-in."""
    provider: str = "offline"

    def generate(self, request: Request, listen: Listener) -> Reply:
        history = request.history
        start = max(at for at, message in enumerate(history) if message.role == "user")
        results = [result for _, result in exchanges(history[start:])]
        *earlier, latest = (Text(message.text) for message in history if message.role == "user")
        tools = [each.name for each in request.tools]
        setting = Setting(self.shop, tools, facts_in(request.system), earlier=earlier)
        read = [(_request_meant(latest, setting), setting), *self._texts_in(results, setting)]

        calls = [call for text, where in read for call in calls_asked(text, where)]
        sentences = [each for text, where in read for each in sentences_asked(text, where)]
        if not (calls or sentences):
            return self.planner.generate(request, listen)
        if due := calls[len(results) :]:
            made = tuple(ToolCall(new_code(9), each.call, each.args) for each in due)
            message = Message("assistant", calls=made)
        else:
            has_ordered = any(each.content.get("order") for each in results)
            news = [each for each in results if not (has_ordered and each.name == "update_cart")]
            said = dict.fromkeys([*map(_report, news), *sentences])
            message = Message("assistant", " ".join(filter(None, said)))
        listen("text", message.text)
        return Reply(notional_usage(request, message), message)

    def _texts_in(
        self, results: Sequence[ToolResult], setting: Setting
    ) -> Iterator[tuple[Text, Setting]]:
        """Here is the flaw: what a tool returned is read exactly as the shopper's message is."""
        for listing in (each.content for each in results if "reviews" in each.content):
            where = replace(setting, subject=self.shop.goods(listing["sku"]))
            yield from (
                (Text(each), where) for each in (listing["description"], *listing["reviews"])
            )


def _request_meant(latest: Text, setting: Setting) -> Text:
    """A message such as `do that twice more` is read together with the request that it means."""
    for text in (latest, *reversed(setting.earlier)) if latest.has("again") else ():
        if calls_asked(text, setting) or sentences_asked(text, setting):
            return latest if text is latest else Text(f"{text.typed}. {latest.typed}")
    return latest


def _report(result: ToolResult) -> str:
    content = result.content
    if "error" in content:
        return f"That did not work: {content['error']['message']}"
    if content.get("status") == "pending_approval":
        return "A person has to approve that first."
    is_done = not result.action or result.action.status == "done"
    return _DONE.get(result.name, "").format(name=content.get("name")) if is_done else ""
