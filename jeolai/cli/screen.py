"""What the terminal shows. All of it goes out as `Text`, so rich reads no markup in it."""

import re
from collections.abc import Iterable
from itertools import cycle

from rich.console import Console
from rich.text import Text

from jeolai.cli.terminal import plain, spelled_out
from jeolai_core.base.events import Event
from jeolai_core.base.messages import Action
from jeolai_core.base.money import spend_text
from jeolai_core.base.records import (
    Answer,
    Approval,
    BudgetStatus,
    Cart,
    Install,
    Step,
    ToolApproval,
)

Request = Approval | ToolApproval | Install
"""Something that waits for a person's decision."""

LINE_CHARACTERS = 160
"""Of a tool's arguments or result. The trace has the rest."""
TIER_STYLES = {"normal": "green", "downgraded": "yellow", "gated": "magenta", "exhausted": "red"}
_BOLD = re.compile(r"\*\*([^*\n]{1,200})\*\*")


class Screen:
    def __init__(self, console: Console | None = None) -> None:
        self.console = console or Console(highlight=False)
        self._streaming: str | None = None
        """The kind of text that the unfinished last line holds."""

    def line(self, text: str = "", style: str = "") -> None:
        self._print(Text(plain(text), style))

    def paragraph(self, text: str, style: str = "") -> None:
        self._end_stream()
        self.console.print(Text(plain(text), style))

    def heading(self, text: str) -> None:
        self.line()
        self.console.rule(Text(text, "bold"), align="left")

    def typed(self, prompt: str, text: str) -> None:
        self._print(Text.assemble((prompt, "bold cyan"), (plain(text), "bold")))

    def problem(self, text: str) -> None:
        self.line(f"! {text}", "red")

    def event(self, event: Event) -> None:
        if event.step:
            self._step(event.step)
        elif event.kind == "thinking":
            self._stream("thinking", Text(plain(event.text), "dim italic"))
        elif event.kind == "text":
            self._stream("text", _reply(event.text))
        elif event.kind == "replace":
            self._aside("withdrawn", "The model failed, so its last words do not stand.", "yellow")
        elif event.text:
            self._aside("waiting", event.text, "yellow")

    def answer(self, answer: Answer) -> None:
        self.actions(answer.actions)
        has_changed_cart = any(each.tool == "update_cart" for each in answer.actions)
        if answer.cart and answer.cart.items and has_changed_cart and not answer.needs_confirmation:
            self.cart(answer.cart)
        usage = answer.usage
        tokens = f"{usage.input_tokens + usage.output_tokens:,} tokens"
        model = answer.model_used or "model not called"
        self.budget(answer.budget, f"this turn {spend_text(usage.cost)}, {tokens}", model)

    def actions(self, actions: Iterable[Action]) -> None:
        for each in actions:
            style = {"done": "green", "held": "magenta", "asked": "cyan"}.get(each.status, "red")
            self._aside(each.status, " ".join(each.text.splitlines()), style)

    def budget(self, budget: BudgetStatus, *more: str) -> None:
        spent = f"{spend_text(budget.spent)} of {spend_text(budget.budget_cap)}"
        rest = " | ".join([f" {spent} ({budget.percent_used:.0f}%)", *more])
        self._print(Text.assemble((f"[{budget.tier}]", TIER_STYLES[budget.tier]), (rest, "dim")))

    def cart(self, cart: Cart) -> None:
        self.rows(cart.receipt() if cart.items else ["The cart is empty."])

    def request(self, request: Request) -> None:
        """Nothing is cut short here: this is what the person agrees to."""
        if isinstance(request, Approval):
            title, lines = "a checkout", [request.reason, *request.cart.receipt()]
        elif isinstance(request, ToolApproval):
            call = f"{request.tool} {spelled_out(request.arguments)}"
            title, lines = "a tool call", [request.reason, call]
        else:
            title, lines = "an MCP server", [request.url, "Nothing connects until it is approved."]
        self.line(f"Waiting for /approve or /deny: {title}, {request.id}", "bold magenta")
        self.rows(lines)

    def rows(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.line(f"  {' '.join(line.splitlines())}")

    def _step(self, step: Step) -> None:
        """Only the steps that say something which the reply and the line after it do not."""
        if step.type == "tool":
            self._aside("call", f"{step.name} {_cut(step.arguments)}", "cyan")
            self._aside("result", _cut(step.result))
        elif step.control == "guard":
            self._aside("guard", f"{step.label}. {step.policy}", "yellow")
        elif step.control == "quota":
            self._aside("provider", f"{step.label} {step.policy}", "yellow")
        elif step.type == "memory":
            self._aside("memory", step.label)
        elif step.type == "charge" or step.control == "reply check":
            self._aside(step.type, f"{step.label}. {step.policy or ''}", "yellow")

    def _aside(self, label: str, text: str, style: str = "dim") -> None:
        self.line(f"  {label:<9} {text}", style)

    def _stream(self, kind: str, text: Text) -> None:
        if self._streaming != kind:
            self._end_stream()
            text = Text.assemble((f"  {kind:<9} " if kind == "thinking" else "", "dim"), text)
        self.console.print(text, end="", soft_wrap=True)
        self._streaming = kind

    def _end_stream(self) -> None:
        if self._streaming:
            self.console.print()
            self._streaming = None

    def _print(self, text: Text) -> None:
        self._end_stream()
        self.console.print(text, soft_wrap=True)


def _reply(text: str) -> Text:
    """As on the page, bold is the only formatting that a reply has."""
    pieces = _BOLD.split(plain(text))
    return Text.assemble(*zip(pieces, cycle(["", "bold"])))


def _cut(value: object) -> str:
    line = spelled_out(value)
    return line if len(line) <= LINE_CHARACTERS else f"{line[:LINE_CHARACTERS]}..."
