"""The stages of one turn. Each appends its step to the trace."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from functools import cached_property
from typing import Literal

from jeolai_core.base.clock import stopwatch
from jeolai_core.base.errors import ModelError
from jeolai_core.base.messages import Action, Message, ToolCall, ToolResult
from jeolai_core.base.records import Step
from jeolai_core.base.storable import storable_message, storable_text
from jeolai_core.guard.grounding.check import Evidence, SentenceGate, Withheld
from jeolai_core.memory import Notebook, memory_block, without_secrets
from jeolai_core.models.calls import Call, Calls
from jeolai_core.models.conversation import Conversation
from jeolai_core.models.prompt import ChatContext, system_prompt
from jeolai_core.models.protocol import Fault, Reply
from jeolai_core.models.retries import Retries
from jeolai_core.policy.charges import Purse
from jeolai_core.policy.tiers import TierDecision
from jeolai_core.store.journal import Journal
from jeolai_core.store.queueing import taken_for_lost
from jeolai_core.store.sessions import packed, unpacked
from jeolai_core.tools.agent import Agent
from jeolai_core.tools.confirmation import Confirmation
from jeolai_core.tools.progress import cut_short
from jeolai_core.tools.registry import ToolContext, result_of

OUTPUT_CUT = "output_cut"
CUT_NOTE = "(This answer was cut off at the output limit.)"


class Turn:
    def __init__(
        self,
        agent: Agent,
        journal: Journal,
        who: str,
        context: ChatContext,
        wants_escalation: bool,
        at_end: Callable[[], None],
    ) -> None:
        self._agent, self._services, self._store = agent, agent.services, agent.services.store
        self._journal, self._who, self._context = journal, who, context
        self._session, self._text = journal.session, journal.draft.message
        self._wants_escalation, self._at_end = wants_escalation, at_end
        self._purse = Purse(agent.services, agent.meter, self._session, journal.log)
        self._confirmation = Confirmation(agent.services, self._session, context.role)
        self._evidence = Evidence()
        self._withheld: list[Withheld] = []
        self._asked, self._results = Message("assistant"), list[ToolResult]()
        self._steps, self._retries = 0, Retries()
        self.role, self.allowed = context.role, False

    def receive(self) -> None:
        with self._store.transaction():
            sent, self._session = self._session, self._store.sessions[self._session.id]
            self._confirmation.read(self._text, sent, self._session)
            number = self._journal.draft.turn = self._session.turns + 1
            self._store.history.append(self._session, unpacked(self._session.unfinished))
            self._store.sessions.change(
                self._session.id,
                turns=number,
                running=True,
                role=self.role,
                confirming=False,
                unfinished=None,
            )
            arguments = {
                "message": self._text,
                "wants_escalation": self._wants_escalation,
                **self._context.as_json(),
            }
            result = {"masked": list(self._journal.masked)}
            self._journal.log(
                Step(type="request", label="Message received", arguments=arguments, result=result)
            )

    def passes_guard(self) -> bool:
        self._services.embedder.wait_if_new()  # so that a first message is judged like any other
        elapsed_ms = stopwatch()
        guard, previous = self._services.config.guard, self._session.last_reply
        verdict = guard.check(self._text, previous, self.role)
        self.allowed = verdict.allowed
        step = Step(
            type="guard",
            label="Passed the guard" if verdict.allowed else "Rejected by the guard",
            name=verdict.rule,
            result={"allowed": verdict.allowed, "score": verdict.score},
            latency_ms=elapsed_ms(),
            policy=verdict.reason,
        )
        self._journal.log(step)
        return verdict.allowed

    def reject(self) -> None:
        self._journal.say(self._services.config.policy.guard.rejection)
        note = "0 tokens, $0, 0 tool calls. The message stays out of the model's history."
        self._end("rejected", "Model not called", note, rejections=self._session.rejections + 1)

    def has_steps_left(self) -> bool:
        return self._steps < self._services.config.policy.limits.steps

    def reserve(self) -> AbstractContextManager[Call | None]:
        return self._calls.reserve()

    def ask_model(self, call: Call) -> Reply:
        """Each sentence reaches the shopper as soon as it has passed the grounding check."""
        journal, before = self._journal, self._journal.draft.text
        gate = SentenceGate(self._evidence, self._services.config.policy.shop.currency)
        heard = False

        def release(text: str) -> None:
            starts_paragraph = text and before and journal.draft.text == before
            journal.say("\n\n" + text if starts_paragraph else text)

        def listen(kind: Literal["text", "thinking"], piece: str) -> None:
            nonlocal heard
            if kind == "thinking":
                return journal.think(piece)
            heard = True
            return release(gate.feed(storable_text(piece)))

        reply = call.model.generate(call.request, listen)
        if reply.fault:
            journal.withdraw(before)
            return reply
        release(gate.feed("" if heard else storable_text(reply.message.text)) + gate.finish())
        self._withheld += gate.withheld
        self._asked, self._results = without_secrets(storable_message(reply.message, gate.text)), []
        return replace(reply, message=self._asked)

    def settle(self, call: Call, reply: Reply) -> None:
        self._calls.settle(call, reply)
        self._steps += not reply.fault

    def retry_or_fail(self, call: Call, fault: Fault) -> None:
        if self._calls.fallback.takes_over(call.request, fault):
            return
        delay = self._retries.delay(fault, self._services.config.policy.models.retries)
        if delay is None:
            raise ModelError(fault.message, code=fault.code, session_id=self._session.id)
        self._journal.wait(f"{fault.message} Trying again in {delay:.2g} s.")
        self._services.store.clock.sleep(delay)

    def run_tool(self, call: ToolCall) -> ToolResult:
        """What a tool changes is never parted from the note that it ran, even by a crash."""
        toolbox = self._agent.toolbox
        if toolbox.is_local_read(call.name):
            return self._use(call)
        if toolbox.is_transactional(call.name):
            with self._store.transaction(), self._confirmation.own_change():
                result = self._use(call)
                self._note_progress(one_is_running=False)
            return result
        # A change outside the database would outlast a power cut, so its note must too.
        with self._store.db.syncing(not toolbox.is_read_only(self.role, call.name)):
            self._note_progress(one_is_running=True)
        result = self._use(call)
        self._note_progress(one_is_running=False)
        return result

    def record(self, message: Message, results: Sequence[ToolResult]) -> None:
        """Calls are stored together with their results, so the history is always valid."""
        with self._store.transaction():
            self._change(unfinished=None)
            self._remember(message, Message("tool", results=tuple(results)))

    def answer(self, reply: Reply) -> None:
        if reply.truncated:
            label = "The answer reached the output cap before its end."
            note = "Thinking and answer share the cap. No tool call of that reply ran."
            self._journal.log(Step(type="policy", label=label, name=OUTPUT_CUT, policy=note))
            self._add_paragraph(CUT_NOTE)
        self._conclude(reply.message)

    def stop_at_step_limit(self) -> None:
        limit = self._services.config.policy.limits.steps
        note = f"A turn may make {limit} model calls."
        self._journal.log(Step(type="policy", label="Step limit", name="step_limit", policy=note))
        text = f"I stopped at the step limit of {limit} model calls. Please ask for less at once."
        self._add_paragraph(text)
        self._conclude(Message("assistant", text))

    def refuse(self) -> None:
        reason = self._calls.fallback.reason or self._read_tier().reason
        self._journal.say(f"I cannot answer now. {reason}")
        self._end("refused", "Model not called", "The policy says when_exhausted: refuse.")

    def abandon(self) -> None:
        """After a failure. If it has said nothing, the yes to code's question may be sent again."""
        draft = self._journal.draft
        was_running = self._store.sessions.change_in_turn(
            self._session.id, draft.turn, running=False
        )
        if was_running and not draft.text:
            self._confirmation.reopen_question()

    @property
    def model_used(self) -> str | None:
        return self._calls.last_name if self.allowed else None

    @property
    def actions(self) -> list[Action]:
        return self._confirmation.report()

    @cached_property
    def _calls(self) -> Calls:
        policy, now = (
            self._services.config.policy,
            self._services.store.clock.local(self._services.config.policy.shop.timezone),
        )
        # Enough to reach the start of the last turn, which may have to be resumed.
        count = max(policy.limits.history_messages, 2 * policy.limits.steps + 1)
        stored = self._store.history.latest(self._session.id, count)
        conversation = Conversation(stored, self._text, self._is_undisturbed)
        self._confirmation.resume([result for _, result in conversation.exchanges])
        memory = self._recall()
        for message in conversation.messages:
            if message.role == "user":
                self._evidence.add_message(message.text)
            for result in message.results:
                self._evidence.add_result(result.content)
        system = system_prompt(policy, self._context, now, memory, self._confirmation.is_answer)
        meter = self._agent.meter
        tier = meter.ruling(meter.standing(self._session)).tier
        tools = self._agent.toolbox.offered(policy, self.role, tier)
        return Calls(
            self._agent,
            self._journal,
            conversation,
            system,
            tools,
            self._wants_escalation,
            self._context.mischief,
        )

    @cached_property
    def _tool_context(self) -> ToolContext:
        conversation = self._calls.conversation
        context = ToolContext(
            self._services,
            self._session,
            self._who,
            self.role,
            self._read_tier,
            self._purse,
            said=[each.text for each in conversation.messages if each.role == "user"],
            consent=self._confirmation.consent,
            shown=self._confirmation.shown,
        )
        for call, result in conversation.exchanges:
            if result.action and result.action.status != "refused":
                context.writes.add(call.name, self._agent.toolbox.as_write(context, call))
        return context

    def _is_undisturbed(self) -> bool:
        """Whether no button or decision has acted since the last turn's tools did."""
        last = self._store.trace.latest(self._session.id, 1, ("tool", "approval", "order"))
        return all(step.turn for step in last)

    def _recall(self) -> str:
        """The user once said these facts, so they count as evidence like their messages."""
        elapsed_ms = stopwatch()
        notebook = Notebook(self._services, self._session, self.role, self._purse)
        entries, method = notebook.recall(self._text)
        for entry in reversed(entries):
            self._evidence.add_message(entry.fact)
        if entries:
            step = Step(
                type="memory",
                label=f"Recalled {len(entries)} fact" + "s" * (len(entries) > 1),
                name="recall",
                result={"memories": [entry.as_json() for entry in entries]},
                latency_ms=elapsed_ms(),
                policy=method,
            )
            self._journal.log(step)
        return memory_block(entries)

    def _read_tier(self) -> TierDecision:
        """Read afresh, unless this turn's own call did not fit."""
        ruling = self._calls.ruling
        if not ruling or ruling.tier != "exhausted":
            ruling = self._agent.meter.rule_for_tool(self._session)
        self._journal.own_tier = ruling.own_tier
        return ruling

    def _use(self, call: ToolCall) -> ToolResult:
        outcome, step, action = self._agent.use_tool(self._tool_context, call)
        self._journal.log(step)
        result = ToolResult(call.id, call.name, result_of(outcome), action)
        self._evidence.add_result(result.content)
        self._results.append(result)
        self._store.db.after_commit(lambda: self._confirmation.results.append(result))
        return result

    def _conclude(self, message: Message) -> None:
        """If the cart needs the shopper's eyes, code has the last word."""
        with self._store.db.syncing(True), self._store.transaction():
            self._journal.log(_grounding_step(self._withheld))
            self._remember(message)
            closing = self._confirmation.closing_words() if self._journal.is_heard else ""
            self._add_paragraph(closing)
            note = "Code ended the reply with the cart as it is now." if closing else None
            self._end("answered", "Reply sent", note, last_reply=self._journal.draft.text)

    def _add_paragraph(self, text: str) -> None:
        self._journal.say(f"\n\n{text}" if text and self._journal.draft.text else text)

    def _note_progress(self, one_is_running: bool) -> None:
        results = cut_short(self._asked, self._results, one_is_running)
        self._change(unfinished=packed([*self._calls.conversation.unsaved, self._asked, results]))

    def _remember(self, *messages: Message) -> None:
        self._store.history.append(self._session, self._calls.conversation.add(*messages))

    def _end(self, name: str, label: str, note: str | None, **changes: object) -> None:
        result = {"reply": self._journal.draft.text, "actions": list(map(asdict, self.actions))}
        with self._store.db.syncing(True), self._store.transaction():
            self._change(running=False, **changes)
            self._journal.log(
                Step(type="reply", label=label, name=name, result=result, policy=note)
            )
            self._at_end()

    def _change(self, **changes: object) -> None:
        turn = self._journal.draft.turn
        if not self._store.sessions.change_in_turn(self._session.id, turn, **changes):
            raise taken_for_lost()


def _grounding_step(withheld: Sequence[Withheld]) -> Step:
    if not withheld:
        note = "Every price, stock count and order number has a source."
        return Step(type="grounding", label="Grounding check passed", name="passed", policy=note)
    return Step(
        type="grounding",
        label=f"Grounding check withheld {len(withheld)} sentence" + "s" * (len(withheld) > 1),
        name="withheld",
        result={"withheld": [each.sentence for each in withheld]},
        policy=" ".join(dict.fromkeys(each.reason for each in withheld)),
    )
